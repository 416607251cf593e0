#pragma once

#include "job/ArraySpec.h"
#include "job/Duration.h"
#include "job/Field.h"
#include "job/Memory.h"

#include <QStringList>

namespace bw {

struct NodeRange {
    int least = 1;
    int most = 1;
    bool operator==(const NodeRange&) const = default;
};

struct MemoryRequest {
    enum class Per : quint8 { Node, Cpu, Gpu };
    /// Zero means all the memory of each node.
    Memory amount;
    Per per = Per::Node;
    bool operator==(const MemoryRequest&) const = default;
};

struct GpuCount {
    /// Empty for any type.
    QString type;
    int count = 0;
    bool operator==(const GpuCount&) const = default;
};

struct GpuRequest {
    /// More than one entry asks for several types on each node.
    QList<GpuCount> perNode;
    std::optional<GpuCount> total;
    std::optional<GpuCount> perTask;

    bool any() const;
    int countPerNode() const;
    /// The first type that is named, if any.
    QString type() const;
    void setType(const QString& type);
    bool operator==(const GpuRequest&) const = default;
};

struct Dependency {
    enum class Kind : quint8 { Succeeded, Ended, Failed, Started, Other };
    Kind kind = Kind::Succeeded;
    QStringList jobs;
    /// For Kind::Other: the condition in the scheduler's own syntax.
    QString verbatim;
    bool operator==(const Dependency&) const = default;
};

struct MailEvents {
    bool start = false;
    bool end = false;
    bool failure = false;
    /// Events that only one scheduler knows, in its words.
    QStringList others;
    bool operator==(const MailEvents&) const = default;
};

/// What a script asks for, in no scheduler's spelling. Whatever is unset is left to the cluster's defaults.
struct JobRequest {
    QString name;
    QString account;
    QStringList partitions;
    QString qos;
    QString reservation;

    std::optional<NodeRange> nodes;
    std::optional<int> tasks;
    std::optional<int> tasksPerNode;
    std::optional<int> cpusPerTask;
    std::optional<int> cpusPerGpu;
    GpuRequest gpus;
    std::optional<MemoryRequest> memory;
    QString constraint;
    bool exclusive = false;
    QString nodeList;
    QString exclude;
    std::optional<Duration> time;

    std::optional<ArraySpec> array;
    std::optional<Dependency> dependency;
    QString workDir;
    QString output;
    QString errorLog;
    MailEvents mailEvents;
    QString mailUser;

    // Read and judged, but without a field in the form.
    std::optional<Duration> leastTime;
    std::optional<int> leastCpusPerNode;
    std::optional<int> threadsPerCore;

    /// The number of tasks that the directives state or imply.
    qint64 taskCount() const;
    bool differsIn(Field field, const JobRequest& other) const;
    void copyField(Field field, const JobRequest& from);

    bool operator==(const JobRequest&) const = default;
};

} // namespace bw
