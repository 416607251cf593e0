#pragma once

#include "Result.h"
#include "cluster/Cluster.h"
#include "scheduler/DiscoveryReplies.h"

namespace bw::discovery {

Result<Cluster> discoverSlurm(const Replies& replies);

} // namespace bw::discovery
