#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace bw {

/// The indexes of a job array, as in "1-9:2,20%4".
struct ArraySpec {
    struct Range {
        qint64 first = 0;
        qint64 last = 0;
        qint64 step = 1;
        bool operator==(const Range&) const = default;
    };

    QList<Range> ranges;
    /// How many may run at once; 0 for no cap.
    int cap = 0;

    static std::optional<ArraySpec> parse(const QString& text);
    QString indexesText() const;
    QString text() const;
    qint64 count() const;
    qint64 lowest() const;
    qint64 highest() const;
    /// The same array without the indexes above `most`. It may have no ranges left.
    ArraySpec upTo(qint64 most) const;

    bool operator==(const ArraySpec&) const = default;
};

} // namespace bw
