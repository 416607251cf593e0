#pragma once

#include "Result.h"

#include <QStringList>

#include <functional>
#include <vector>

namespace bw {

/// An expression over node features, such as "intel&(ib|opa)" or "[skylake|rome]".
class Constraint
{
public:
    static constexpr int nestingLimit = 16;
    static constexpr int lengthLimit = 4096;

    using HasFeature = std::function<bool(const QString&)>;

    /// An empty text gives a constraint that every node meets.
    static Result<Constraint> parse(const QString& text);

    QStringList features() const;
    /// True for "[a*2&b*1]", which asks for so many nodes of each kind.
    bool hasCounts() const { return m_hasCounts; }

    /// "[a|b]" wants all nodes from one side, so it has two choices. Other constraints have one.
    int choiceCount() const;
    bool admits(int choice, const HasFeature& hasFeature) const;

private:
    struct Term {
        enum class Kind : quint8 { Feature, Parentheses, Brackets };
        Kind kind = Kind::Feature;
        /// Joined to the terms before it by "|", not "&".
        bool alternative = false;
        QString feature;
        std::vector<Term> inner;
    };
    class Parser;

    bool admits(const std::vector<Term>& terms, int choice, const HasFeature& hasFeature) const;

    std::vector<Term> m_terms;
    QStringList m_features;
    int m_choices = 1;
    bool m_hasCounts = false;
};

} // namespace bw
