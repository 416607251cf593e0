#include "widgets/Notice.h"

#include "Words.h"
#include "widgets/FlowLayout.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>

namespace bw {

Notice::Notice(Look look) : m_look(look), m_text(textLabel()), m_details(textLabel()), m_buttons(new FlowLayout)
{
    const int padding = look == Look::Tinted ? 8 : 0;
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(padding + fontMetrics().height() + 8, padding, padding, padding);
    layout->setSpacing(6);
    layout->addWidget(m_text);
    layout->addWidget(m_details);
    layout->addLayout(m_buttons);
    m_text->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    m_details->setFont(fixedFont());
    if (look == Look::Tinted) {
        m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_details->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    hide();
}

Notice::Notice(Tone tone, const QString& text, Look look) : Notice(look)
{
    say(tone, text);
}

void Notice::say(Tone tone, const QString& text, const QString& details)
{
    constexpr int longestDetails = 4000;
    m_tone = tone;
    m_text->setText(text);
    m_details->setText(printable(details.left(longestDetails)).trimmed());
    m_details->setVisible(!details.isEmpty());
    clearLayout(m_buttons);
    setAccessibleName(text);
    // Without a parent, show() would open a window. A layout shows it once it has one.
    if (parentWidget())
        setVisible(!text.isEmpty());
    else
        setAttribute(Qt::WA_WState_ExplicitShowHide, text.isEmpty());
    update();
}

void Notice::say(const Error& error)
{
    if (error.kind == Error::Kind::Cancelled)
        clear();
    else
        say(error.kind == Error::Kind::OutcomeUnknown ? Tone::Doubt : Tone::Error, error.message, error.details);
}

void Notice::clear()
{
    say(Tone::Note, {});
}

QPushButton* Notice::addButton(const QString& text, const std::function<void()>& action)
{
    QPushButton* button = plainButton(text);
    connect(button, &QPushButton::clicked, this, action);
    m_buttons->addWidget(button);
    return button;
}

QString Notice::text() const
{
    return (m_text->text() + '\n' + m_details->text()).trimmed();
}

void Notice::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_look == Look::Tinted) {
        QColor tint = toneColour(m_tone, palette());
        tint.setAlphaF(isDark(palette()) ? 0.15F : 0.09F);
        painter.setPen(Qt::NoPen);
        painter.setBrush(tint);
        painter.drawRoundedRect(rect(), 6, 6);
    }
    const int side = fontMetrics().height();
    const QMargins margins = layout()->contentsMargins();
    toneIcon(m_tone, palette()).paint(&painter, margins.right(), margins.top(), side, side);
}

} // namespace bw
