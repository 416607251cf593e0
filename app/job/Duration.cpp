#include "job/Duration.h"

#include "Tr.h"

#include <QRegularExpression>

#include <array>
#include <cmath>

namespace bw {
namespace {

constexpr qint64 secondsPerDay = 86400;

struct ClockParts {
    qint64 days, hours, minutes, seconds;
};

ClockParts clockParts(qint64 seconds)
{
    return {seconds / secondsPerDay, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60};
}

std::optional<qint64> secondsPerUnit(const QString& unit)
{
    static const std::array<std::pair<QStringList, qint64>, 5> units{{
        {{"w", "week", "weeks"}, 7 * secondsPerDay},
        {{"d", "day", "days"}, secondsPerDay},
        {{"h", "hr", "hrs", "hour", "hours"}, 3600},
        {{"m", "min", "mins", "minute", "minutes"}, 60},
        {{"s", "sec", "secs", "second", "seconds"}, 1},
    }};
    for (const auto& [names, seconds] : units) {
        if (names.contains(unit))
            return seconds;
    }
    return {};
}

} // namespace

std::optional<Duration> Duration::fromSlurm(QStringView text)
{
    if (text == u"-1" || text.compare(u"unlimited", Qt::CaseInsensitive) == 0 ||
        text.compare(u"infinite", Qt::CaseInsensitive) == 0)
        return unlimited();
    static const QRegularExpression form(R"(\A(?:([0-9]{1,6})-)?([0-9]{1,9})(?::([0-9]{1,9}))?(?::([0-9]{1,9}))?\z)");
    const auto match = form.match(text.toString());
    if (!match.hasMatch())
        return {};
    const auto number = [&](int group) { return match.capturedView(group).toLongLong(); };
    if (match.hasCaptured(1) || match.hasCaptured(4))
        return fromSeconds(number(1) * secondsPerDay + number(2) * 3600 + number(3) * 60 + number(4));
    return fromSeconds(number(2) * 60 + number(3));
}

std::optional<Duration> Duration::fromTyped(const QString& text)
{
    const QString typed = text.simplified().toLower();
    if (typed.count(':') == 1 && !typed.contains('-'))
        return fromSlurm(QString(typed + ":00"));
    if (const auto clock = fromSlurm(typed))
        return clock;

    static const QRegularExpression term(R"(\G\s*([0-9]{1,6}(?:[.,][0-9]{1,2})?)(?![0-9])\s*([a-z]*)(?:,? and |, )?)");
    double total = 0;
    qsizetype end = 0;
    qint64 unit = 0;
    for (const auto& match : term.globalMatch(typed)) {
        // A number without a unit counts in the next smaller one: "2h30".
        const qint64 smaller = unit == secondsPerDay ? 3600 : unit / 60;
        const auto named = match.capturedLength(2) > 0 ? secondsPerUnit(match.captured(2)) : smaller;
        if (!named || *named == 0 || (match.capturedLength(2) == 0 && match.capturedEnd() < typed.size()))
            return {};
        unit = *named;
        total += match.captured(1).replace(',', '.').toDouble() * double(unit);
        end = match.capturedEnd();
    }
    if (end == 0 || end != typed.size())
        return {};
    return fromSeconds(std::llround(total));
}

QString Duration::words() const
{
    if (isUnlimited())
        return Tr::tr("unlimited time");
    const auto [days, hours, minutes, seconds] = clockParts(m_seconds);
    QStringList parts;
    if (days > 0)
        parts << (days == 1 ? Tr::tr("1 day") : Tr::tr("%1 days", days));
    if (hours > 0)
        parts << (hours == 1 ? Tr::tr("1 hour") : Tr::tr("%1 hours", hours));
    if (minutes > 0)
        parts << (minutes == 1 ? Tr::tr("1 minute") : Tr::tr("%1 minutes", minutes));
    if (seconds > 0 || parts.isEmpty())
        parts << (seconds == 1 ? Tr::tr("1 second") : Tr::tr("%1 seconds", seconds));
    return parts.join(' ');
}

QString Duration::brief() const
{
    if (isUnlimited())
        return "unlimited";
    const auto [days, hours, minutes, seconds] = clockParts(m_seconds);
    QStringList parts;
    for (const auto& [amount, unit] : {std::pair{days, "d"}, {hours, "h"}, {minutes, "min"}, {seconds, "s"}}) {
        if (amount > 0)
            parts << QString::number(amount) + ' ' + unit;
    }
    return parts.isEmpty() ? "0 s" : parts.join(' ');
}

QString Duration::slurm() const
{
    if (isUnlimited())
        return "UNLIMITED";
    const auto [days, hours, minutes, seconds] = clockParts(m_seconds);
    const QString clock = QString::asprintf("%02lld:%02lld:%02lld", hours, minutes, seconds);
    return days > 0 ? QString::number(days) + '-' + clock : clock;
}

} // namespace bw
