#pragma once

#include "check/Demand.h"

namespace bw {

/// Fills in the job's memory, stated or by default, and applies the partition's limits on it. The rest of `demand`
/// must be settled, and may grow: Slurm adds CPUs to cover memory.
void settleMemory(const JobRequest& request, const JobRoute& route, Demand& demand, Judgement& judgement);

} // namespace bw
