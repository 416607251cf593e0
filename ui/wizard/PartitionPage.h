#pragma once

#include "wizard/Page.h"

class QPushButton;

namespace bw {

class ChoiceList;
class Notice;

class PartitionPage : public Page
{
    Q_OBJECT

public:
    explicit PartitionPage(Workspace& workspace);

    /// False where the cluster offers no choice of partition, QOS or account.
    static bool hasQuestions(const JobDocument& document);

protected:
    void refresh() override;
    void hideEvent(QHideEvent* event) override;

private:
    void chooseForUser();
    void refreshPartitions();
    void refreshQos();

    QPushButton* m_choose;
    Notice* m_notice;
    ChoiceList* m_partitions;
    ChoiceList* m_qos;
    QWidget* m_qosRow;
    QLineEdit* m_otherQos;
    QWidget* m_otherQosRow;
    QLineEdit* m_account;
};

} // namespace bw
