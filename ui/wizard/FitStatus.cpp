#include "wizard/FitStatus.h"

#include "Tr.h"

namespace bw {

Choice withFit(Choice choice, const JobRequest& request, const Cluster& cluster)
{
    const Assessment assessment = assess(request, cluster);
    choice.tone = toneOf(assessment.verdict());
    choice.status = assessment.verdict() == Verdict::Fits
                        ? Tr::tr("This job fits.")
                        : std::ranges::min(assessment.findings, {}, &Finding::severity).message;
    return choice;
}

} // namespace bw
