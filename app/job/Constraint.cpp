#include "job/Constraint.h"

#include "Tr.h"
#include "Words.h"

#include <algorithm>

namespace bw {

class Constraint::Parser
{
public:
    Parser(const QString& text, Constraint& result) : m_text(text), m_result(result) {}

    bool parseAll() { return parseTerms(m_result.m_terms, 0) && m_position == m_text.size(); }
    bool nestedTooDeeply() const { return m_tooDeep; }

private:
    bool take(char c)
    {
        const bool found = m_position < m_text.size() && m_text[m_position] == c;
        m_position += found ? 1 : 0;
        return found;
    }

    QString takeName()
    {
        const qsizetype start = m_position;
        while (m_position < m_text.size() && !QStringView(u"&|,()[]*").contains(m_text[m_position]) &&
               !m_text[m_position].isSpace())
            ++m_position;
        return m_text.mid(start, m_position - start);
    }

    bool parseTerms(std::vector<Term>& terms, int depth)
    {
        m_tooDeep = depth > nestingLimit;
        for (bool alternative = false; !m_tooDeep;) {
            Term& term = terms.emplace_back();
            term.alternative = alternative;
            if (!parseTerm(term, depth))
                return false;
            alternative = take('|');
            if (!alternative && !take('&') && !take(','))
                return true;
        }
        return false;
    }

    bool parseTerm(Term& term, int depth)
    {
        if (take('(')) {
            term.kind = Term::Kind::Parentheses;
            if (!parseTerms(term.inner, depth + 1) || !take(')'))
                return false;
        } else if (take('[')) {
            if (!parseTerms(term.inner, depth + 1) || !take(']'))
                return false;
            const bool isChoice = term.inner.size() > 1 && std::all_of(term.inner.begin() + 1, term.inner.end(),
                                                                       std::mem_fn(&Term::alternative));
            term.kind = isChoice && m_result.m_choices == 1 ? Term::Kind::Brackets : Term::Kind::Parentheses;
            if (term.kind == Term::Kind::Brackets)
                m_result.m_choices = int(term.inner.size());
        } else {
            term.feature = takeName();
            if (term.feature.isEmpty())
                return false;
            m_result.m_features << term.feature;
        }
        if (!take('*'))
            return true;
        m_result.m_hasCounts = true;
        return takeName().toInt() > 0;
    }

    const QString& m_text;
    Constraint& m_result;
    qsizetype m_position = 0;
    bool m_tooDeep = false;
};

Result<Constraint> Constraint::parse(const QString& text)
{
    Constraint constraint;
    if (text.isEmpty())
        return constraint;
    if (text.size() > lengthLimit)
        return badInput(Tr::tr("A constraint may be at most %1 characters long.", lengthLimit));
    Parser parser(text, constraint);
    if (parser.parseAll())
        return constraint;
    if (parser.nestedTooDeeply())
        return badInput(Tr::tr("A constraint may be nested at most %1 levels deep.", nestingLimit));
    return badInput(
        Tr::tr("“%1” is not a constraint. Join feature names with & (and) or | (or), without spaces.", excerpt(text)));
}

QStringList Constraint::features() const
{
    QStringList names = m_features;
    names.removeDuplicates();
    return names;
}

int Constraint::choiceCount() const
{
    return m_choices;
}

bool Constraint::admits(int choice, const HasFeature& hasFeature) const
{
    // With counts, each named feature is wanted on some nodes only.
    return m_hasCounts || admits(m_terms, choice, hasFeature);
}

// Slurm gives & no precedence over |: it works from left to right.
bool Constraint::admits(const std::vector<Term>& terms, int choice, const HasFeature& hasFeature) const
{
    bool result = true;
    for (const Term& term : terms) {
        bool value = false;
        if (term.kind == Term::Kind::Feature) {
            value = hasFeature(term.feature);
        } else if (term.kind == Term::Kind::Parentheses) {
            value = admits(term.inner, choice, hasFeature);
        } else {
            const Term& side = term.inner.at(choice);
            value =
                side.kind == Term::Kind::Feature ? hasFeature(side.feature) : admits(side.inner, choice, hasFeature);
        }
        result = term.alternative ? result || value : result && value;
    }
    return result;
}

} // namespace bw
