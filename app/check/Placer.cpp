#include "check/Placer.h"

namespace bw {
namespace {

struct Kind {
    Candidate nodes;
    Capacity capacity;
    int taken = 0;
};

/// Takes nodes in the order given until the tasks and GPUs have room. Returns how many, or 0 if they never do.
int takeNodes(std::vector<Kind>& kinds, const Demand& demand)
{
    qint64 tasks = demand.tasks;
    qint64 gpus = demand.spreadGpus;
    qint64 nodes = 0;
    const auto take = [&](Kind& kind, qint64 count) {
        kind.taken += int(count);
        nodes += count;
        tasks -= count * kind.capacity.tasks;
        gpus -= count * kind.capacity.gpus;
    };
    for (Kind& kind : kinds) {
        kind.taken = 0;
        take(kind, kind.nodes.required);
    }
    for (Kind& kind : kinds) {
        const qint64 wanted = std::max({demand.minNodes - nodes, tasks > 0 ? dividedUp(tasks, kind.capacity.tasks) : 0,
                                        gpus > 0 ? dividedUp(gpus, kind.capacity.gpus) : 0});
        if (wanted <= 0)
            break;
        take(kind, std::min<qint64>(wanted, kind.nodes.count - kind.taken));
    }
    return tasks <= 0 && gpus <= 0 && nodes >= demand.minNodes ? int(nodes) : 0;
}

/// Leaves `kinds` with the selection that has the fewest nodes.
int takeFewestNodes(std::vector<Kind>& kinds, const Demand& demand)
{
    const auto sortBy = [&](auto key) {
        std::ranges::stable_sort(kinds, std::greater(), [&](const Kind& kind) { return key(kind.capacity); });
        return takeNodes(kinds, demand);
    };
    const auto tasksFirst = [](const Capacity& each) { return std::pair(each.tasks, each.gpus); };
    const auto gpusFirst = [](const Capacity& each) { return std::pair(each.gpus, each.tasks); };
    const int byTasks = sortBy(tasksFirst);
    if (demand.spreadGpus == 0 || byTasks == 0)
        return byTasks;
    const int byGpus = sortBy(gpusFirst);
    return byGpus <= byTasks ? byGpus : sortBy(tasksFirst);
}

NodeShare shareOn(const NodeGroup& group, int tasks, int spreadGpus, const Demand& demand, const JobRoute& route,
                  Outlook outlook)
{
    const NodeOffer offer = offerOf(group, demand, route, outlook);
    NodeShare share{tasks, 0, {}, std::max(demand.gpusFor(tasks), spreadGpus)};
    share.cpus = clampedCount(dividedUp(demand.cpusFor(tasks, share.gpus), offer.cpuStep) * offer.cpuStep);
    if (demand.wholeNodes) {
        share.cpus = group.cpus.hasNumber() ? offer.cpus : share.cpus;
        share.gpus = route.cluster.scheduler == SchedulerKind::Slurm ? group.gpuCount() : share.gpus;
    }
    const bool takesAll = demand.memory && demand.memory->amount == Memory();
    share.memory = takesAll ? offer.memory : demand.memoryFor(share.cpus, share.gpus);
    return share;
}

/// Gives each node its least share, then fills the nodes in order.
Placement distribute(const std::vector<Kind>& kinds, int nodes, const Demand& demand, const JobRoute& route,
                     Outlook outlook)
{
    Placement placement;
    placement.nodes = nodes;
    const int leastTasks = demand.tasks == 0 ? demand.minTasksPerNode : 1;
    const int leastGpus = demand.spreadGpus > 0 ? 1 : 0;
    qint64 spareTasks = std::max<qint64>(0, demand.tasks - qint64(nodes) * leastTasks);
    qint64 spareGpus = std::max(0, demand.spreadGpus - nodes);
    for (const Kind& kind : kinds) {
        for (int left = kind.taken; left > 0;) {
            const qint64 moreTasks = std::min<qint64>(spareTasks, kind.capacity.tasks - leastTasks);
            const qint64 moreGpus = std::min<qint64>(spareGpus, kind.capacity.gpus - leastGpus);
            const int alike = int(std::min({qint64(left), moreTasks > 0 ? spareTasks / moreTasks : left,
                                            moreGpus > 0 ? spareGpus / moreGpus : left}));
            const NodeShare share = shareOn(route.cluster.nodes[kind.nodes.group], leastTasks + int(moreTasks),
                                            leastGpus + int(moreGpus), demand, route, outlook);
            spareTasks -= moreTasks * alike;
            spareGpus -= moreGpus * alike;
            left -= alike;
            placement.tasks += qint64(share.tasks) * alike;
            placement.cpus += qint64(share.cpus) * alike;
            placement.gpus += qint64(share.gpus) * alike;
            placement.memory = placement.memory + share.memory * alike;
            if (std::tie(share.gpus, share.cpus) > std::tie(placement.share.gpus, placement.share.cpus)) {
                placement.share = share;
                placement.group = kind.nodes.group;
            }
        }
    }
    return placement;
}

} // namespace

NodeOffer offerOf(const NodeGroup& group, const Demand& demand, const JobRoute& route, Outlook outlook)
{
    const int threads =
        demand.threadsPerCore > 0 ? std::min(demand.threadsPerCore, group.threadsPerCore) : group.threadsPerCore;
    NodeOffer offer;
    offer.cpus =
        std::min(group.cpus.at(outlook), route.partition.maxCpusPerNode.at(outlook)) / group.threadsPerCore * threads;
    offer.cpuStep = route.cluster.slurm.wholeCores ? threads : 1;
    offer.memory = std::min(group.memory.at(outlook), route.partition.maxMemoryPerNode.at(outlook));
    offer.gpus = group.gpuCount(
        demand.gpusPerNode.size() == 1 && demand.gpuType.isEmpty() ? demand.gpusPerNode.first().type : demand.gpuType);
    return offer;
}

Capacity capacityOf(const NodeGroup& group, const Demand& demand, const JobRoute& route, Outlook outlook)
{
    using Per = MemoryRequest::Per;
    if (demand.threadsPerCore > group.threadsPerCore)
        return {};
    for (const GpuCount& wanted : demand.gpusPerNode) {
        if (group.gpuCount(wanted.type) < wanted.count)
            return {};
    }
    const NodeOffer offer = offerOf(group, demand, route, outlook);
    qint64 cpus = offer.cpus;
    qint64 gpus = offer.gpus;
    if (demand.memory && demand.memory->amount > Memory()) {
        const qint64 portions = offer.memory.megabytes() / demand.memory->amount.megabytes();
        if (portions == 0 || (demand.wholeNodes && group.cpus.hasNumber() &&
                              demand.memoryFor(offer.cpus, group.gpuCount()) > offer.memory))
            return {};
        if (demand.memory->per == Per::Cpu)
            cpus = std::min(cpus, portions / offer.cpuStep * offer.cpuStep);
        else if (demand.memory->per == Per::Gpu)
            gpus = std::min(gpus, portions);
    }
    if (demand.cpusPerGpu > 0)
        gpus = std::min(gpus, cpus / demand.cpusPerGpu);

    qint64 tasks = std::min<qint64>(cpus / demand.cpusPerTask, demand.maxTasksPerNode);
    if (demand.gpusPerTask > 0)
        tasks = std::min(tasks, gpus / demand.gpusPerTask);
    if (tasks < demand.minTasksPerNode || cpus < demand.minCpusPerNode || gpus < demand.gpusFor(demand.minTasksPerNode))
        return {};
    if (group.leastMemory) {
        const qint64 busiest = demand.busiestTasks();
        const Memory asked =
            demand.memoryFor(demand.cpusFor(busiest, demand.gpusFor(busiest)), demand.gpusFor(busiest));
        if (asked < *group.leastMemory && (asked > Memory() || demand.memoryIsDefault))
            return {};
    }
    return {int(tasks), demand.spreadGpus > 0 ? int(gpus) : 0};
}

std::optional<Placement> place(const NodePool& pool, const Demand& demand, const JobRoute& route, Outlook outlook,
                               int nodeLimit)
{
    std::vector<Kind> kinds;
    kinds.reserve(pool.size());
    int serving = 0;
    for (const Candidate& each : pool) {
        const Capacity capacity = capacityOf(route.cluster.nodes[each.group], demand, route, outlook);
        if (capacity.tasks > 0)
            kinds.push_back({each, capacity});
        else if (each.required > 0)
            return {};
        serving += capacity.tasks > 0 ? each.count : 0;
    }
    int nodes = takeNodes(kinds, demand);
    if (nodes > std::min(demand.maxNodes, nodeLimit) && nodes > demand.minNodes)
        nodes = takeFewestNodes(kinds, demand);
    if (nodes == 0 || nodes > demand.maxNodes)
        return {};
    Placement placement = distribute(kinds, nodes, demand, route, outlook);
    placement.nodesThatServe = serving;
    return placement;
}

} // namespace bw
