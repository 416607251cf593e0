#include "check/Demand.h"

#include "Tr.h"
#include "Words.h"

namespace bw {
namespace {

void settleNodesAndTasks(const JobRequest& request, const JobRoute& route, Demand& demand, Judgement& judgement)
{
    if (request.nodes) {
        demand.minNodes = request.nodes->least;
        demand.maxNodes = request.nodes->most;
    }
    demand.tasks = request.tasks.value_or(0);
    if (request.tasksPerNode)
        demand.minTasksPerNode = demand.maxTasksPerNode = *request.tasksPerNode;
    if (route.cluster.scheduler == SchedulerKind::Lsf) {
        demand.tasks = request.taskCount();
        if (request.tasksPerNode > demand.tasks)
            judgement.block("tasks-contradict", Field::TasksPerNode, [&] {
                return Tr::tr(
                    "%1 slots on each host is more than the %2 that the job has in all, so it would wait for ever.",
                    *request.tasksPerNode, demand.tasks);
            });
    }
    if (demand.tasks == 0)
        return;
    if (demand.tasks < demand.minNodes) {
        judgement.add(Severity::Warning, "fewer-tasks-than-nodes", Field::Nodes, [&] {
            return Tr::tr("With only %1, Slurm gives this job %2 instead of %3.", tasksText(demand.tasks),
                          nodesText(demand.tasks), demand.minNodes);
        });
        demand.minNodes = int(demand.tasks);
    }
    demand.maxNodes = int(std::min<qint64>(demand.maxNodes, demand.tasks));
    const qint64 nodesNeeded = dividedUp(demand.tasks, demand.maxTasksPerNode);
    if (nodesNeeded > demand.maxNodes)
        judgement.block("tasks-contradict", Field::Tasks, [&] {
            return Tr::tr("%1 with %2 on each node need %3, and the job allows %4.", tasksText(demand.tasks),
                          demand.maxTasksPerNode, nodesText(nodesNeeded), demand.maxNodes);
        });
    demand.minNodes = std::max(demand.minNodes, int(nodesNeeded));
}

void settleGpusPerTask(const JobRequest& request, const GpuCount& perTask, Demand& demand, Judgement& judgement)
{
    const int total = request.gpus.total ? request.gpus.total->count : 0;
    demand.gpusPerTask = perTask.count;
    demand.gpuType = perTask.type;
    if (total > 0 && (total % perTask.count != 0 || (demand.tasks > 0 && demand.tasks * perTask.count != total))) {
        judgement.block("gpus-contradict", Field::Gpus, [&] {
            return Tr::tr("%1 in all do not match the number of tasks with %2 each.", gpusText(total), perTask.count);
        });
    } else if (total > 0) {
        demand.tasks = total / perTask.count;
        demand.maxNodes = int(std::min<qint64>(demand.maxNodes, demand.tasks));
    } else if (demand.tasks == 0 && !request.tasksPerNode) {
        judgement.block("gpus-per-task-without-tasks", Field::Tasks,
                        [] { return Tr::tr("GPUs for each task need a number of tasks. State --ntasks."); });
    } else if (demand.tasks == 0 && !request.nodes) {
        judgement.add(Severity::Warning, "nodes-unstated", Field::Nodes, [] {
            return Tr::tr(
                "Newer Slurm refuses GPUs for each task unless the number of nodes or tasks is stated. State --nodes.");
        });
    }
}

void settleGpus(const JobRequest& request, const JobRoute& route, Demand& demand, Judgement& judgement)
{
    GpuRequest gpus = request.gpus;
    if (route.cluster.gaps.gpuTypes && !gpus.type().isEmpty()) {
        const QList<Gpus> models = route.cluster.gpuModels();
        if (std::ranges::none_of(models, [&](const Gpus& model) { return model.answersTo(gpus.type()); })) {
            judgement.add(Severity::Doubt, "unknown-gpu-type", Field::Gpus, [&] {
                return Tr::tr("The names of GPU types on %1 are not known, so “%2” cannot be checked.",
                              route.cluster.name, excerpt(gpus.type()));
            });
            gpus.setType({});
        }
    }
    demand.gpusPerNode = gpus.perNode;
    if (gpus.perTask && gpus.perTask->count > 0)
        return settleGpusPerTask(request, *gpus.perTask, demand, judgement);
    const int total = gpus.total ? gpus.total->count : 0;
    const int perNode = gpus.countPerNode();
    if (total == 0)
        return;
    if (perNode > 0) {
        if (total % perNode != 0 || total / perNode < demand.minNodes || total / perNode > demand.maxNodes)
            return judgement.block("gpus-contradict", Field::Gpus, [&] {
                return Tr::tr("%1 in all do not match the number of nodes with %2 each.", gpusText(total), perNode);
            });
        demand.minNodes = demand.maxNodes = total / perNode;
        return;
    }
    demand.spreadGpus = total;
    demand.gpuType = gpus.total->type;
    if (request.nodes && total < demand.minNodes)
        judgement.block("fewer-gpus-than-nodes", Field::Gpus, [&] {
            return Tr::tr("%1 in all cannot be spread over %2: each node needs one.", gpusText(total),
                          nodesText(demand.minNodes));
        });
}

/// Slurm does not refuse more memory for a CPU than the partition allows. It adds CPUs until the memory is covered.
void raiseCpusForMemory(const JobRoute& route, Demand& demand, Judgement& judgement)
{
    const Limit<Memory> limit = route.partition.maxMemoryPerCpu;
    if (!limit.hasNumber() || !demand.memory)
        return;
    const qint64 most = std::max<qint64>(1, limit.at(judgement.outlook()).megabytes());
    const Memory asked = demand.memory->amount;
    const int factor = clampedCount(dividedUp(asked.megabytes(), most));
    const qint64 before = demand.cpusFor(demand.busiestTasks(), demand.gpusFor(demand.busiestTasks()));
    if (demand.memory->per == MemoryRequest::Per::Cpu && factor > 1) {
        demand.cpusPerTask = clampedCount(qint64(demand.cpusPerTask) * factor);
        demand.memory->amount = Memory::fromMegabytes(dividedUp(asked.megabytes(), factor));
    } else if (demand.memory->per == MemoryRequest::Per::Node) {
        demand.minCpusPerNode = std::max(demand.minCpusPerNode, factor);
    }
    const qint64 after = demand.cpusFor(demand.busiestTasks(), demand.gpusFor(demand.busiestTasks()));
    if (after > before)
        judgement.add(Severity::Warning, "cpus-raised", Field::Memory, [&] {
            return Tr::tr(
                "%1 gives at most %2 for each CPU, so Slurm raises the CPUs on a node from %3 to %4 to cover %5.",
                route.placeTitle(), Memory::fromMegabytes(most), before, after, asked);
        });
}

void settleCpusAndMemory(const JobRequest& request, const JobRoute& route, Demand& demand, Judgement& judgement)
{
    using Per = MemoryRequest::Per;
    const JobDefaults defaults = route.defaults();
    const bool usesGpus = request.gpus.any();
    demand.cpusPerTask = request.cpusPerTask.value_or(1);
    demand.cpusPerGpu =
        usesGpus ? request.cpusPerGpu.value_or(request.cpusPerTask ? 0 : defaults.cpusPerGpu.value_or(0)) : 0;
    demand.minCpusPerNode = request.leastCpusPerNode.value_or(1);
    demand.threadsPerCore = request.threadsPerCore.value_or(0);
    demand.wholeNodes = request.exclusive || route.partition.wholeNodes;
    if (request.cpusPerGpu && request.cpusPerTask)
        judgement.block("two-cpu-options", Field::CpusPerGpu, [] {
            return Tr::tr("CPUs for each GPU and CPUs for each task cannot be used together. Keep one of them.");
        });
    if (!usesGpus && request.cpusPerGpu)
        judgement.block("per-gpu-without-gpus", Field::CpusPerGpu,
                        [] { return Tr::tr("The job asks for CPUs for each GPU, but for no GPU."); });
    if (!usesGpus && request.memory && request.memory->per == Per::Gpu)
        judgement.block("per-gpu-without-gpus", Field::Memory,
                        [] { return Tr::tr("The job asks for memory for each GPU, but for no GPU."); });

    demand.memory = request.memory;
    demand.memoryIsDefault = !request.memory;
    if (!demand.memory && usesGpus && defaults.memoryPerGpu)
        demand.memory = {*defaults.memoryPerGpu, Per::Gpu};
    else if (!demand.memory && defaults.memoryPerCpu)
        demand.memory = {*defaults.memoryPerCpu, Per::Cpu};
    else if (!demand.memory && defaults.memoryPerNode)
        demand.memory = {*defaults.memoryPerNode, Per::Node};
    if (!route.cluster.slurm.tracksMemory && demand.memory && demand.memory->per != Per::Node)
        demand.memory.reset();
    raiseCpusForMemory(route, demand, judgement);
}

} // namespace

int Demand::gpusFor(qint64 tasksOnNode) const
{
    qint64 perNode = 0;
    for (const GpuCount& each : gpusPerNode)
        perNode += each.count;
    return clampedCount(std::max({perNode, tasksOnNode * gpusPerTask, qint64(spreadGpus > 0 ? 1 : 0)}));
}

qint64 Demand::cpusFor(qint64 tasksOnNode, int gpus) const
{
    return std::max({tasksOnNode * cpusPerTask, qint64(gpus) * cpusPerGpu, qint64(minCpusPerNode)});
}

Memory Demand::memoryFor(qint64 cpus, qint64 gpus) const
{
    if (!memory)
        return {};
    if (memory->per == MemoryRequest::Per::Node)
        return memory->amount;
    return memory->amount * (memory->per == MemoryRequest::Per::Cpu ? cpus : gpus);
}

qint64 Demand::busiestTasks() const
{
    return std::max<qint64>(minTasksPerNode, dividedUp(tasks, maxNodes));
}

std::optional<Demand> demandOf(const JobRequest& request, const JobRoute& route, Judgement& judgement)
{
    Demand demand;
    Judgement own = judgement.fresh();
    settleNodesAndTasks(request, route, demand, own);
    settleGpus(request, route, demand, own);
    settleCpusAndMemory(request, route, demand, own);
    judgement.merge(own);
    return own.isBlocked() ? std::nullopt : std::optional(demand);
}

} // namespace bw
