#pragma once

#include "wizard/Page.h"

class QPushButton;

namespace bw {

class ChoiceList;
class ClusterFacts;
class Notice;

class ClusterPage : public Page
{
    Q_OBJECT

public:
    explicit ClusterPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    void choose(const QString& id);
    void refreshClusters();
    void refreshPlaces();
    void askToRemove();

    Notice* m_faults;
    ChoiceList* m_places;
    QLineEdit* m_search;
    ChoiceList* m_clusters;
    Notice* m_carried;
    ClusterFacts* m_facts;
    Disclosure* m_factsDisclosure;
    QPushButton* m_remove;
    /// The cluster that the notes on carrying the job are about.
    QString m_carriedTo;
    /// What the move made of the job. After any other edit, Undo would no longer undo the move.
    Script m_carriedScript;
};

} // namespace bw
