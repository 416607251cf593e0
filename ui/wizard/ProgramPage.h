#pragma once

#include "job/Software.h"
#include "wizard/Page.h"

class QComboBox;
class QPushButton;

namespace bw {

class ChoiceList;
class Notice;
class ScriptEditor;

class ProgramPage : public Page
{
    Q_OBJECT

public:
    explicit ProgramPage(Workspace& workspace);

protected:
    void refresh() override;
    void showEvent(QShowEvent* event) override;

private:
    void startFrom(const QString& templateId);
    void addModulesRow(QVBoxLayout* parent);
    void addEnvironmentRow(QVBoxLayout* parent);
    void addArrayRows(QVBoxLayout* parent);
    void addDependencyRow(QVBoxLayout* parent);
    void editSoftware(QWidget* control, const std::function<void(Software&)>& change);
    void askForTable();

    QList<JobTemplate> m_templates;
    ChoiceList* m_choices;
    Notice* m_notice;
    QPushButton* m_removeTemplate;
    QLabel* m_commandsTitle;
    ScriptEditor* m_commands;
    FindingList* m_findings;
};

} // namespace bw
