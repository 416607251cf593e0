#pragma once

#include "cluster/Cluster.h"

namespace bw::ssh {

/// One SSH server, and how to recognise it.
struct Hop {
    QString host;
    int port = 22;
    QString user;
    /// A private key to try before the agent and the default keys.
    QString identityFile;
    /// When there are any, the server must hold one of them, or one that the user added in TrustStore.
    QList<PublishedKey> published;
    /// Who stands behind `published`. Voucher::User stands for --fingerprint, beside which no other key counts.
    Voucher voucher = Voucher::File;
    /// Shown when the key does not match, and when the host cannot be reached.
    QString contact;
    QString networkHint;
};

struct Endpoint {
    Hop target;
    std::optional<Hop> jump;
};

} // namespace bw::ssh
