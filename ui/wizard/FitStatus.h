#pragma once

#include "check/Checker.h"
#include "widgets/ChoiceList.h"

namespace bw {

/// Says on a choice whether the job would fit with it, and if not why.
Choice withFit(Choice choice, const JobRequest& request, const Cluster& cluster);
/// The same for a partition or a QOS. Where the job would fit once the `other` of the two changed as well, it says so.
Choice withFitAsPair(const Choice& choice, Field other, const JobRequest& request, const Cluster& cluster);

} // namespace bw
