#pragma once

#include "Result.h"
#include "TextFile.h"
#include "cluster/Cluster.h"

namespace bw {

class TomlReader;
class TomlWriter;

constexpr qint64 definitionSizeLimit = 4 * mebibyte;
constexpr int mostGpusInNode = 1024;

Result<Cluster> parseDefinition(const QString& text, const QString& fileName);
Result<Cluster> loadDefinition(const QString& path);
QString definitionText(const Cluster& cluster);

/// For formats that hold a whole definition.
void describeCluster(TomlReader& io, Cluster& cluster);
void describeCluster(TomlWriter& io, Cluster& cluster);

/// One word that can name a partition, QOS, account or reservation.
bool isName(const QString& text);
/// Lower-case letters, digits, "-" and "_": safe as a file name.
bool isIdentifier(const QString& text);
QString identifierFrom(const QString& name);

} // namespace bw
