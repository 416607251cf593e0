#include "practice/Platform.h"

#include <QProcess>

#ifdef Q_OS_LINUX
#include <pwd.h>
#include <sys/prctl.h>
#include <unistd.h>
#endif

namespace bw::practice {

#ifdef Q_OS_LINUX

bool isSupportedPlatform()
{
    return true;
}

QString userName()
{
    passwd entry{};
    passwd* found = nullptr;
    QByteArray buffer(16384, '\0');
    getpwuid_r(geteuid(), &entry, buffer.data(), size_t(buffer.size()), &found);
    return found ? QString::fromLocal8Bit(found->pw_name) : QString();
}

void makeSupervisor(QProcess& process)
{
    process.setChildProcessModifier([] {
        setsid();
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    });
}

#else

bool isSupportedPlatform()
{
    return false;
}

QString userName()
{
    return {};
}

void makeSupervisor(QProcess& /*process*/) {}

#endif

} // namespace bw::practice
