#include "jobs/JobRows.h"

#include <array>

namespace bw {
namespace {

/// Which of an array's tasks speaks for it: the lower, the sooner.
int urgencyOf(JobState state)
{
    constexpr std::array byState{1, 0, 5, 2, 4, 2, 2, 3};
    return byState.at(size_t(state));
}

bool passesFilter(JobState state, JobFilter filter)
{
    switch (filter) {
    case JobFilter::Active: return isActive(state);
    case JobFilter::Completed: return state == JobState::Completed;
    case JobFilter::Failed:
        return state == JobState::Failed || state == JobState::Timeout || state == JobState::OutOfMemory;
    case JobFilter::All: break;
    }
    return true;
}

bool isWanted(const JobStatus& job, const JobSelection& selection)
{
    const auto has = [&](const QString& text) { return text.contains(selection.search, Qt::CaseInsensitive); };
    return passesFilter(job.state, selection.filter) && (selection.search.isEmpty() || has(job.id) || has(job.name) ||
                                                         has(job.partition) || has(stateText(job.state)));
}

struct Family {
    JobRow row;
    int first = 0;
    qint64 number = 0;
    qint64 submitted = 0;
};

std::weak_ordering compareFamilies(const Family& a, const Family& b, JobColumn column, const JobRecords& records)
{
    const JobStatus& x = records[a.row.record].status;
    const JobStatus& y = records[b.row.record].status;
    switch (column) {
    case JobColumn::Name: return x.name.compare(y.name, Qt::CaseInsensitive) <=> 0;
    case JobColumn::State: return a.row.state <=> b.row.state;
    case JobColumn::Submitted: return std::pair(a.submitted, a.number) <=> std::pair(b.submitted, b.number);
    case JobColumn::Time: return x.elapsed <=> y.elapsed;
    case JobColumn::Partition: return x.partition.compare(y.partition) <=> 0;
    case JobColumn::Id: break;
    }
    return a.number <=> b.number;
}

} // namespace

JobRows arrangeJobs(const JobRecords& records, const JobSelection& selection)
{
    std::vector<Family> families;
    for (int first = 0; first < records.size();) {
        const JobStatus& head = records[first].status;
        const QString parent = head.parentId();
        const bool isArray = !head.arrayIndex().isEmpty();
        JobRow row{isArray ? JobRow::Kind::Array : JobRow::Kind::Job, head.state, first, 0, 0};
        bool wanted = false;
        for (int i = first; i < records.size() && (i == first || (isArray && records[i].status.parentId() == parent));
             ++i) {
            const JobStatus& job = records[i].status;
            ++row.tasks;
            row.ended += isActive(job.state) ? 0 : 1;
            row.failed += passesFilter(job.state, JobFilter::Failed) ? 1 : 0;
            wanted = wanted || isWanted(job, selection);
            if (urgencyOf(job.state) < urgencyOf(row.state)) {
                row.state = job.state;
                row.record = i;
            }
        }
        if (wanted)
            families.push_back({row, first, parent.toLongLong(), head.submitted.toSecsSinceEpoch()});
        first += row.tasks;
    }
    std::ranges::stable_sort(families, [&](const Family& a, const Family& b) {
        const auto order = compareFamilies(a, b, selection.sortColumn, records);
        return selection.sortOrder == Qt::AscendingOrder ? std::is_lt(order) : std::is_gt(order);
    });

    JobRows arranged{records, {}};
    for (const Family& family : families) {
        arranged.rows.push_back(family.row);
        if (family.row.kind != JobRow::Kind::Array || !selection.expanded.contains(idOf(family.row, records)))
            continue;
        for (int i = family.first; i < family.first + family.row.tasks; ++i) {
            if (isWanted(records[i].status, selection))
                arranged.rows.push_back({JobRow::Kind::Task, records[i].status.state, i});
        }
    }
    return arranged;
}

QStringList laterJobsInFolder(const JobStatus& job, const JobRecords& records)
{
    QStringList ids;
    for (const JobRecord& record : records) {
        const JobStatus& other = record.status;
        if (!job.workDir.isEmpty() && other.workDir == job.workDir && other.state != JobState::Pending &&
            other.started > job.started && other.parentId() != job.parentId())
            ids << other.parentId();
    }
    ids.removeDuplicates();
    return ids;
}

QString idOf(const JobRow& row, const JobRecords& records)
{
    const JobStatus& job = records[row.record].status;
    return row.kind == JobRow::Kind::Array ? job.parentId() : job.id;
}

} // namespace bw
