#include "remote/Discover.h"

#include "scheduler/Discovery.h"

namespace bw {

Result<Cluster> discover(Session& session, const CancelToken& cancel)
{
    const SessionInfo& info = session.info();
    const auto loginAt = [](const ssh::Hop& hop, const PublishedKey& key) {
        return Login{.host = hop.host, .port = hop.port, .keys = {key}};
    };
    return session.connection()
        .run({.script = discoveryScript(), .patience = std::chrono::minutes(3)}, cancel)
        .and_then([](const ssh::Reply& reply) { return parseDiscovery(reply.out); })
        .map([&](Cluster cluster) {
            cluster.logins = {loginAt(info.endpoint.target, info.hostKey)};
            if (info.endpoint.jump)
                cluster.jump = loginAt(*info.endpoint.jump, info.jumpKey);
            return cluster;
        });
}

} // namespace bw
