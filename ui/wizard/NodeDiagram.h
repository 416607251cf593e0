#pragma once

#include "check/Checker.h"
#include "widgets/Card.h"

class QLabel;

namespace bw {

class Meter;

/// One node, with the share of its CPUs, memory and GPUs that the job takes.
class NodeDiagram : public Card
{
    Q_OBJECT

public:
    NodeDiagram();

    void present(const Report& report, const Cluster& cluster);

private:
    void presentShare(const NodeShare& share, const NodeGroup& node);

    QLabel* m_caption;
    Meter* m_cpus;
    Meter* m_memory;
    Meter* m_gpus;
};

} // namespace bw
