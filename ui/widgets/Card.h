#pragma once

#include <QWidget>

class QToolButton;
class QVBoxLayout;

namespace bw {

/// A group of related controls on a rounded panel.
class Card : public QWidget
{
    Q_OBJECT

public:
    explicit Card(const QString& title = {});

    QVBoxLayout* body() const { return m_body; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QVBoxLayout* m_body;
};

/// Keeps rare options out of the way until they are asked for.
class Disclosure : public QWidget
{
    Q_OBJECT

public:
    Disclosure(const QString& title, QWidget* content);

    void setOpen(bool open);
    void setTitle(const QString& title);

private:
    QToolButton* m_toggle;
};

/// A column of widgets that scrolls when the window is too low for it.
QWidget* scrolling(QLayout* column);
/// The line above a view's bar of buttons.
QWidget* dividingLine();

} // namespace bw
