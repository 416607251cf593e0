#include "cluster/Login.h"

#include <QRegularExpression>

namespace bw {

std::optional<QString> findFingerprint(const QString& text)
{
    static const QRegularExpression form(R"((?:(?i:SHA256):\s*|^\s*)([A-Za-z0-9+/]{43})=?(?![A-Za-z0-9+/]))");
    const auto match = form.match(text);
    return match.hasMatch() ? std::optional("SHA256:" + match.captured(1)) : std::nullopt;
}

bool isHostName(const QString& text)
{
    static const QRegularExpression form(R"(\A[A-Za-z0-9_:][A-Za-z0-9_.:-]{0,252}\z)");
    return form.match(text).hasMatch();
}

} // namespace bw
