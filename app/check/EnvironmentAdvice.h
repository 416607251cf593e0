#pragma once

#include "check/Checker.h"
#include "job/Body.h"

namespace bw {

/// Commands that count on a program or a variable which this job will not have.
Findings adviseOnEnvironment(const Script& script, const QList<Command>& commands, const JobRequest& request,
                             const Cluster& cluster);

} // namespace bw
