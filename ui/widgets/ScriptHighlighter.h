#pragma once

#include <QPalette>
#include <QSyntaxHighlighter>

namespace bw {

/// Colours directives, comments, strings and variables of a job script.
class ScriptHighlighter : public QSyntaxHighlighter
{
public:
    ScriptHighlighter(QTextDocument* document, const QWidget* editor) : QSyntaxHighlighter(document), m_editor(editor)
    {
    }

protected:
    void highlightBlock(const QString& text) override;

private:
    const QWidget* m_editor;
};

} // namespace bw
