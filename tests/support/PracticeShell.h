#pragma once

#include "practice/PracticeCluster.h"

#include <QProcess>

namespace bw::test {

struct ShellReply {
    int exitCode = -1;
    /// Standard output and standard error together.
    QString text;
};

/// Runs OpenSSH's `program` (ssh or scp) with the practice cluster's port and keys.
inline ShellReply runOpenSsh(const PracticeCluster& practice, const QString& program, const QStringList& arguments,
                             const QString& input = {})
{
    const ssh::Hop hop = practice.endpoint().target;
    QStringList options{"-F", "/dev/null", "-i", hop.identityFile};
    for (const QString& option : QStringList{"BatchMode=yes", "IdentitiesOnly=yes", "StrictHostKeyChecking=yes",
                                             "UserKnownHostsFile=" + practice.knownHostsPath(), "User=" + hop.user,
                                             "Port=" + QString::number(hop.port)})
        options << "-o" << option;
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(program, options + arguments);
    process.write(input.toUtf8());
    process.closeWriteChannel();
    constexpr int patience = 120000;
    return {process.waitForFinished(patience) ? process.exitCode() : -1, QString::fromUtf8(process.readAll())};
}

/// Runs a bash command on the practice cluster's login node.
inline ShellReply runOn(const PracticeCluster& practice, const QString& command, const QString& input = {})
{
    return runOpenSsh(practice, "ssh", {practice.endpoint().target.host, command}, input);
}

} // namespace bw::test
