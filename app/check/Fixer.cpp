#include "check/Fixer.h"

#include "Tr.h"
#include "Words.h"
#include "check/Choices.h"
#include "check/Describe.h"
#include "check/LimitRules.h"
#include "check/Search.h"

namespace bw {
namespace {

constexpr int mostFixes = 3;

/// Applies the repairs of errors in the text. One repair may bare another fault, or move the lines of the next.
Fix withTextRepaired(const Script& script, Report& report, const Cluster& cluster)
{
    constexpr int mostRounds = 50;
    Fix fix{{}, {}, {}, true, script};
    QStringList sentences;
    for (int round = 0; round < mostRounds; ++round) {
        const auto faulty = std::ranges::find_if(
            report.findings, [](const Finding& each) { return each.severity == Severity::Error && each.repair; });
        if (faulty == report.findings.end())
            break;
        fix.label = round == 0 ? faulty->repair->label : Tr::tr("Mend %1 lines", round + 1);
        sentences << Tr::tr("Line %1: %2.", faulty->line.value_or(0) + 1, faulty->repair->label);
        const QList<Directive> before = report.reading.directives;
        fix.fields << faulty->field;
        fix.script.apply(faulty->repair->edits);
        report = checkScript(fix.script, cluster);
        fix.keepsRequest = fix.keepsRequest && report.reading.directives.size() >= before.size();
    }
    fix.description = sentences.join(' ');
    return fix;
}

QString changeLabel(Field field, const JobRequest& before, const JobRequest& after, const Cluster& cluster)
{
    if (field == Field::Partition)
        return after.partitions.join(", ");
    if (field == Field::Qos)
        return effectiveQos(after, cluster).isEmpty() ? Tr::tr("the default QOS")
                                                      : Tr::tr("QOS %1", effectiveQos(after, cluster));
    if (field == Field::Gpus && after.gpus.countPerNode() > 0 && after.nodes == before.nodes &&
        after.nodes.value_or(NodeRange()).least == 1)
        return gpusText(after.gpus.countPerNode(), after.gpus.type());
    return describeField(field, after, cluster);
}

void describeChanges(Fix& fix, const JobRequest& before, const JobRequest& after, const Cluster& cluster,
                     bool keepsRequest)
{
    QStringList labels;
    QStringList changes;
    for (int i = 0; i < fieldCount; ++i) {
        if (!before.differsIn(Field(i), after))
            continue;
        fix.fields << Field(i);
        labels << changeLabel(Field(i), before, after, cluster);
        changes << Tr::tr("%1 instead of %2", describeField(Field(i), after, cluster),
                          describeField(Field(i), before, cluster));
    }
    const bool spreads = keepsRequest && after.nodes && after.nodes != before.nodes && labels.size() > 1;
    if (spreads && !fix.fields.contains(Field::Partition) && !fix.fields.contains(Field::Qos))
        fix.label = after.nodes->least == 1 ? Tr::tr("Put it on one node")
                                            : Tr::tr("Spread over %1", nodesText(after.nodes->least));
    else if (labels.size() > 3)
        fix.label = Tr::tr("Use %1 and make %2 more changes", labels.first(), labels.size() - 1);
    else
        fix.label = Tr::tr("Use %1", allOf(labels));
    const QString sentence = keepsRequest ? Tr::tr("Keeps all that the job asks for, with %1.", allOf(changes))
                                          : Tr::tr("Gives the job less: %1.", allOf(changes));
    fix.description = (fix.description + ' ' + sentence).trimmed();
    fix.keepsRequest = fix.keepsRequest && keepsRequest;
}

/// Whether `fix` changes all that one already offered does, and so is no real choice.
bool addsNothing(const Fix& fix, const QList<Fix>& offered)
{
    return std::ranges::any_of(offered, [&](const Fix& other) {
        const bool covers = std::ranges::all_of(other.fields, [&](Field field) { return fix.fields.contains(field); });
        const bool isOtherPlace = fix.fields == other.fields && fix.keepsRequest && offered.size() == 1;
        return fix.script == other.script || (covers && !isOtherPlace && fix.keepsRequest == other.keepsRequest);
    });
}

} // namespace

QList<Fix> findFixes(const Script& script, const Cluster& cluster, const QList<Field>& locked)
{
    Report report = checkScript(script, cluster);
    if (report.verdict() != Verdict::Blocked)
        return {};
    const Fix repaired = withTextRepaired(script, report, cluster);
    if (report.verdict() != Verdict::Blocked)
        return {repaired};

    QList<Fix> fixes;
    const JobRequest& asked = report.reading.request;
    for (const Alternative& alternative : findAlternatives(asked, cluster, locked)) {
        Fix fix = repaired;
        describeChanges(fix, asked, alternative.request, cluster, alternative.loss == 0);
        if (addsNothing(fix, fixes))
            continue;
        writeRequest(fix.script, alternative.request, cluster);
        if (checkScript(fix.script, cluster).verdict() != Verdict::Blocked)
            fixes << fix;
        if (fixes.size() == mostFixes)
            break;
    }
    return fixes;
}

std::optional<JobRequest> choosePartitionAndQos(const JobRequest& request, const Cluster& cluster)
{
    QStringList qosNames = usableQos(
        cluster, findNamed(cluster.accounts, request.account.isEmpty() ? cluster.defaultAccount : request.account));
    if (qosNames.isEmpty())
        qosNames << request.qos;
    // Best is a sure verdict with few warnings, on the site's defaults, with the tightest time limit that will do.
    using Rank = std::tuple<Verdict, qsizetype, bool, bool, bool, Duration, int>;
    std::optional<std::pair<Rank, JobRequest>> best;
    for (const QString& partition : usablePartitions(cluster)) {
        for (const QString& qos : std::as_const(qosNames)) {
            const JobRequest candidate = withQos(withPartition(request, partition), cluster, qos);
            const auto route = routeOf(candidate, cluster);
            const Assessment assessment = assess(candidate, cluster);
            if (!route || !assessment.placement || assessment.verdict() == Verdict::Blocked)
                continue;
            const auto warnings = std::ranges::count_if(
                assessment.findings, [](const Finding& each) { return each.severity <= Severity::Warning; });
            const bool wastesGpus = !request.gpus.any() && !cluster.nodes[assessment.placement->group].gpus.isEmpty();
            const bool isDebugLike = timeBound(*route, Outlook::Hopeful).limit.high() <= Duration::fromHours(4);
            const Rank rank{assessment.verdict(),
                            warnings,
                            wastesGpus,
                            partition != cluster.defaultPartition || !candidate.qos.isEmpty(),
                            isDebugLike,
                            timeBound(*route, Outlook::Hopeful).limit.high(),
                            -assessment.placement->nodesThatServe};
            if (!best || rank < best->first)
                best = {rank, candidate};
        }
    }
    return best ? std::optional(best->second) : std::nullopt;
}

} // namespace bw
