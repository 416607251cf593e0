#include "check/Fixer.h"
#include "cli/Console.h"
#include "cli/Inputs.h"

namespace bw::cli {
namespace {

/// Applies one repair that changes something and does not block the job. Line numbers hold only until then.
bool repairOneWarning(ScriptInput& input)
{
    for (const Finding& finding : checkScript(input.script, input.cluster).findings) {
        if (!finding.repair || finding.severity == Severity::Note)
            continue;
        Script repaired = input.script;
        repaired.apply(finding.repair->edits);
        if (repaired == input.script || checkScript(repaired, input.cluster).verdict() == Verdict::Blocked)
            continue;
        printNote(Tr::tr("%1: fixed: %2", input.file, finding.repair->label));
        input.script = repaired;
        return true;
    }
    return false;
}

Result<Exit> fixScript(ScriptInput input, bool all)
{
    const Report report = checkScript(input.script, input.cluster);
    if (report.verdict() == Verdict::Blocked) {
        for (const Finding& finding : report.findings) {
            if (finding.severity == Severity::Error)
                printNote(findingLine(input.file, finding));
        }
        const QList<Fix> fixes = findFixes(input.script, input.cluster);
        if (fixes.isEmpty())
            return fail(Error::Kind::Refused, Tr::tr("%1 cannot be made to fit %2.", input.file, input.cluster.name));
        printNote(Tr::tr("%1: fixed: %2", input.file, fixes.first().description));
        input.script = fixes.first().script;
    }
    constexpr int mostRepairs = 200;
    int repairs = 0;
    while (all && repairs < mostRepairs && repairOneWarning(input))
        ++repairs;
    printBytes(input.script.bytes());
    return Exit::Done;
}

Result<Exit> runFix(const Arguments& arguments)
{
    return scriptInput(arguments).and_then(
        [&](ScriptInput input) { return fixScript(std::move(input), arguments.isSet("all")); });
}

} // namespace

Verb fixVerb()
{
    return {"fix",
            "FILE",
            Tr::tr("Prints the script with the best fixes applied."),
            {clusterOption(), {"all", Tr::tr("Also mend what only draws a warning.")}},
            runFix};
}

} // namespace bw::cli
