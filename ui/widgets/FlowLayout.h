#pragma once

#include <QLayout>

namespace bw {

/// Lays items out in a row that wraps, so that buttons still fit at a large font.
class FlowLayout : public QLayout
{
public:
    FlowLayout();
    explicit FlowLayout(const QList<QWidget*>& widgets);
    ~FlowLayout() override;

    void addItem(QLayoutItem* item) override { m_items << item; }
    int count() const override { return int(m_items.size()); }
    QLayoutItem* itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem* takeAt(int index) override { return index < m_items.size() ? m_items.takeAt(index) : nullptr; }

    Qt::Orientations expandingDirections() const override { return {}; }
    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
    QSize sizeHint() const override;
    QSize minimumSize() const override { return {0, sizeHint().height()}; }
    void setGeometry(const QRect& area) override;

private:
    /// Returns the height that the rows take.
    int arrange(const QRect& area, bool move) const;

    QList<QLayoutItem*> m_items;
};

/// Removes a layout's widgets. They are deleted later, as one of them may be sending the signal that led here.
void clearLayout(QLayout* layout);

} // namespace bw
