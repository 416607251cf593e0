#pragma once

#include "widgets/Theme.h"

#include <QWidget>

class QButtonGroup;
class QGridLayout;

namespace bw {

struct Choice {
    QString id;
    QString title;
    /// Beside the title.
    QString facts;
    QString about;
    /// Whether the job fits it, and if not why.
    std::optional<Tone> tone;
    QString status;
};

/// Radio buttons as cards that explain themselves. Arrow keys move between them.
class ChoiceList : public QWidget
{
    Q_OBJECT

public:
    explicit ChoiceList(const QString& accessibleName, int columns = 1);

    /// Keeps the buttons, and so the focus, while the ids stay the same.
    void setChoices(const QList<Choice>& choices, const QString& currentId);

signals:
    void chosen(const QString& id);

private:
    int m_columns;
    QGridLayout* m_grid;
    QButtonGroup* m_group;
    QStringList m_ids;
};

} // namespace bw
