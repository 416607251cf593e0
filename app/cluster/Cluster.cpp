#include "cluster/Cluster.h"

namespace bw {

const Login& Cluster::loginFor(bool usesGpus) const
{
    const auto found = std::ranges::find(logins, usesGpus ? Login::Use::Gpu : Login::Use::Cpu, &Login::use);
    return found == logins.end() ? logins.first() : *found;
}

QStringList Cluster::features() const
{
    QStringList all = unplacedFeatures;
    for (const NodeGroup& group : nodes)
        all += group.features;
    all.removeDuplicates();
    all.sort();
    return all;
}

QList<Gpus> Cluster::gpuModels() const
{
    QList<Gpus> models;
    for (const NodeGroup& group : nodes) {
        for (const Gpus& gpus : group.gpus) {
            const auto isSame = [&](const Gpus& seen) {
                return seen.type == gpus.type && seen.feature == gpus.feature;
            };
            if (std::ranges::none_of(models, isSame))
                models << gpus;
        }
    }
    return models;
}

int Cluster::nodeCount() const
{
    int total = 0;
    for (const NodeGroup& group : nodes)
        total += group.uncertain ? 0 : group.count;
    return total;
}

int Cluster::gpuCount() const
{
    int total = 0;
    for (const NodeGroup& group : nodes)
        total += group.uncertain ? 0 : group.count * group.gpuCount();
    return total;
}

} // namespace bw
