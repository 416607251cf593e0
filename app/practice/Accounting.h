#pragma once

#include "cluster/Cluster.h"

/// Arguments for Slurm's administration commands, one command an entry, with no space inside an argument.
/// Every cluster here comes from practiceCopy().
namespace bw::practice {

/// For sacctmgr, before the controller starts: every QOS and account, and the user's associations.
QStringList accountCommands(const Cluster& cluster, const QString& user);
/// For sacctmgr, once the controller runs.
QStringList limitCommands(const Cluster& cluster, const QString& user);
/// For scontrol.
QStringList reservationCommands(const Cluster& cluster, const QString& user);

} // namespace bw::practice
