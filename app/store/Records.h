#pragma once

#include "job/JobStatus.h"

namespace bw {

/// One user on one cluster. It leaves out host and port, since any login host leads to the same jobs.
struct Owner {
    QString cluster;
    QString user;
    bool operator==(const Owner&) const = default;
};

/// One attempt to submit, journalled before anything is sent.
struct Submission {
    /// Stored as numbers.
    enum class Outcome : quint8 { Unknown = 0, Submitted = 1, NotSubmitted = 2, GivenUp = 3 };

    QString token;
    Owner owner;
    QString name;
    QString fileName;
    /// Exactly as it was sent.
    QByteArray script;
    /// Absolute paths on the cluster. The two differ only under a relative --chdir.
    QString folder;
    QString runFolder;
    /// The local folder that went with the job, if any.
    QString upload;
    QDateTime created;
    Outcome outcome = Outcome::Unknown;
    QString jobId;
    /// The cluster that took the job, where one login serves several: "east" of "42;east".
    QString peer;
    /// Whether the user has been told the id. Until then the same script makes no second job.
    bool reported = false;

    bool operator==(const Submission&) const = default;
};

/// A job, or a task of an array, as it was last seen.
struct JobRecord {
    /// Stays the same for one job, and tells apart two jobs that got the same id.
    qint64 key = 0;
    /// Grows with every change to the history.
    qint64 revision = 0;
    Owner owner;
    JobStatus status;
    /// Of its Submission, which another computer may hold. Empty for a job that was submitted some other way.
    QString token;
    QString peer;
    /// The number that Slurm gives to each task of an array.
    QString rawId;
    /// The scheduler said nothing of it when last asked, so `status` may be out of date.
    bool stale = false;
    /// It stood for an array until the tasks were listed.
    bool replaced = false;

    bool operator==(const JobRecord&) const = default;
};

using JobRecords = QList<JobRecord>;

} // namespace bw
