#pragma once

#include <QTextBrowser>

namespace bw {

/// Someone else's Markdown as a document that refers to nothing: HTML stays text, an image becomes a note, and only
/// https links remain links.
std::unique_ptr<QTextDocument> inertDocument(const QString& markdown, const QFont& font, const QPalette& palette);

/// Gives paragraphs, code and tables the room that Qt's Markdown leaves out.
void styleBlocks(QTextDocument& document, const QPalette& palette);

/// Shows an inertDocument. A link opens only after the user has seen its address.
class MarkdownView : public QTextBrowser
{
    Q_OBJECT

public:
    enum class Look : quint8 {
        Inline, ///< part of a page, and as high as its text
        Framed, ///< it scrolls
    };

    explicit MarkdownView(Look look);

    void present(const QString& markdown);

protected:
    void wheelEvent(QWheelEvent* event) override;

private:
    Look m_look;
    QString m_markdown;
};

} // namespace bw
