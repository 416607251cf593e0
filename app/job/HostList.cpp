#include "job/HostList.h"

#include "Tr.h"
#include "Words.h"

#include <QRegularExpression>

namespace bw {
namespace {

constexpr int longestHostName = 255;

tl::unexpected<Error> tooManyHosts()
{
    return badInput(Tr::tr("A list of nodes may hold at most %1 names.", hostListLimit));
}

tl::unexpected<Error> notAHostList(const QString& list)
{
    return badInput(Tr::tr("“%1” is not a list of nodes. Write it like node[01-04],node09.", excerpt(list)));
}

/// "01-03,7" as its numbers, with their leading zeros.
Result<QStringList> expandNumbers(QStringView ranges, const QString& list)
{
    static const QRegularExpression form(R"(\A([0-9]{1,9})(?:-([0-9]{1,9}))?\z)");
    QStringList numbers;
    for (const QStringView range : ranges.split(',')) {
        const auto match = form.match(range.toString());
        const int first = match.capturedView(1).toInt();
        const int last = match.hasCaptured(2) ? match.capturedView(2).toInt() : first;
        if (!match.hasMatch() || last < first)
            return notAHostList(list);
        if (numbers.size() + last - first >= hostListLimit)
            return tooManyHosts();
        for (int number = first; number <= last; ++number)
            numbers << QString::number(number).rightJustified(match.capturedLength(1), '0');
    }
    return numbers;
}

struct NumberedName {
    QStringView stem;
    QStringView digits;
};

NumberedName splitNumber(const QString& name)
{
    qsizetype start = name.size();
    while (start > 0 && name.size() - start < 9 && name[start - 1] >= '0' && name[start - 1] <= '9')
        --start;
    return {QStringView(name).first(start), QStringView(name).sliced(start)};
}

} // namespace

Result<QStringList> expandHostList(const QString& list)
{
    static const QRegularExpression piece(R"(\G(?:([^\[\],\s]+)|\[([^\[\]]*)\]|[,\s]+))");
    QStringList names;
    QStringList stems;
    qsizetype end = 0;
    for (const auto& match : piece.globalMatch(list)) {
        end = match.capturedEnd();
        if (!match.hasCaptured(1) && !match.hasCaptured(2)) {
            names += std::exchange(stems, {});
            continue;
        }
        const auto endings =
            match.hasCaptured(1) ? QStringList{match.captured(1)} : expandNumbers(match.capturedView(2), list);
        if (!endings)
            return endings;
        if (stems.isEmpty())
            stems << QString();
        if (names.size() + stems.size() * endings->size() > hostListLimit)
            return tooManyHosts();
        if (stems.last().size() + endings->last().size() > longestHostName)
            return notAHostList(list);
        QStringList longer;
        for (const QString& stem : std::as_const(stems)) {
            for (const QString& ending : *endings)
                longer << stem + ending;
        }
        stems = longer;
    }
    if (end != list.size())
        return notAHostList(list);
    return names + stems;
}

QString compressHostList(const QStringList& names)
{
    QStringList items;
    for (qsizetype first = 0; first < names.size();) {
        const NumberedName head = splitNumber(names[first]);
        QStringList ranges;
        qsizetype next = first;
        while (next < names.size()) {
            const NumberedName start = splitNumber(names[next]);
            if (start.digits.isEmpty() || start.stem != head.stem)
                break;
            int number = start.digits.toInt();
            const auto padded = [&](int value) {
                return QString::number(value).rightJustified(start.digits.size(), '0');
            };
            for (++next; next < names.size() && names[next] == head.stem.toString() + padded(number + 1); ++next)
                ++number;
            ranges << (number == start.digits.toInt() ? padded(number)
                                                      : start.digits.toString() + '-' + padded(number));
        }
        items << (next - first > 1 ? head.stem.toString() + '[' + ranges.join(',') + ']' : names[first]);
        first = std::max(next, first + 1);
    }
    return items.join(',');
}

} // namespace bw
