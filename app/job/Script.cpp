#include "job/Script.h"

#include <algorithm>

namespace bw {

Script Script::fromText(const QString& text)
{
    // A lone CR ends lines only in a file without LF. Elsewhere it may be meant, as in a progress bar.
    const QChar separator = text.contains('\n') || !text.contains('\r') ? '\n' : '\r';
    Script script;
    for (qsizetype start = 0; start < text.size();) {
        const qsizetype end = text.indexOf(separator, start);
        if (end < 0) {
            script.m_lines.append({text.mid(start), Ending::None});
            break;
        }
        if (separator == '\r')
            script.m_lines.append({text.mid(start, end - start), Ending::Cr});
        else if (end > start && text[end - 1] == '\r')
            script.m_lines.append({text.mid(start, end - start - 1), Ending::CrLf});
        else
            script.m_lines.append({text.mid(start, end - start), Ending::Lf});
        start = end + 1;
    }
    return script;
}

Result<Script> Script::fromBytes(const QByteArray& bytes, const QString& name)
{
    return decodeText(bytes, name).map([](const DecodedText& decoded) {
        Script script = fromText(decoded.text);
        script.m_encoding = decoded.encoding;
        script.m_hasBom = decoded.hasBom;
        return script;
    });
}

Result<Script> Script::fromFile(const QString& path)
{
    return readFile(path, sizeLimit).and_then([&](const QByteArray& bytes) { return fromBytes(bytes, path); });
}

QByteArray Script::bytes() const
{
    QString whole = m_hasBom ? QString(QChar::ByteOrderMark) : QString();
    for (const Line& line : m_lines) {
        whole += line.text;
        if (line.ending == Ending::CrLf || line.ending == Ending::Cr)
            whole += '\r';
        if (line.ending == Ending::CrLf || line.ending == Ending::Lf)
            whole += '\n';
    }
    return QStringEncoder(m_encoding)(whole);
}

QString Script::text() const
{
    QString whole;
    for (const Line& line : m_lines) {
        whole += line.text;
        if (line.ending != Ending::None)
            whole += '\n';
    }
    return whole;
}

QByteArray Script::bytesToSend() const
{
    QByteArray whole;
    for (const Line& line : m_lines) {
        QStringView text = line.text;
        while (text.endsWith('\r'))
            text.chop(1);
        whole += text.toUtf8() + '\n';
    }
    return whole;
}

bool Script::hasForeignLineEnds() const
{
    return std::ranges::any_of(
        m_lines, [](const Line& line) { return line.ending == Ending::CrLf || line.ending == Ending::Cr; });
}

void Script::apply(const LineEdit& edit)
{
    const bool finalNewline = endsWithNewline();
    const Ending usual = usualEnding();
    const int reused = std::min(edit.removed, int(edit.inserted.size()));
    for (int i = 0; i < reused; ++i)
        m_lines[edit.first + i].text = edit.inserted[i];
    m_lines.remove(edit.first + reused, edit.removed - reused);
    m_lines.insert(edit.first + reused, edit.inserted.size() - reused, Line{{}, usual});
    for (int i = reused; i < edit.inserted.size(); ++i)
        m_lines[edit.first + i].text = edit.inserted[i];
    if (edit.removed != edit.inserted.size() && !finalNewline)
        mendEndings(finalNewline);
}

void Script::apply(QList<LineEdit> edits)
{
    std::stable_sort(edits.begin(), edits.end(), [](const LineEdit& a, const LineEdit& b) {
        return std::pair(a.first, a.removed) < std::pair(b.first, b.removed);
    });
    // One pass, so that many edits to a long script take no longer than one.
    const bool finalNewline = endsWithNewline();
    const Ending usual = usualEnding();
    QList<Line> lines;
    int next = 0;
    for (const LineEdit& edit : std::as_const(edits)) {
        for (; next < edit.first; ++next)
            lines << m_lines.at(next);
        for (int i = 0; i < edit.inserted.size(); ++i)
            lines.append({edit.inserted[i], i < edit.removed ? m_lines.at(edit.first + i).ending : usual});
        next = std::max(next, edit.first + edit.removed);
    }
    m_lines = lines + m_lines.mid(next);
    if (!finalNewline)
        mendEndings(finalNewline);
}

void Script::setText(const QString& text)
{
    QStringList wanted = text.split('\n');
    const bool finalNewline = wanted.last().isEmpty();
    if (finalNewline)
        wanted.removeLast();
    const int common = std::min(lineCount(), int(wanted.size()));
    int head = 0;
    while (head < common && line(head) == wanted[head])
        ++head;
    int tail = 0;
    while (head + tail < common && line(lineCount() - 1 - tail) == wanted[wanted.size() - 1 - tail])
        ++tail;
    apply(LineEdit{head, lineCount() - head - tail, wanted.mid(head, wanted.size() - head - tail)});
    mendEndings(finalNewline);
}

Script::Ending Script::usualEnding() const
{
    return m_lines.isEmpty() || m_lines.first().ending == Ending::None ? Ending::Lf : m_lines.first().ending;
}

void Script::mendEndings(bool finalNewline)
{
    const Ending usual = usualEnding();
    for (Line& line : m_lines) {
        if (line.ending == Ending::None)
            line.ending = usual;
    }
    if (!finalNewline && !m_lines.isEmpty() && !m_lines.last().text.isEmpty())
        m_lines.last().ending = Ending::None;
}

LineEdit editBetween(const Script& before, const Script& after)
{
    const int shorter = std::min(before.lineCount(), after.lineCount());
    int head = 0;
    while (head < shorter && before.line(head) == after.line(head))
        ++head;
    int tail = 0;
    while (head + tail < shorter &&
           before.line(before.lineCount() - 1 - tail) == after.line(after.lineCount() - 1 - tail))
        ++tail;
    LineEdit edit{head, before.lineCount() - head - tail, {}};
    for (int i = head; i < after.lineCount() - tail; ++i)
        edit.inserted << after.line(i);
    return edit;
}

} // namespace bw
