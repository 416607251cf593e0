#pragma once

#include "cluster/Cluster.h"

namespace bw {

/// "up to 3 days, 8 nodes"
QString limitsSummary(const Limits& limits);
QString limitsSummary(const Partition& partition);
/// "Slurm, 72 nodes, 148 GPUs"
QString clusterSummary(const Cluster& cluster);
QString schedulerName(SchedulerKind kind);

/// Where a definition connects, which keys it trusts and what it runs there: shown before it is imported.
QString connectionSummary(const Cluster& cluster);

/// The definition to hand to others, who may have accounts and QOS that its maker has not.
Cluster forOtherUsers(Cluster cluster);

/// `known` with the hardware and limits of `discovered`. Hosts, keys, rules, prices and descriptions stay.
Cluster refreshed(const Cluster& known, const Cluster& discovered);
/// One sentence for each thing that differs.
QStringList differences(const Cluster& before, const Cluster& after);

} // namespace bw
