#include "check/Fixer.h"
#include "cli/Console.h"
#include "cli/Inputs.h"
#include "course/CourseFile.h"
#include "course/Starter.h"
#include "course/Teaching.h"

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

void printReport(const QString& file, const Report& report, const Script& script, const Cluster& cluster,
                 const std::optional<Course>& course)
{
    for (const Finding& finding : report.findings)
        printLine(findingLine(file, finding));
    if (report.verdict() == Verdict::Blocked) {
        const QList<Field> locked = course ? lockedFields(*course, assignmentOf(script, *course)) : QList<Field>();
        for (const Fix& fix : findFixes(script, cluster, locked))
            printLine(Tr::tr("%1: fix: %2", file, fix.description));
    }
    printLine(fill("%1: %2", file, verdictKey(report.verdict())));
}

Result<Verdict> checkFile(const QString& file, const ClusterChoice& choice, bool json, ClassSummary& summary)
{
    return Script::fromFile(file).and_then([&](const Script& script) {
        return choice.forScript(script, file).map([&](const Cluster* cluster) {
            const auto& course = choice.course();
            const Report report = course ? checkCourseScript(script, *course, *cluster, QDateTime::currentDateTime())
                                         : checkScript(script, *cluster);
            summary.add(report.findings);
            if (json)
                printReportAsJson(file, report);
            else
                printReport(file, report, script, *cluster, course);
            return report.verdict();
        });
    });
}

Result<ClusterChoice> choiceWithCourse(const Arguments& arguments)
{
    auto choice = ClusterChoice::from(arguments);
    if (!choice || !arguments.isSet("course"))
        return choice;
    return loadCourse(arguments.value("course"))
        .and_then([&](const Course& course) { return choice->follow(course); })
        .map([&] { return *choice; });
}

Result<Exit> runCheck(const Arguments& arguments)
{
    return choiceWithCourse(arguments).map([&](const ClusterChoice& choice) {
        const bool json = arguments.isSet("json");
        ClassSummary summary;
        Exit worst = Exit::Done;
        for (const QString& file : arguments.positionalArguments()) {
            const auto verdict = checkFile(file, choice, json, summary);
            if (!verdict)
                printNote(verdict.error().fullText());
            worst = std::max(worst, !verdict ? Exit::Usage : *verdict == Verdict::Blocked ? Exit::Refused : Exit::Done);
        }
        if (choice.course())
            (json ? printNote : printLine)(summary.text());
        return worst;
    });
}

} // namespace

Verb checkVerb()
{
    return {"check",
            "FILE...",
            Tr::tr("Judges scripts against a cluster's limits, offline."),
            {clusterOption(),
             {"course", Tr::tr("A course file. It names the cluster, and adds its own limits."), "FILE"},
             jsonOption()},
            runCheck};
}

} // namespace bw::cli
