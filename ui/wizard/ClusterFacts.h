#pragma once

#include "cluster/Cluster.h"
#include "widgets/Card.h"

namespace bw {

/// A cluster's hardware, limits, notes and sources.
class ClusterFacts : public Card
{
    Q_OBJECT

public:
    void setCluster(const Cluster& cluster);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void rebuild();
    void addSection(const QString& title, const QList<std::pair<QString, QString>>& rows);

    Cluster m_cluster;
    bool m_outdated = true;
};

} // namespace bw
