#pragma once

#include "job/JobStatus.h"
#include "job/Script.h"

namespace bw {

/// What a report says of one job. All of it is plain text, and any of it may be someone else's.
struct ReportFacts {
    QString clusterName;
    JobStatus job;
    std::optional<Script> script;
    /// The state in plain words, then the diagnosis and its advice.
    QStringList explanation;
    /// Such as "Memory" and "3 GB of 32 GB".
    QList<std::pair<QString, QString>> usage;
    /// Unset when it could not be read.
    std::optional<QString> log;
};

constexpr int reportLogLines = 60;

/// Markdown in which no text of the job's is markup, and in which secrets are hidden.
QString jobReport(const ReportFacts& facts);

/// One line of Markdown that reads as exactly `text`.
QString markdownText(const QString& text);
/// A block that nothing in `text` can end.
QString markdownBlock(const QString& text, const QString& language = {});

} // namespace bw
