#include "ssh/Endpoint.h"

#include "Tr.h"
#include "Words.h"

#include <QRegularExpression>

namespace bw::ssh {

Result<Hop> parseJump(const QString& text)
{
    if (text.contains(','))
        return badInput(Tr::tr("“%1” names several jump hosts, and only one can be used.", excerpt(text)));
    static const QRegularExpression form(R"(\A(?:ssh://)?(?:(\S+)@)?(?:\[([^\]]+)\]|([^:@]+))(?::(\d{1,5}))?\z)");
    const auto match = form.match(text.trimmed());
    Hop hop;
    hop.user = match.captured(1);
    hop.host = match.captured(2) + match.captured(3);
    if (match.hasCaptured(4))
        hop.port = match.captured(4).toInt();
    if (!isHostName(hop.host) || hop.port < 1 || hop.port > 65535)
        return badInput(Tr::tr("“%1” is not a jump host. Write it as host, user@host or user@host:port, with a port "
                               "between 1 and 65535.",
                               excerpt(text)));
    return hop;
}

QString addressText(const Hop& hop)
{
    if (hop.port == 22)
        return hop.host;
    return fill(hop.host.contains(':') ? "[%1]:%2" : "%1:%2", hop.host, hop.port);
}

} // namespace bw::ssh
