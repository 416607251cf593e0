#pragma once

#include "check/Demand.h"

#include <vector>

namespace bw {

/// The nodes of one group that a job may use.
struct Candidate {
    int group = 0;
    int count = 0;
    /// How many of them the job insists on by name.
    int required = 0;
};

using NodePool = std::vector<Candidate>;

/// The partition's nodes that meet the job's constraint, node lists and reservation: one pool for each side of a
/// "[a|b]" constraint. Reports the filter that leaves none.
std::vector<NodePool> poolsFor(const JobRequest& request, const JobRoute& route, Judgement& judgement);

} // namespace bw
