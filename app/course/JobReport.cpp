#include "course/JobReport.h"

#include "Tr.h"
#include "Words.h"
#include "course/Secrets.h"

#include <QRegularExpression>

namespace bw {
namespace {

using ReportRows = QList<std::pair<QString, QString>>;

QString stampText(const QDateTime& time)
{
    return time.isValid() ? time.toLocalTime().toString("yyyy-MM-dd HH:mm:ss t") : QString();
}

ReportRows summaryRows(const ReportFacts& facts)
{
    const JobStatus& job = facts.job;
    const bool hasStarted = job.state != JobState::Pending && job.started.isValid();
    const bool hasEnded = hasStarted && !isActive(job.state);
    return {{Tr::tr("Cluster"), facts.clusterName},
            {Tr::tr("State"), stateText(job.state)},
            {Tr::tr("Exit code"), hasEnded && job.exitCode ? toText(*job.exitCode) : QString()},
            {Tr::tr("Partition or queue"), job.partition},
            {Tr::tr("Nodes"), job.nodeList},
            {Tr::tr("Folder"), job.workDir},
            {Tr::tr("Submitted"), stampText(job.submitted)},
            {Tr::tr("Started"), hasStarted ? stampText(job.started) : QString()},
            {Tr::tr("Ended"), hasEnded ? stampText(job.started.addSecs(job.elapsed.seconds())) : QString()},
            {Tr::tr("Ran for"), hasStarted ? job.elapsed.words() : QString()}};
}

QString rowsText(const ReportRows& rows, const SecretMask& mask)
{
    QStringList lines;
    for (const auto& [label, value] : rows) {
        if (!value.isEmpty())
            lines << fill("- **%1:** %2", markdownText(label), markdownText(mask.apply(value)));
    }
    return lines.join('\n');
}

QString endOfLog(const QString& log)
{
    constexpr int longestLine = 500;
    QStringList lines = log.trimmed().split('\n');
    lines = lines.mid(std::max<qsizetype>(lines.size() - reportLogLines, 0));
    for (QString& line : lines) {
        if (line.size() > longestLine)
            line = line.left(longestLine) + "…";
    }
    return lines.join('\n');
}

} // namespace

QString jobReport(const ReportFacts& facts)
{
    const QString script = facts.script ? printable(facts.script->text()) : QString();
    const QString log = printable(facts.log.value_or(QString()));
    const SecretMask mask({script, log});

    QStringList parts{"# " + markdownText(mask.apply(Tr::tr("Job %1: %2", facts.job.id, facts.job.name))),
                      rowsText(summaryRows(facts), mask), "## " + Tr::tr("What happened")};
    for (const QString& paragraph : facts.explanation) {
        if (!paragraph.isEmpty())
            parts << markdownText(mask.apply(paragraph));
    }
    if (!facts.usage.isEmpty())
        parts << "## " + Tr::tr("Use of resources") << rowsText(facts.usage, mask);
    parts << "## " + Tr::tr("Script")
          << (facts.script ? markdownBlock(mask.apply(script), "bash") : Tr::tr("The script is not available."))
          << "## " + Tr::tr("End of the log");
    if (!facts.log)
        parts << Tr::tr("The log could not be read.");
    else
        parts << (log.trimmed().isEmpty() ? Tr::tr("The log is empty.") : markdownBlock(endOfLog(mask.apply(log))));
    return parts.join("\n\n") + '\n';
}

QString markdownText(const QString& text)
{
    // Besides markup itself: what would start a list, and what would turn an address into a link.
    static const QRegularExpression special(R"([\\`*_\[\]<>#|~&$@]|\A[-+=]|(?<=\d)[.)](?= )|:(?=//)|(?<=www)\.)");
    QString escaped;
    const QString line = printable(text).simplified();
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : special.globalMatch(line)) {
        escaped += line.mid(done, match.capturedStart() - done) + '\\';
        done = match.capturedStart();
    }
    return escaped + line.mid(done);
}

QString markdownBlock(const QString& text, const QString& language)
{
    qsizetype longest = 2;
    qsizetype run = 0;
    for (const QChar c : text) {
        run = c == '`' ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    const QString fence(longest + 1, '`');
    return fence + language + '\n' + text + (text.endsWith('\n') ? "" : "\n") + fence;
}

} // namespace bw
