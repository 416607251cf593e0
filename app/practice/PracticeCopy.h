#pragma once

#include "Result.h"
#include "cluster/Cluster.h"

namespace bw::practice {

/// Larger clusters are copied with fewer nodes of their commonest kinds: each node is a process.
constexpr int usualMostNodes = 100;
/// One node of every kind is always kept, up to this many.
constexpr int mostNodeKinds = 250;

/// A cluster that Slurm can be configured to be: every figure firm, every list complete, every node named.
/// A figure in doubt takes its larger value, and an unknown limit is lifted. Its login is left to the caller.
Result<Cluster> practiceCopy(const Cluster& original);

} // namespace bw::practice
