#pragma once

#include "check/NodePool.h"

namespace bw {

/// What one node of a group can give a job, within the partition's limits for a node.
struct NodeOffer {
    int cpus = 0;
    /// CPUs are handed out in multiples of this.
    int cpuStep = 1;
    Memory memory;
    /// Of the type that the job asks for.
    int gpus = 0;
};

NodeOffer offerOf(const NodeGroup& group, const Demand& demand, const JobRoute& route, Outlook outlook);

/// How much of a job one node can hold. No tasks means that it cannot take part.
struct Capacity {
    int tasks = 0;
    int gpus = 0;
};

Capacity capacityOf(const NodeGroup& group, const Demand& demand, const JobRoute& route, Outlook outlook);

/// Places the job on an idle pool: on the first nodes in the cluster's order, as Slurm does, or on the fewest
/// nodes where that would take more than `nodeLimit`. The result may still exceed it.
std::optional<Placement> place(const NodePool& pool, const Demand& demand, const JobRoute& route, Outlook outlook,
                               int nodeLimit);

} // namespace bw
