#include "widgets/FlowLayout.h"

#include <QWidget>

namespace bw {

FlowLayout::FlowLayout()
{
    setContentsMargins({});
    setSpacing(6);
}

FlowLayout::FlowLayout(const QList<QWidget*>& widgets) : FlowLayout()
{
    for (QWidget* widget : widgets)
        addWidget(widget);
}

FlowLayout::~FlowLayout()
{
    qDeleteAll(m_items);
}

QSize FlowLayout::sizeHint() const
{
    QSize size(0, 0);
    for (const QLayoutItem* item : m_items) {
        if (!item->isEmpty())
            size = {size.width() + item->sizeHint().width() + spacing(),
                    std::max(size.height(), item->sizeHint().height())};
    }
    return size;
}

void FlowLayout::setGeometry(const QRect& area)
{
    QLayout::setGeometry(area);
    arrange(area, true);
}

int FlowLayout::arrange(const QRect& area, bool move) const
{
    const int rowHeight = sizeHint().height();
    QPoint next = area.topLeft();
    for (QLayoutItem* item : m_items) {
        if (item->isEmpty())
            continue;
        const int width = std::min(item->sizeHint().width(), area.width());
        if (next.x() > area.left() && next.x() + width > area.right() + 1)
            next = {area.left(), next.y() + rowHeight + spacing()};
        if (move)
            item->setGeometry({next, QSize(width, rowHeight)});
        next.rx() += width + spacing();
    }
    return next.y() - area.top() + rowHeight;
}

void clearLayout(QLayout* layout)
{
    while (QLayoutItem* item = layout->takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        } else if (item->layout()) {
            clearLayout(item->layout());
        }
        delete item;
    }
}

} // namespace bw
