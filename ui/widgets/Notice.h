#pragma once

#include "Result.h"
#include "widgets/Theme.h"

#include <QWidget>

namespace bw {

class FlowLayout;

/// A message with an icon, on a faint tint, with buttons that act on it. It is hidden until it has something to say.
class Notice : public QWidget
{
    Q_OBJECT

public:
    enum class Look : quint8 { Tinted, Bare };

    explicit Notice(Look look = Look::Tinted);
    Notice(Tone tone, const QString& text, Look look = Look::Tinted);

    /// Replaces the message and its buttons. `details` are someone else's words, set in a fixed font.
    void say(Tone tone, const QString& text, const QString& details = {});
    /// A cancelled action is no news, and clears the notice.
    void say(const Error& error);
    void clear();
    QPushButton* addButton(const QString& text, const std::function<void()>& action);

    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Look m_look;
    Tone m_tone = Tone::Note;
    QLabel* m_text;
    QLabel* m_details;
    FlowLayout* m_buttons;
};

} // namespace bw
