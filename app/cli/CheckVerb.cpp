#include "check/Fixer.h"
#include "cli/Console.h"
#include "cli/Inputs.h"

#include <QJsonArray>

namespace bw::cli {
namespace {

void printReportAsJson(const QString& file, const Report& report)
{
    QJsonArray findings;
    for (const Finding& finding : report.findings) {
        findings << QJsonObject{{"severity", severityKey(finding.severity)},
                                {"rule", finding.rule},
                                {"field", fieldKey(finding.field)},
                                {"line", finding.line ? QJsonValue(*finding.line + 1) : QJsonValue()},
                                {"message", finding.message}};
    }
    printJson({{"file", file}, {"verdict", verdictKey(report.verdict())}, {"findings", findings}});
}

void printReport(const QString& file, const Report& report, const Script& script, const Cluster& cluster)
{
    for (const Finding& finding : report.findings)
        printLine(findingLine(file, finding));
    if (report.verdict() == Verdict::Blocked) {
        for (const Fix& fix : findFixes(script, cluster))
            printLine(Tr::tr("%1: fix: %2", file, fix.description));
    }
    printLine(fill("%1: %2", file, verdictKey(report.verdict())));
}

Result<Verdict> checkFile(const QString& file, const ClusterChoice& choice, bool json)
{
    return Script::fromFile(file).and_then([&](const Script& script) {
        return choice.forScript(script, file).map([&](const Cluster* cluster) {
            const Report report = checkScript(script, *cluster);
            if (json)
                printReportAsJson(file, report);
            else
                printReport(file, report, script, *cluster);
            return report.verdict();
        });
    });
}

Result<Exit> runCheck(const Arguments& arguments)
{
    return ClusterChoice::from(arguments).map([&](const ClusterChoice& choice) {
        Exit worst = Exit::Done;
        for (const QString& file : arguments.positionalArguments()) {
            const auto verdict = checkFile(file, choice, arguments.isSet("json"));
            if (!verdict)
                printNote(verdict.error().fullText());
            worst = std::max(worst, !verdict ? Exit::Usage : *verdict == Verdict::Blocked ? Exit::Refused : Exit::Done);
        }
        return worst;
    });
}

} // namespace

Verb checkVerb()
{
    return {"check",
            "FILE...",
            Tr::tr("Judges scripts against a cluster's limits, offline."),
            {clusterOption(), jsonOption()},
            runCheck};
}

} // namespace bw::cli
