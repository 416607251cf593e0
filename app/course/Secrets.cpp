#include "course/Secrets.h"

#include <QRegularExpression>

namespace bw {
namespace {

/// In each, the last group that matched is the secret.
const QList<QRegularExpression>& secretForms()
{
    static const QList<QRegularExpression> forms = [] {
        const QString name = "(?:token|secret|pass(?:word|wd|phrase)|(?<![a-z])(?:db|ssh)?pass|[a-z_]pwd|credentials?|"
                             "(?:api|access|secret|private|license|auth)[_-]?key|_key)(?![a-z])";
        // A value that starts with "$" only says where the secret is kept.
        const QString value = R"re((?:"(?!\$[A-Za-z_{(])((?:[^"\\\n]|\\.)++)"|'([^'\n]++)'|(?![$"'])([^\s&]++)))re";
        const QStringList patterns{
            R"((-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*-----|\z)))",
            R"(\A((?:[^\n]*\n)?(?:[A-Za-z0-9+/=]++\n)*+-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----))",
            R"(\b(?:Bearer|Authorization["']?:[ \t]*["']?(?:Basic|Token))[ \t]+(?!\$)([\w.~+/=-]{6,}+))",
            R"(://[^\s/:@]*+:(?!\$)([^\s/]+)@)",
            name + R"([\w-]{0,40}+["']?\]?[ \t]*+[=:][ \t]*+)" + value,
            R"((?<![\w-])--?[\w-]{0,40}?)" + name + R"([ \t]++(?!-))" + value,
            R"(\b(?:sshpass[ \t]+-p|docker[ \t]+login\b[^\n]{0,200}?[ \t]-p|mysql\b[^\n]{0,200}?[ \t]-p(?=\S))[ \t]*)" +
                value,
            R"(\bwandb[ \t]+login[ \t]+(?:--\w+[ \t]+)*(?!-))" + value,
            R"([ \t](?:-u|--user)[ \t=]+["']?[\w.@-]++:(?!\$)([^\s"']++))",
            R"(\b((?:hf_|gh[pousr]_|github_pat_|glpat-|sk-|xox[abprs]-|AIza)[\w-]{20,}+))",
            R"(\b((?-i:A[KS]IA[A-Z0-9]{16}))\b)",
            R"((?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]++))"};
        QList<QRegularExpression> compiled;
        for (const QString& pattern : patterns)
            compiled << QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
        return compiled;
    }();
    return forms;
}

} // namespace

SecretMask::SecretMask(const QStringList& texts)
{
    // Shorter ones would also hide ordinary words and numbers.
    constexpr int shortestToSeek = 6;
    for (const QString& text : texts) {
        for (const QRegularExpression& form : secretForms()) {
            for (const QRegularExpressionMatch& match : form.globalMatch(text)) {
                if (match.capturedLength(match.lastCapturedIndex()) >= shortestToSeek)
                    m_secrets << match.captured(match.lastCapturedIndex());
            }
        }
    }
    m_secrets.removeDuplicates();
    std::ranges::sort(m_secrets, std::greater(), [](const QString& secret) { return secret.size(); });
}

QString SecretMask::apply(QString text) const
{
    for (const QRegularExpression& form : secretForms()) {
        QString masked;
        qsizetype done = 0;
        for (const QRegularExpressionMatch& match : form.globalMatch(std::as_const(text))) {
            masked.append(QStringView(text).sliced(done, match.capturedStart(match.lastCapturedIndex()) - done))
                .append(placeholder);
            done = match.capturedEnd(match.lastCapturedIndex());
        }
        text = masked + text.mid(done);
    }
    for (const QString& secret : m_secrets)
        text.replace(secret, placeholder.toString());
    return text;
}

} // namespace bw
