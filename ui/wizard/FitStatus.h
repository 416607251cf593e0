#pragma once

#include "check/Checker.h"
#include "widgets/ChoiceList.h"

namespace bw {

/// Says on a choice whether the job would fit with it, and if not why.
Choice withFit(Choice choice, const JobRequest& request, const Cluster& cluster);

} // namespace bw
