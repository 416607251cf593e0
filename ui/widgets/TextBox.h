#pragma once

#include <QMimeData>
#include <QPlainTextEdit>

namespace bw {

/// Use it for all editable text of several lines: Qt 6.4's own crashes when an empty clipboard is pasted.
class TextBox : public QPlainTextEdit
{
protected:
    void insertFromMimeData(const QMimeData* source) override
    {
        if (source->hasText())
            QPlainTextEdit::insertFromMimeData(source);
    }
};

} // namespace bw
