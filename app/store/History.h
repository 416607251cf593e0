#pragma once

#include "Result.h"
#include "store/Records.h"

#include <functional>
#include <memory>

namespace bw {

class Database;

/// The journal of submissions and the jobs that were seen, in one SQLite file that any number of processes share.
/// An object belongs to the thread that opened it. A write is on disk when it returns.
class History
{
public:
    static constexpr int schemaVersion = 1;

    static QString defaultPath();
    /// A damaged file, and one from a newer version, is an error and is left as it is.
    static Result<History> open(const QString& path = defaultPath());
    /// A history that lasts only as long as the object.
    static Result<History> inMemory();

    History(History&& other) noexcept;
    History& operator=(History&& other) noexcept;
    ~History();

    /// Runs `work` with other writers held off, and keeps all of its changes or none.
    Result<> transaction(const std::function<Result<>()>& work);

    Result<> save(const Submission& submission);
    Result<> markReported(const QString& token);
    Result<std::optional<Submission>> submission(const QString& token);
    /// Those whose outcome is unknown, or whose id the user has not been told; oldest first.
    Result<QList<Submission>> openSubmissions(const Owner& owner);
    /// Of all users.
    Result<QList<Submission>> unknownSubmissions(const QString& cluster);
    Result<QList<Submission>> submissionsSince(const Owner& owner, const QDateTime& time);

    /// Adds the job or, when it has a key, updates it. Sets its key and revision. Call it within a transaction.
    Result<> save(JobRecord& job);
    /// Every job that has had this id, replaced ones too; newest first.
    Result<JobRecords> jobsWithId(const Owner& owner, const QString& id);
    /// The jobs with this id, and the tasks of the array with this id; newest first.
    Result<JobRecords> family(const Owner& owner, const QString& id);
    Result<JobRecords> activeJobs(const Owner& owner);
    /// Those that are active, or that last changed after `time`.
    Result<JobRecords> recentJobs(const Owner& owner, const QDateTime& time);
    Result<JobRecords> newestJobs(const QString& cluster, int count);
    /// Every record that changed after `revision`, replaced ones too.
    Result<JobRecords> jobsAfter(const QString& cluster, qint64 revision);
    /// The ids of the clusters that have jobs or submissions here.
    Result<QStringList> clusters();

    /// When accounting last answered; invalid if it never has.
    Result<QDateTime> lastSync(const Owner& owner);
    Result<> setLastSync(const Owner& owner, const QDateTime& time);

private:
    explicit History(std::unique_ptr<Database> database);

    std::unique_ptr<Database> m_database;
    qint64 m_revision = 0;
};

} // namespace bw
