#pragma once

#include <QWidget>

namespace bw {

/// A labelled bar of how much of something is taken. With `parts` it is drawn as that many separate units.
class Meter : public QWidget
{
    Q_OBJECT

public:
    explicit Meter(int textLines = 1);

    void setReading(const QString& label, std::optional<double> fraction, const QString& text, int parts = 0);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int m_textLines;
    QString m_label;
    QString m_text;
    std::optional<double> m_fraction;
    int m_parts = 0;
};

} // namespace bw
