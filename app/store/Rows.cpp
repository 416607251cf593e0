#include "store/Rows.h"

namespace bw {
namespace {

QVariant cell(const QDateTime& time)
{
    return time.isValid() ? QVariant(time.toMSecsSinceEpoch()) : QVariant();
}

QVariant cell(const std::optional<Duration>& duration)
{
    return duration ? QVariant(duration->seconds()) : QVariant();
}

QVariant cell(const std::optional<Memory>& memory)
{
    return memory ? QVariant(memory->megabytes()) : QVariant();
}

/// Takes a row's cells from left to right.
class Cells
{
public:
    explicit Cells(const QSqlQuery& row) : m_row(row) {}

    QVariant next() { return m_row.value(m_column++); }
    QString text() { return next().toString(); }
    qint64 number() { return next().toLongLong(); }

    template <typename Make>
    auto maybe(Make make) -> std::optional<decltype(make(0))>
    {
        const QVariant value = next();
        if (value.isNull())
            return {};
        return make(value.toLongLong());
    }

    QDateTime time()
    {
        // In UTC, which spares a look at the time zone for each of many rows.
        static const QDateTime epoch = QDateTime::fromSecsSinceEpoch(0).toUTC();
        return maybe([](qint64 since) { return epoch.addMSecs(since); }).value_or(QDateTime());
    }

private:
    const QSqlQuery& m_row;
    int m_column = 0;
};

} // namespace

QStringList schemaStatements()
{
    return {
        "CREATE TABLE submissions (token TEXT PRIMARY KEY, cluster TEXT NOT NULL, user TEXT NOT NULL, name TEXT, "
        "file_name TEXT, script BLOB, folder TEXT, run_folder TEXT, upload TEXT, created INTEGER, outcome INTEGER, "
        "job_id TEXT, peer TEXT, reported INTEGER)",
        "CREATE INDEX submissions_by_time ON submissions (cluster, user, created)",
        "CREATE INDEX open_submissions ON submissions (cluster, user, outcome, reported)",
        "CREATE TABLE jobs (key INTEGER PRIMARY KEY, revision INTEGER NOT NULL, cluster TEXT NOT NULL, "
        "user TEXT NOT NULL, id TEXT NOT NULL, name TEXT, state TEXT, raw_state TEXT, reason TEXT, partition TEXT, "
        "node_list TEXT, work_dir TEXT, submitted INTEGER, started INTEGER, elapsed INTEGER, time_limit INTEGER, "
        "exit_code INTEGER, nodes INTEGER, cpus INTEGER, memory INTEGER, cpu_time INTEGER, peak_memory INTEGER, "
        "token TEXT, peer TEXT, raw_id TEXT, stale INTEGER, replaced INTEGER, changed INTEGER)",
        "CREATE INDEX jobs_by_id ON jobs (cluster, user, id)",
        "CREATE INDEX jobs_by_state ON jobs (cluster, user, state)",
        "CREATE INDEX jobs_by_time ON jobs (cluster, submitted)",
        "CREATE INDEX jobs_by_revision ON jobs (revision)",
        "CREATE TABLE syncs (cluster TEXT, user TEXT, time INTEGER, PRIMARY KEY (cluster, user))",
    };
}

QVariantList rowOf(const Submission& submission)
{
    return {submission.token,    submission.owner.cluster, submission.owner.user,   submission.name,
            submission.fileName, submission.script,        submission.folder,       submission.runFolder,
            submission.upload,   cell(submission.created), int(submission.outcome), submission.jobId,
            submission.peer,     submission.reported};
}

Submission submissionFrom(const QSqlQuery& row)
{
    Cells cells(row);
    return {.token = cells.text(),
            .owner = {cells.text(), cells.text()},
            .name = cells.text(),
            .fileName = cells.text(),
            .script = cells.next().toByteArray(),
            .folder = cells.text(),
            .runFolder = cells.text(),
            .upload = cells.text(),
            .created = cells.time(),
            .outcome = Submission::Outcome(cells.number()),
            .jobId = cells.text(),
            .peer = cells.text(),
            .reported = cells.number() != 0};
}

QVariantList rowOf(const JobRecord& job)
{
    const JobStatus& status = job.status;
    QVariantList row{job.key ? QVariant(job.key) : QVariant(), job.revision, job.owner.cluster, job.owner.user};
    row << status.id << status.name << stateKey(status.state) << status.rawState << status.reason << status.partition
        << status.nodeList << status.workDir << cell(status.submitted) << cell(status.started)
        << status.elapsed.seconds() << cell(status.timeLimit)
        << (status.exitCode ? QVariant(*status.exitCode) : QVariant()) << status.nodes << status.cpus
        << cell(status.memory) << cell(status.usage.cpuTime) << cell(status.usage.peakMemory);
    row << job.token << job.peer << job.rawId << job.stale << job.replaced << QDateTime::currentMSecsSinceEpoch();
    return row;
}

JobRecord jobFrom(const QSqlQuery& row)
{
    Cells cells(row);
    return {.key = cells.number(),
            .revision = cells.number(),
            .owner = {cells.text(), cells.text()},
            .status = {.id = cells.text(),
                       .name = cells.text(),
                       .state = stateFromKey(cells.text()).value_or(JobState::Unknown),
                       .rawState = cells.text(),
                       .reason = cells.text(),
                       .partition = cells.text(),
                       .nodeList = cells.text(),
                       .workDir = cells.text(),
                       .submitted = cells.time(),
                       .started = cells.time(),
                       .elapsed = Duration::fromSeconds(cells.number()),
                       .timeLimit = cells.maybe(Duration::fromSeconds),
                       .exitCode = cells.maybe([](qint64 code) { return int(code); }),
                       .nodes = int(cells.number()),
                       .cpus = int(cells.number()),
                       .memory = cells.maybe(Memory::fromMegabytes),
                       .usage = {cells.maybe(Duration::fromSeconds), cells.maybe(Memory::fromMegabytes)}},
            .token = cells.text(),
            .peer = cells.text(),
            .rawId = cells.text(),
            .stale = cells.number() != 0,
            .replaced = cells.number() != 0};
}

} // namespace bw
