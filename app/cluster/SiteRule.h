#pragma once

#include "job/Duration.h"
#include "job/Finding.h"

namespace bw {

/// A site's own rule or advice. It applies when every condition that is set holds.
struct SiteRule {
    struct Conditions {
        QStringList partitions;
        QStringList exceptQos;
        QStringList features;
        QStringList gpuTypes;
        std::optional<bool> gpus;
        std::optional<int> gpusPerNodeAtLeast;
        std::optional<int> nodesAtLeast;
        bool timeMissing = false;
        std::optional<Duration> timeUnder;
        std::optional<Duration> timeAtLeast;
        bool memoryBelowGpuMemory = false;

        bool operator==(const Conditions&) const = default;
    };

    QString name;
    Severity severity = Severity::Warning;
    Field field = Field::Script;
    /// "{memory}" and "{gpu_memory}" stand for the job's amounts on one node.
    QString message;
    Conditions when;

    bool operator==(const SiteRule&) const = default;
};

} // namespace bw
