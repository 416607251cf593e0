// Stands in for the app in a test that kills it: runs a practice cluster and prints the path of its slurm.conf.

#include "cluster/Definition.h"
#include "practice/PracticeCluster.h"

#include <QCoreApplication>
#include <QTextStream>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    bw::PracticeCluster practice;
    const auto started = bw::loadDefinition(QCoreApplication::arguments().value(1)).and_then([&](const auto& cluster) {
        practice.start(cluster);
        return practice.waitUntilReady();
    });
    QTextStream(stdout) << (started ? practice.slurmConf() : started.error().fullText()) << Qt::endl;
    return started ? QCoreApplication::exec() : 1;
}
