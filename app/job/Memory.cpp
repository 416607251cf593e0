#include "job/Memory.h"

#include <QRegularExpression>

#include <cmath>

namespace bw {
namespace {

std::optional<Memory> scaled(double amount, double megabytesPerUnit)
{
    const double megabytes = std::ceil(amount * megabytesPerUnit);
    if (megabytes >= double(Memory::unlimited().megabytes()))
        return {};
    return Memory::fromMegabytes(qint64(megabytes));
}

double megabytesIn(QChar unit)
{
    return std::pow(1024.0, double(QStringView(u"kmgt").indexOf(unit.toLower()) - 1));
}

} // namespace

std::optional<Memory> Memory::fromTyped(const QString& text, std::optional<Memory> bareUnit)
{
    // A separator before exactly three digits groups thousands when it is a comma, a space or an apostrophe.
    static const QRegularExpression form(
        R"(\A(?:([1-9][0-9]{0,2}(?:[, '][0-9]{3})+)|([0-9]{1,15}(?:[.,][0-9]{1,6})?|\.[0-9]{1,6})) ?(?:([kmgt])(?:i?b|i|o)?)?\z)",
        QRegularExpression::CaseInsensitiveOption);
    const auto match = form.match(text.simplified());
    if (!match.hasMatch())
        return {};
    const double amount = match.hasCaptured(1) ? match.captured(1).remove(',').remove(' ').remove('\'').toDouble()
                                               : match.captured(2).replace(',', '.').toDouble();
    if (match.hasCaptured(3))
        return scaled(amount, megabytesIn(match.capturedView(3).front()));
    if (amount == 0)
        return Memory();
    return bareUnit ? scaled(amount, double(bareUnit->megabytes())) : std::nullopt;
}

std::optional<Memory> Memory::fromSlurm(const QString& text)
{
    static const QRegularExpression form(R"(\A\+?([0-9]{1,15})(?:([kmgt])b?)?\z)",
                                         QRegularExpression::CaseInsensitiveOption);
    const auto match = form.match(text);
    if (!match.hasMatch())
        return {};
    return scaled(match.capturedView(1).toDouble(),
                  match.hasCaptured(2) ? megabytesIn(match.capturedView(2).front()) : 1);
}

QString Memory::words() const
{
    if (m_megabytes > 0 && m_megabytes % (1024LL * 1024) == 0)
        return QString::number(m_megabytes / 1024 / 1024) + " TB";
    if (m_megabytes >= 1024 && m_megabytes % 512 == 0)
        return QString::number(double(m_megabytes) / 1024, 'g', 15) + " GB";
    return QString::number(m_megabytes) + " MB";
}

QString Memory::roughly() const
{
    if (m_megabytes < 1024)
        return words();
    const double gigabytes = double(m_megabytes) / 1024;
    return QString::number(gigabytes < 10 ? std::floor(gigabytes * 10) / 10 : std::floor(gigabytes), 'g', 15) + " GB";
}

QString Memory::slurm() const
{
    if (m_megabytes == 0)
        return "0";
    return m_megabytes % 1024 == 0 ? QString::number(m_megabytes / 1024) + 'G' : QString::number(m_megabytes) + 'M';
}

} // namespace bw
