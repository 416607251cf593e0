#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace bw {

struct PublishedKey {
    /// "ED25519", "ECDSA" or "RSA"; empty when only the fingerprint is known.
    QString type;
    QString sha256;
    /// Shown because sites print it. Trust never rests on it.
    QString md5;

    bool operator==(const PublishedKey&) const = default;
};

struct Login {
    enum class Use : quint8 { Any, Cpu, Gpu };

    QString host;
    int port = 22;
    Use use = Use::Any;
    QList<PublishedKey> keys;

    bool operator==(const Login&) const = default;
};

/// The "SHA256:..." fingerprint in pasted text, such as a line of ssh-keygen's, without padding.
std::optional<QString> findFingerprint(const QString& text);
bool isHostName(const QString& text);

} // namespace bw
