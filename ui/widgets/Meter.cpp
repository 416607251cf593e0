#include "widgets/Meter.h"

#include "widgets/Theme.h"

#include <QPainter>

namespace bw {
namespace {

constexpr int barHeight = 10;

} // namespace

Meter::Meter(int textLines) : m_textLines(textLines)
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Meter::setReading(const QString& label, std::optional<double> fraction, const QString& text, int parts)
{
    constexpr int mostParts = 16;
    m_label = label;
    m_fraction = fraction;
    m_text = text;
    m_parts = parts <= mostParts ? parts : 0;
    setAccessibleName(label + ": " + text);
    setToolTip(plainToolTip(text));
    update();
}

QSize Meter::sizeHint() const
{
    return {120, (1 + m_textLines) * fontMetrics().height() + barHeight + 8};
}

void Meter::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const int lineHeight = fontMetrics().height();
    painter.drawText(QRect(0, 0, width(), lineHeight), Qt::AlignLeft, m_label);
    const bool isOver = m_fraction > 1.0;
    painter.setPen(isOver ? toneColour(Tone::Error, palette()) : mutedColour(palette()));
    painter.drawText(rect().adjusted(0, lineHeight + barHeight + 8, 0, 0), Qt::TextWordWrap,
                     m_textLines > 1 ? m_text : fontMetrics().elidedText(m_text, Qt::ElideRight, width()));

    constexpr double gap = 4;
    const int parts = std::max(1, m_parts);
    const double partWidth = (width() + gap) / parts - gap;
    painter.setPen(Qt::NoPen);
    for (int i = 0; i < parts; ++i) {
        QRectF bar(i * (partWidth + gap), lineHeight + 4, partWidth, barHeight);
        painter.setBrush(lineColour(palette()));
        painter.drawRoundedRect(bar, 3, 3);
        const double filled = std::clamp(m_fraction.value_or(0) * parts - i, 0.0, 1.0);
        bar.setWidth(filled > 0.001 ? std::max(4.0, partWidth * filled) : 0);
        painter.setBrush(isOver ? toneColour(Tone::Error, palette())
                                : palette().color(QPalette::Active, QPalette::Highlight));
        painter.drawRoundedRect(bar, 3, 3);
    }
}

} // namespace bw
