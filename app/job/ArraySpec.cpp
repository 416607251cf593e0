#include "job/ArraySpec.h"

#include <QRegularExpression>

namespace bw {

std::optional<ArraySpec> ArraySpec::parse(const QString& text)
{
    static const QRegularExpression whole(R"(\A\[?([^\[\]%]+)(?|\]?(?:%([0-9]{1,9}))?|%([0-9]{1,9})\])\z)");
    static const QRegularExpression range(R"(\A([0-9]{1,9})(?:-([0-9]{1,9})(?::([0-9]{1,9}))?)?\z)");
    const auto parts = whole.match(text);
    if (!parts.hasMatch())
        return {};
    ArraySpec spec;
    spec.cap = parts.capturedView(2).toInt();
    for (const QString& item : parts.captured(1).split(',')) {
        const auto match = range.match(item);
        const qint64 first = match.capturedView(1).toLongLong();
        const qint64 last = match.hasCaptured(2) ? match.capturedView(2).toLongLong() : first;
        const qint64 step = match.hasCaptured(3) ? match.capturedView(3).toLongLong() : 1;
        if (!match.hasMatch() || last < first || step < 1)
            return {};
        spec.ranges.append({first, last, step});
    }
    return spec;
}

QString ArraySpec::indexesText() const
{
    QStringList items;
    for (const Range& range : ranges) {
        QString item = QString::number(range.first);
        if (range.last != range.first || range.step != 1)
            item += '-' + QString::number(range.last);
        if (range.step != 1)
            item += ':' + QString::number(range.step);
        items << item;
    }
    return items.join(',');
}

QString ArraySpec::text() const
{
    return cap > 0 ? indexesText() + '%' + QString::number(cap) : indexesText();
}

qint64 ArraySpec::count() const
{
    qint64 total = 0;
    for (const Range& range : ranges)
        total += (range.last - range.first) / range.step + 1;
    return total;
}

qint64 ArraySpec::lowest() const
{
    return ranges.isEmpty() ? 0 : std::ranges::min(ranges, {}, &Range::first).first;
}

qint64 ArraySpec::highest() const
{
    qint64 most = 0;
    for (const Range& range : ranges)
        most = std::max(most, range.last - (range.last - range.first) % range.step);
    return most;
}

ArraySpec ArraySpec::upTo(qint64 most) const
{
    ArraySpec cut{{}, cap};
    for (const Range& range : ranges) {
        if (range.first <= most)
            cut.ranges.append({range.first, std::min(range.last, most), range.step});
    }
    return cut;
}

} // namespace bw
