#pragma once

#include "store/Records.h"

#include <QSet>

#include <vector>

namespace bw {

enum class JobColumn : quint8 { Id, Name, State, Submitted, Time, Partition };
constexpr int jobColumnCount = 6;

enum class JobFilter : quint8 { All, Active, Completed, Failed };

struct JobSelection {
    QString search;
    JobFilter filter = JobFilter::All;
    JobColumn sortColumn = JobColumn::Submitted;
    Qt::SortOrder sortOrder = Qt::DescendingOrder;
    /// The ids of the arrays whose tasks are shown.
    QSet<QString> expanded;
};

/// One line of the table: a job, a whole array, or one task of an expanded array.
struct JobRow {
    enum class Kind : quint8 { Job, Array, Task };
    Kind kind = Kind::Job;
    JobState state = JobState::Unknown;
    /// Into the records. For an array it is the task that most needs a look.
    int record = 0;
    int tasks = 1;
    int ended = 0;
    int failed = 0;
};

struct JobRows {
    JobRecords records;
    std::vector<JobRow> rows;
};

/// Groups, filters and sorts. It takes time for a long history, so it runs off the GUI thread.
JobRows arrangeJobs(const JobRecords& records, const JobSelection& selection);

/// The ids of the jobs and arrays that started in the folder of `job` after it had.
QStringList laterJobsInFolder(const JobStatus& job, const JobRecords& records);

/// The id that the row shows, and that an action on it takes.
QString idOf(const JobRow& row, const JobRecords& records);

} // namespace bw
