#pragma once

#include "Result.h"
#include "TextFile.h"

#include <QStringList>

namespace bw {

/// Replaces `removed` lines from index `first` with `inserted`.
struct LineEdit {
    int first = 0;
    int removed = 0;
    QStringList inserted;
};

/// A job script as a list of lines that remembers its encoding and each line's ending, so that reading and
/// writing gives the same bytes. Line indexes count from 0.
class Script
{
public:
    static constexpr qint64 sizeLimit = 4 * mebibyte;

    static Script fromText(const QString& text);
    static Result<Script> fromBytes(const QByteArray& bytes, const QString& name);
    static Result<Script> fromFile(const QString& path);

    /// The file as it was saved, with the edits since.
    QByteArray bytes() const;
    /// With LF line ends, as the editor shows it.
    QString text() const;
    /// UTF-8 with LF line ends, a final newline and no byte-order mark: what a scheduler needs.
    QByteArray bytesToSend() const;

    int lineCount() const { return int(m_lines.size()); }
    const QString& line(int index) const { return m_lines[index].text; }

    bool hasForeignLineEnds() const;
    bool hasBom() const { return m_hasBom; }
    bool isUtf8() const { return m_encoding == QStringConverter::Utf8; }
    bool endsWithNewline() const { return m_lines.isEmpty() || m_lines.last().ending != Ending::None; }

    void apply(const LineEdit& edit);
    /// Edits whose indexes all refer to the script as it is now, and which do not overlap.
    void apply(QList<LineEdit> edits);
    void replaceLine(int index, const QString& text) { apply(LineEdit{index, 1, {text}}); }
    void insertLine(int index, const QString& text) { apply(LineEdit{index, 0, {text}}); }
    void removeLine(int index) { apply(LineEdit{index, 1, {}}); }
    /// Takes the editor's text. Lines that it leaves alone keep their endings.
    void setText(const QString& text);

    bool operator==(const Script&) const = default;

private:
    enum class Ending : quint8 { None, Lf, CrLf, Cr };
    struct Line {
        QString text;
        Ending ending = Ending::Lf;
        bool operator==(const Line&) const = default;
    };

    Ending usualEnding() const;
    void mendEndings(bool finalNewline);

    QList<Line> m_lines;
    QStringConverter::Encoding m_encoding = QStringConverter::Utf8;
    bool m_hasBom = false;
};

/// The one edit that turns `before` into `after`.
LineEdit editBetween(const Script& before, const Script& after);

} // namespace bw
