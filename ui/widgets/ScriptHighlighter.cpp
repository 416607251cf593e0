#include "widgets/ScriptHighlighter.h"

#include "widgets/Theme.h"

#include <QRegularExpression>
#include <QWidget>

namespace bw {

void ScriptHighlighter::highlightBlock(const QString& text)
{
    constexpr int longestColouredLine = 2000;
    static const QRegularExpression directive(R"(^(?:#SBATCH|\s*#\s*BSUB))");
    static const QRegularExpression option(R"((?<=\s)--?[A-Za-z][\w-]*)");
    static const QRegularExpression token(R"("(?:[^"\\]++|\\.)*+"|'[^']*+'|(?<!\S)#.*)");
    static const QRegularExpression variable(R"(\$(?:\w+|\{[^}]*\}))");
    if (text.size() > longestColouredLine)
        return;
    const QPalette palette = m_editor->palette();
    const auto colour = [this](const QRegularExpressionMatch& match, const QColor& ink) {
        setFormat(int(match.capturedStart()), int(match.capturedLength()), ink);
    };

    const auto keyword = directive.match(text);
    if (keyword.hasMatch()) {
        for (const auto& match : option.globalMatch(text))
            colour(match, toneColour(Tone::Note, palette));
        colour(keyword, isDark(palette) ? QColor(0xc9a5f5) : QColor(0x7040b0));
    }
    qsizetype commentStart = text.size();
    for (const auto& match : token.globalMatch(text, std::max<qsizetype>(0, keyword.capturedEnd()))) {
        const bool isComment = match.capturedView().startsWith('#');
        colour(match, isComment ? mutedColour(palette) : toneColour(Tone::Good, palette));
        commentStart = isComment ? match.capturedStart() : commentStart;
    }
    if (keyword.hasMatch())
        return;
    const QString code = text.left(commentStart);
    for (const auto& match : variable.globalMatch(code))
        colour(match, toneColour(Tone::Warning, palette));
}

} // namespace bw
