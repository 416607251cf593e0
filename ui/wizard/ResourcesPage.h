#pragma once

#include "wizard/Page.h"

namespace bw {

class ChoiceList;
class NodeDiagram;

class ResourcesPage : public Page
{
    Q_OBJECT

public:
    explicit ResourcesPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    void addGpuRow(QVBoxLayout* parent);
    void addNodesRow(QVBoxLayout* parent);
    void addMemoryRow(QVBoxLayout* parent);
    void addTimeRow(QVBoxLayout* parent);
    void addFeaturesRow(QVBoxLayout* parent);
    void refreshModels();
    QString timeEcho() const;

    QWidget* m_gpuRow = nullptr;
    ChoiceList* m_models;

    QWidget* m_featuresRow = nullptr;
    NodeDiagram* m_diagram;
};

} // namespace bw
