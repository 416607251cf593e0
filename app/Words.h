#pragma once

#include <QStringList>

namespace bw {

QString nodesText(qint64 count);
QString cpusText(qint64 count);
QString tasksText(qint64 count);
QString jobsText(qint64 count);
QString filesText(qint64 count);
/// "2 GPUs", or "2 a100 GPUs" with a type.
QString gpusText(qint64 count, const QString& type = {});
QString bytesText(qint64 bytes);

/// "a, b and c". A long list is cut short.
QString allOf(const QStringList& items);
/// "a, b or c".
QString anyOf(const QStringList& items);

/// Someone else's text made safe for a terminal or a label: control characters other than tab and newline go.
QString printable(QString text);
/// One printable line that is short enough to quote in a sentence.
QString excerpt(const QString& text);

/// The candidate of which `word` looks like a slip of the hand, or an empty string.
QString nearMiss(const QString& word, const QStringList& candidates);

} // namespace bw
