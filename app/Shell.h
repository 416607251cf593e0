#pragma once

#include <QStringList>

namespace bw {

/// One word that a POSIX shell reads back as exactly `text`.
QString shellQuote(const QString& text);
QString shellJoin(const QStringList& words);
/// As shellQuote, but a leading "~/" still means the home folder on the machine that runs it.
QString shellPath(const QString& path);
/// The words of one simple command, with quotes and a trailing comment removed and nothing expanded.
QStringList shellSplit(QStringView command);

} // namespace bw
