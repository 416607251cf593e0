#include "widgets/TabOrder.h"

#include <QLayout>
#include <QScrollArea>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace bw {
namespace {

void collectStops(QWidget* widget, QWidgetList& stops);

void collectStops(const QLayout* layout, QWidgetList& stops)
{
    for (int i = 0; i < layout->count(); ++i) {
        QLayoutItem* item = layout->itemAt(i);
        if (item->widget())
            collectStops(item->widget(), stops);
        else if (item->layout())
            collectStops(item->layout(), stops);
    }
}

void collectStops(QWidget* widget, QWidgetList& stops)
{
    if (!widget || widget->isHidden())
        return;
    if (const auto* area = qobject_cast<QScrollArea*>(widget)) {
        collectStops(area->widget(), stops);
    } else if (const auto* tabs = qobject_cast<QTabWidget*>(widget)) {
        stops << tabs->tabBar();
        collectStops(tabs->cornerWidget(), stops);
        collectStops(tabs->currentWidget(), stops);
    } else if (const auto* splitter = qobject_cast<QSplitter*>(widget)) {
        for (int i = 0; i < splitter->count(); ++i)
            collectStops(splitter->widget(i), stops);
    } else if (widget->focusPolicy() & Qt::TabFocus) {
        stops << widget;
    } else if (widget->layout()) {
        collectStops(widget->layout(), stops);
    }
}

} // namespace

void orderTabsByLayout(QWidget* window)
{
    QWidgetList stops;
    if (window->layout())
        collectStops(window->layout(), stops);
    for (qsizetype i = 1; i < stops.size(); ++i)
        QWidget::setTabOrder(stops[i - 1], stops[i]);
}

QWidget* firstTabStop(QWidget* container)
{
    QWidgetList stops;
    collectStops(container, stops);
    return stops.value(0);
}

} // namespace bw
