#pragma once

#include "Result.h"

#include <QIODevice>
#include <QStringConverter>

namespace bw {

constexpr qint64 mebibyte = 1024LL * 1024;

struct DecodedText {
    QString text;
    QStringConverter::Encoding encoding = QStringConverter::Utf8;
    bool hasBom = false;
};

/// Reads at most `limit` bytes; a longer file is refused without being read whole.
Result<QByteArray> readFile(const QString& path, qint64 limit);
/// The same for a file that is open, such as the standard input.
Result<QByteArray> readToEnd(QIODevice& file, const QString& name, qint64 limit);
/// UTF-8, or whatever a byte-order mark announces. `name` is for messages.
Result<DecodedText> decodeText(const QByteArray& bytes, const QString& name);
Result<QString> readTextFile(const QString& path, qint64 limit);
/// Replaces the file atomically, and creates its folder if need be.
Result<> saveFile(const QString& path, const QByteArray& bytes);
/// The text of a file that is compiled in.
QString resourceText(const QString& path);

/// Where the user's definitions, courses, keys and settings live.
QString configPath(const QString& name);
/// Where history, drafts and the practice home live.
QString dataPath(const QString& name);

} // namespace bw
