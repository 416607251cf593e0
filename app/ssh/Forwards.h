#pragma once

#include "ssh/Tunnel.h"

#include <list>
#include <map>

namespace bw::ssh {

/// A session's loopback listeners, and a tunnel for each of their clients.
class Forwards
{
public:
    explicit Forwards(ssh_session_struct* session) : m_session(session) {}

    Result<int> open(const QString& host, int port);
    void close(int localPort);
    void closeAll();
    std::optional<Error> takeError() { return std::exchange(m_error, std::nullopt); }

    bool pump();
    void addWatches(std::vector<Watch>& watches) const;

private:
    struct Listener {
        Socket socket;
        QString host;
        int port = 0;
    };
    struct Client {
        int localPort = 0;
        Tunnel tunnel;
    };

    ssh_session_struct* m_session;
    std::map<int, Listener> m_listeners;
    std::list<Client> m_clients;
    std::optional<Error> m_error;
};

} // namespace bw::ssh
