#pragma once

#include <QString>

#include <algorithm>
#include <compare>
#include <optional>

namespace bw {

/// An amount of memory in whole megabytes. As in Slurm, 1 GB is 1024 MB.
class Memory
{
public:
    constexpr Memory() = default;
    static constexpr Memory fromMegabytes(qint64 megabytes) { return Memory(megabytes); }
    static constexpr Memory fromGigabytes(qint64 gigabytes) { return Memory(gigabytes * 1024); }
    static constexpr Memory unlimited() { return Memory(qint64(1) << 50); }

    /// What people type: "1.5 GB", "1,5G", "16GiB", "370,000 MB". Fractions round up, so never to zero.
    /// A number without a unit counts in `bareUnit`, and is refused when there is none.
    static std::optional<Memory> fromTyped(const QString& text, std::optional<Memory> bareUnit = {});
    /// Slurm's forms: a whole number with an optional K, M, G or T, and an optional B after that.
    static std::optional<Memory> fromSlurm(const QString& text);

    constexpr qint64 megabytes() const { return m_megabytes; }

    /// "32 GB", "1.5 GB" or "4500 MB": always exact, and fromTyped reads it back.
    QString words() const;
    /// "188 GB": rounded down, for hardware.
    QString roughly() const;
    /// "32G" or "1536M"
    QString slurm() const;

    constexpr Memory operator*(qint64 factor) const
    {
        const qint64 most = unlimited().m_megabytes;
        return Memory(factor > 0 && m_megabytes > most / factor ? most : m_megabytes * factor);
    }
    constexpr Memory operator+(Memory other) const
    {
        return std::min(Memory(m_megabytes + other.m_megabytes), unlimited());
    }
    constexpr auto operator<=>(const Memory&) const = default;

private:
    constexpr explicit Memory(qint64 megabytes) : m_megabytes(megabytes) {}
    qint64 m_megabytes = 0;
};

} // namespace bw
