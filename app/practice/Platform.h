#pragma once

#include <QString>

class QProcess;

namespace bw::practice {

/// Slurm's servers exist only for Linux.
bool isSupportedPlatform();
/// As the system's user database has it, which the environment need not.
QString userName();
/// Once started, the process is out of reach of the terminal's signals, and inherits its orphaned descendants.
void makeSupervisor(QProcess& process);

} // namespace bw::practice
