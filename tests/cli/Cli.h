#pragma once

#include "support/Sshd.h"

#include <QJsonObject>

namespace bw::test {

struct CliResult {
    /// -1 when it was killed.
    int exit = 0;
    QByteArray out;
    QString err;

    QString id() const { return QString::fromUtf8(out).trimmed(); }
    QList<QJsonObject> objects() const;
    /// The last object with this value, or an empty one.
    QJsonObject objectWith(const QString& key, const QString& value) const;
};

QString cliProgram();

/// batchwright-cli with no terminal.
class CliProcess : public QProcess
{
public:
    explicit CliProcess(const QStringList& arguments);
    /// Waits for its end. A hang ends the test program.
    CliResult result();
};

CliResult runCli(const QStringList& arguments);
/// The options that lead to this server.
QStringList optionsFor(const ssh::Hop& hop);
/// Saves a bash script with these lines under the test's home folder.
QString writeScript(const QString& name, const QStringList& lines);

} // namespace bw::test

#define VERIFY_EXIT(result, code)                                                                                      \
    do {                                                                                                               \
        const bw::test::CliResult& ran = (result);                                                                     \
        QVERIFY2(ran.exit == (code), qUtf8Printable(bw::fill("exit %1\n%2%3", ran.exit, ran.id(), ran.err)));          \
    } while (false)
