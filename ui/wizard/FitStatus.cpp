#include "wizard/FitStatus.h"

#include "Tr.h"
#include "check/Choices.h"
#include "check/Describe.h"
#include "check/Judgement.h"

namespace bw {

Choice withFit(Choice choice, const JobRequest& request, const Cluster& cluster)
{
    const Assessment assessment = assess(request, cluster);
    choice.tone = toneOf(assessment.verdict());
    choice.status = assessment.verdict() == Verdict::Fits
                        ? Tr::tr("This job fits.")
                        : std::ranges::min(assessment.findings, {}, &Finding::severity).message;
    // The page says once what the whole cluster hides.
    if (assessment.verdict() == Verdict::Unverified && cluster.gaps.limits &&
        std::ranges::count(assessment.findings, Severity::Doubt, &Finding::severity) == 1)
        choice.status = Tr::tr("This job may fit.");
    return choice;
}

Choice withFitAsPair(const Choice& choice, Field other, const JobRequest& request, const Cluster& cluster)
{
    Choice judged = withFit(choice, request, cluster);
    if (judged.tone != Tone::Error)
        return judged;
    for (const QString& name : other == Field::Qos ? usableQos(cluster, nullptr) : usablePartitions(cluster)) {
        const JobRequest paired = other == Field::Qos ? withQos(request, cluster, name) : withPartition(request, name);
        if (fitsCluster(paired, cluster, Outlook::Careful)) {
            judged.tone = Tone::Warning;
            judged.status =
                Tr::tr("%1 The job fits here with %2.", judged.status, describeField(other, paired, cluster));
            break;
        }
    }
    return judged;
}

} // namespace bw
