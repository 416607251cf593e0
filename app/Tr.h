#pragma once

#include <QCoreApplication>
#include <QString>

#include <type_traits>

namespace bw {

template <typename T>
QString toText(const T& value)
{
    if constexpr (std::is_arithmetic_v<T>)
        return QString::number(value);
    else if constexpr (std::is_same_v<T, QStringView>)
        return value.toString();
    else if constexpr (std::is_convertible_v<T, QString>)
        return value;
    else
        return value.words();
}

/// Fills %1, %2... in one pass, so that a value which itself holds "%2" stays as it is.
template <typename... Values>
QString fill(const QString& pattern, const Values&... values)
{
    if constexpr (sizeof...(Values) == 0)
        return pattern;
    else
        return pattern.arg(toText(values)...);
}

/// The one translation context. Sentences are translated whole, then filled.
struct Tr {
    template <typename... Values>
    static QString tr(const char* sentence, const Values&... values)
    {
        return fill(QCoreApplication::translate("bw::Tr", sentence), values...);
    }
};

} // namespace bw
