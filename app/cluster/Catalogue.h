#pragma once

#include "Result.h"
#include "cluster/Cluster.h"

namespace bw {

/// The built-in definitions, and the user's own in their configuration folder. A user's copy of a built-in
/// cluster replaces everything but its hosts and keys.
class Catalogue
{
public:
    Catalogue();

    const QList<Cluster>& clusters() const { return m_clusters; }
    /// One entry for each definition that did not load.
    const QList<Error>& faults() const { return m_faults; }

    const Cluster* find(const QString& id) const;
    const Cluster* findBuiltIn(const QString& id) const;
    /// A known id, or else the path of a definition.
    Result<Cluster> resolve(const QString& idOrPath) const;
    static bool hasUserCopy(const QString& id);

    Result<> saveUserCopy(const Cluster& cluster);
    /// Reverts a built-in cluster, and forgets any other.
    Result<> removeUserCopy(const QString& id);

private:
    void loadUserCopies();

    QList<Cluster> m_builtIn;
    QList<Cluster> m_clusters;
    QList<Error> m_faults;
};

/// Whether both would connect to the same hosts and trust the same keys.
bool hasSameHosts(const Cluster& a, const Cluster& b);

} // namespace bw
