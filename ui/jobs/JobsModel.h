#pragma once

#include "jobs/JobRows.h"

#include <QAbstractTableModel>
#include <QThreadPool>

namespace bw {

/// A flat table of jobs, in which an array's row opens to show its tasks. Rows are arranged on another thread,
/// so that the window stays quick however long the history is.
class JobsModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    /// For an array's State cell: the share of its tasks that have ended.
    static constexpr int progressRole = Qt::UserRole;

    JobsModel() { m_disposal.setThreadPriority(QThread::IdlePriority); }

    void setJobs(const JobRecords& records, bool stale);
    void setSearch(const QString& search);
    void setFilter(JobFilter filter);
    void setExpanded(int row, bool expanded);
    bool isExpanded(int row) const;
    /// The row with this id is looked for whenever the rows are arranged.
    void track(const QString& id) { m_trackedId = id; }

    const JobRow& rowAt(int row) const { return m_table.rows.at(row); }
    const JobRecord& recordAt(int row) const { return m_table.records.at(rowAt(row).record); }
    QString idAt(int row) const { return idOf(rowAt(row), m_table.records); }
    bool hasAnyJobs() const { return !m_table.records.isEmpty(); }

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rowCount; }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : jobColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

    void setPartitionTitle(const QString& title);

signals:
    /// `trackedRow` is -1 if the tracked id is not among the rows.
    void arranged(int trackedRow);

private:
    void arrange();
    void take(JobRows table, int trackedRow);
    QString textOf(int row, JobColumn column) const;

    JobRecords m_records;
    JobSelection m_selection;
    JobRows m_table;
    /// As views have been told.
    int m_rowCount = 0;
    QString m_trackedId;
    QString m_partitionTitle;
    bool m_stale = false;
    bool m_arranging = false;
    bool m_arrangeAgain = false;
    /// Freeing a long history takes time too, and must not take the processor from painting.
    QThreadPool m_disposal;
};

} // namespace bw
