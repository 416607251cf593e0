#pragma once

#include <QString>

#include <compare>
#include <optional>

namespace bw {

class Duration
{
public:
    constexpr Duration() = default;
    static constexpr Duration fromSeconds(qint64 seconds) { return Duration(seconds); }
    static constexpr Duration fromMinutes(qint64 minutes) { return Duration(minutes * 60); }
    static constexpr Duration fromHours(qint64 hours) { return Duration(hours * 3600); }
    static constexpr Duration unlimited() { return Duration(qint64(1) << 50); }

    /// What people type: "90 min", "2h30", "1.5 days", "1-12:00", "2:00:00". A bare number is minutes, and
    /// "2:30" is hours and minutes, as on a clock.
    static std::optional<Duration> fromTyped(const QString& text);
    /// Slurm's forms, in which "2:30" is minutes and seconds.
    static std::optional<Duration> fromSlurm(QStringView text);

    constexpr qint64 seconds() const { return m_seconds; }
    /// Rounded up, as schedulers do.
    constexpr qint64 minutes() const { return (m_seconds + 59) / 60; }
    constexpr double hours() const { return double(m_seconds) / 3600; }
    constexpr bool isUnlimited() const { return *this == unlimited(); }

    /// "1 day 12 hours"
    QString words() const;
    /// "1d 12h", which fromTyped reads back.
    QString brief() const;
    /// "1-12:00:00"
    QString slurm() const;

    constexpr auto operator<=>(const Duration&) const = default;

private:
    constexpr explicit Duration(qint64 seconds) : m_seconds(seconds) {}
    qint64 m_seconds = 0;
};

} // namespace bw
