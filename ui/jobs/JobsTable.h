#pragma once

#include <QTableView>

namespace bw {

class JobsModel;

/// The view of a JobsModel. A click on an array's id, or Left and Right, closes and opens it.
class JobsTable : public QTableView
{
    Q_OBJECT

public:
    explicit JobsTable(JobsModel& model);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    JobsModel& m_model;
};

} // namespace bw
