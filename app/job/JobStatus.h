#pragma once

#include "job/Duration.h"
#include "job/Memory.h"

#include <QDateTime>

namespace bw {

enum class JobState : quint8 { Pending, Running, Completed, Failed, Cancelled, Timeout, OutOfMemory, Unknown };

/// The stable name in JSON, history and course files.
QString stateKey(JobState state);
std::optional<JobState> stateFromKey(const QString& key);
QString stateText(JobState state);

inline bool isActive(JobState state)
{
    return state == JobState::Pending || state == JobState::Running;
}

/// What a job really used. A value is unset where the site does not measure it.
struct Usage {
    std::optional<Duration> cpuTime;
    /// The peak of all tasks together.
    std::optional<Memory> peakMemory;
    bool operator==(const Usage&) const = default;
};

/// One job, or one task of an array, as a scheduler reports it.
struct JobStatus {
    /// "42", "42_7", "42[7]" or "42+0"
    QString id;
    QString name;
    JobState state = JobState::Unknown;
    /// The scheduler's own word for the state, and its reason.
    QString rawState;
    QString reason;
    QString partition;
    QString nodeList;
    QString workDir;
    QDateTime submitted;
    /// For a waiting job, the scheduler's estimate.
    QDateTime started;
    Duration elapsed;
    std::optional<Duration> timeLimit;
    std::optional<int> exitCode;
    int nodes = 0;
    int cpus = 0;
    /// Of the whole job.
    std::optional<Memory> memory;
    Usage usage;

    /// "42" for each of the ids above.
    QString parentId() const;
    /// The index of an array task, else empty.
    QString arrayIndex() const;

    bool operator==(const JobStatus&) const = default;
};

/// Whether `id` names one job or task. This keeps out options, and LSF's 0, which means every job.
bool isJobId(const QString& id);

} // namespace bw
