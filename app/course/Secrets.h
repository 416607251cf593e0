#pragma once

#include <QStringList>

namespace bw {

/// Hides what looks like a password, token or private key. A secret that is recognised in any of the texts is
/// hidden in all of them, so one that a script sets stays hidden where its log prints it bare.
class SecretMask
{
public:
    static constexpr QStringView placeholder = u"[hidden]";

    explicit SecretMask(const QStringList& texts);
    QString apply(QString text) const;

private:
    /// The longest first, so that one which holds another goes whole.
    QStringList m_secrets;
};

} // namespace bw
