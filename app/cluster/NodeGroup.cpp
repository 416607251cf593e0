#include "cluster/NodeGroup.h"

#include "Tr.h"
#include "Words.h"

namespace bw {

QString Gpus::label() const
{
    const QString name = !model.isEmpty() ? model : !type.isEmpty() ? type : Tr::tr("GPU");
    return memory ? name + ' ' + memory->roughly() : name;
}

int NodeGroup::gpuCount(const QString& type) const
{
    int total = 0;
    for (const Gpus& each : gpus)
        total += each.answersTo(type) ? each.count : 0;
    return total;
}

QString NodeGroup::summary() const
{
    QStringList parts;
    if (cpus.hasNumber())
        parts << (cpus.isInDoubt() ? Tr::tr("%1 or %2 CPUs", cpus.low(), cpus.high()) : cpusText(cpus.low()));
    if (memory.hasNumber())
        parts << (memory.isInDoubt() ? Tr::tr("%1 to %2", memory.low().roughly(), memory.high().roughly())
                                     : memory.low().roughly());
    for (const Gpus& each : gpus)
        parts << fill("%1 × %2", each.count, each.label());
    return parts.join(", ");
}

} // namespace bw
