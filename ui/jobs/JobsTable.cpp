#include "jobs/JobsTable.h"

#include "jobs/JobsModel.h"
#include "widgets/Theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include <array>

namespace bw {
namespace {

class ProgressDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        // Rows are chosen whole, and a tint keeps the state's icon readable on the chosen one.
        QStyleOptionViewItem plain = option;
        plain.state &= ~(QStyle::State_HasFocus | QStyle::State_Selected);
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, blend(option.palette.base().color(),
                                                 option.palette.color(QPalette::Active, QPalette::Highlight),
                                                 option.widget->hasFocus() ? 0.32 : 0.2));
        QStyledItemDelegate::paint(painter, plain, index);
        const QVariant progress = index.data(JobsModel::progressRole);
        if (!progress.isValid())
            return;
        QRect bar(option.rect.left() + 4, option.rect.bottom() - 4, option.rect.width() - 16, 3);
        painter->fillRect(bar, lineColour(option.palette));
        bar.setWidth(qRound(bar.width() * progress.toDouble()));
        painter->fillRect(bar, toneColour(Tone::Running, option.palette));
    }
};

} // namespace

JobsTable::JobsTable(JobsModel& model) : m_model(model)
{
    QTableView::setModel(&model);
    setItemDelegate(new ProgressDelegate(this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSortIndicator(int(JobColumn::Submitted), Qt::DescendingOrder);
    setSortingEnabled(true);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == int(JobColumn::Id))
            m_model.setExpanded(index.row(), !m_model.isExpanded(index.row()));
    });
}

void JobsTable::keyPressEvent(QKeyEvent* event)
{
    if (currentIndex().isValid() && (event->key() == Qt::Key_Right || event->key() == Qt::Key_Left))
        m_model.setExpanded(currentIndex().row(), event->key() == Qt::Key_Right);
    else
        QTableView::keyPressEvent(event);
}

void JobsTable::resizeEvent(QResizeEvent* event)
{
    constexpr std::array shares{0.12, 0.17, 0.29, 0.16, 0.15};
    for (int column = 0; column < int(shares.size()); ++column)
        setColumnWidth(column, qRound(viewport()->width() * shares.at(column)));
    QTableView::resizeEvent(event);
}

} // namespace bw
