#include "cluster/Definition.h"
#include "Tr.h"
#include "support/TestMain.h"

#include <QRegularExpression>

using namespace bw;

namespace {

constexpr auto smallest = R"(format = 1
id = "tiny"
name = "Tiny"

[[login]]
host = "127.0.0.1"

[[nodes]]
id = "n"
count = 2
cpus = 8
memory = "16 GB"

[[partition]]
name = "main"
)";

QString changed(const QString& from, const QString& to)
{
    return QString(smallest).replace(from, to);
}

QString manual()
{
    return readTextFile(TEST_DATA "/../../docs/clusters.md", mebibyte).value_or(QString());
}

} // namespace

class DefinitionTest : public QObject
{
    Q_OBJECT

private slots:
    void shippedOnesSurviveWriting_data()
    {
        QTest::addColumn<QString>("id");
        for (const char* id : {"izar", "kuma", "ibex", "engr", "mfcf", "elsa"})
            QTest::newRow(id) << id;
    }

    void shippedOnesSurviveWriting()
    {
        QFETCH(QString, id);
        const auto cluster = loadDefinition(":/clusterdefs/" + id + ".toml");
        VERIFY_OK(cluster);
        QCOMPARE(cluster->id, id);
        QVERIFY(!cluster->sources.isEmpty());
        const auto again = parseDefinition(definitionText(*cluster), id);
        VERIFY_OK(again);
        QVERIFY(*again == *cluster);
    }

    void izarIsWhole()
    {
        const Cluster izar = loadDefinition(":/clusterdefs/izar.toml").value();
        QCOMPARE(izar.logins.first().keys.size(), 3);
        QCOMPARE(namesOf(izar.qos), QStringList({"gpu", "long", "debug", "build"}));
        QCOMPARE(namesOf(izar.partitions), QStringList({"gpu", "gpu-xl", "test"}));
        QCOMPARE(izar.nodeCount(), 73);
        QCOMPARE(izar.gpuCount(), 150);
        QCOMPARE(izar.nodes.first().memory.high().megabytes(), 192556);
    }

    void aLimitSaysHowSureItIs()
    {
        const auto limit = [](const QString& value) {
            return parseDefinition(smallest + ("max_nodes = " + value), "f").value().partitions.first().maxNodes;
        };
        QVERIFY(limit("4") == 4);
        QVERIFY(limit(R"("unlimited")").isUnlimited());
        QVERIFY(limit(R"("unknown")").isUnknown());
        QVERIFY(limit("[4, 8]") == Limit<int>(4, 8));
        QVERIFY(limit(R"([4, "unlimited"])") == Limit<int>(4, Limit<int>::endless()));
    }

    void valuesMayBeCopiedFromSlurmsOwnFiles_data()
    {
        QTest::addColumn<QString>("copied");
        QTest::addColumn<QString>("clean");
        QTest::newRow("commas") << R"(allow_accounts = "a,b")" << R"(allow_accounts = ["a", "b"])";
        QTest::newRow("ALL") << R"(allow_accounts = "ALL")" << "";
        QTest::newRow("UNLIMITED") << R"(max_time = "UNLIMITED")" << "";
        QTest::newRow("no memory ceiling") << R"(max_memory_per_cpu = "0 MB")" << "";
        const QString qos = "\n[[qos]]\nname = \"normal\"";
        QTest::newRow("case of a QOS") << R"(allow_qos = ["Normal"])" + qos << R"(allow_qos = ["normal"])" + qos;
        const QString source = "[[source]]\ncovers = \"all\"\nfrom = \"staff\"\ndate = ";
        QTest::newRow("bare date") << source + "2026-12-01" << source + R"("2026-12-01")";
    }

    void valuesMayBeCopiedFromSlurmsOwnFiles()
    {
        QFETCH(QString, copied);
        QFETCH(QString, clean);
        const auto cluster = parseDefinition(smallest + copied, "f");
        VERIFY_OK(cluster);
        QVERIFY(*cluster == parseDefinition(smallest + clean, "f").value());
    }

    void awkwardValuesSurviveWriting()
    {
        Cluster cluster = parseDefinition(smallest, "f").value();
        cluster.about = "a \"quoted\" \\ back\tslash,\r\n\"\"\" and é%1\x01\"";
        cluster.setUp = "\nmodule load slurm \\\n";
        cluster.software["python"] = QStringList{"a b.c"};
        cluster.partitions.first().nodes.clear();
        cluster.partitions.first().maxTime = Duration::fromSeconds(90061);
        cluster.qos << Qos{.name = "none", .limits = {.time = Duration(), .perJob = {.memory = Memory(), .gpus = 0}}};
        cluster.qos.first().limits.perUser.gpusOfType["1g.5gb"] = 2;
        cluster.reservations << Reservation{"r", {"n1", "n2"}, QDateTime::fromSecsSinceEpoch(1800000000)};
        const auto again = parseDefinition(definitionText(cluster), "f");
        VERIFY_OK(again);
        QCOMPARE(definitionText(*again), definitionText(cluster));
        QVERIFY(*again == cluster);
    }

    void faultsNameFileLineAndCause_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("line");
        QTest::addColumn<QString>("cause");
        const QString whole = smallest;
        QTest::newRow("misspelt key") << changed("memory =", "memroy =") << 12 << "Did you mean “memory”?";
        QTest::newRow("stray key") << whole + "colour = 1" << 16 << "“colour” is not a key";
        QTest::newRow("missing key") << changed("cpus = 8\n", "") << 8 << "“cpus” is missing";
        QTest::newRow("no unit") << changed("\"16 GB\"", "16") << 12 << "with its unit";
        QTest::newRow("negative") << changed("cpus = 8", "cpus = -8") << 11 << "whole number";
        QTest::newRow("ambiguous time") << whole + "max_time = \"2:00\"" << 16 << "a time such as";
        QTest::newRow("backward doubt") << whole + "max_nodes = [8, 4]" << 16 << "[low, high]";
        QTest::newRow("unknown group") << whole + "nodes = [\"m\"]" << 16 << "no [[nodes]] has the id “m”";
        QTest::newRow("unknown QOS") << whole + "qos = \"q\"" << 16 << "no [[qos]]";
        QTest::newRow("unknown default") << whole + "[defaults]\npartition = \"p\"" << 17 << "no [[partition]]";
        QTest::newRow("twice") << whole + "[[partition]]\nname = \"main\"" << 17 << "defined twice";
        QTest::newRow("newer format") << changed("format = 1", "format = 2") << 1 << "Update Batchwright";
        QTest::newRow("curly quotes") << changed("\"Tiny\"", "“Tiny”") << 3 << "curly quotes";
        QTest::newRow("id as a path") << changed("\"tiny\"", "\"../tiny\"") << 2 << "lower-case letters";
        QTest::newRow("host as an option") << changed("127.0.0.1", "-oProxy") << 6 << "not a host name";
        QTest::newRow("short fingerprint")
            << changed("1\"\n", "1\"\nkeys = [{ sha256 = \"SHA256:abc\" }]\n") << 7 << "43 characters";
        QTest::newRow("no partition") << whole.left(whole.indexOf("[[partition]]")) << 1
                                      << "at least one [[partition]]";
        QTest::newRow("misspelt software") << whole + "[software]\npyhton = [\"p\"]" << 17 << "Did you mean “python”?";
        QTest::newRow("number for a table") << whole + "[[qos]]\nname = \"q\"\nper_job = 4" << 18 << "such as { nodes";
        QTest::newRow("backslash") << whole + R"(about = "C:\Users")" << 16 << "written twice";
        QTest::newRow("a course") << "format = 1\ntitle = \"T\"\ncluster = \"izar\"" << 2 << "a course file";
        QTest::newRow("empty") << "" << 1 << "“format” is missing";
        QTest::newRow("deep key") << whole + QString("a.").repeated(100000) + "a = 1" << 16 << "64 levels";
        QTest::newRow("huge host list") << changed("count = 2", "names = \"n[1-999999999]\"") << 10 << "65536";

        QString partitions = whole;
        QString reservations = whole;
        for (int i = 0; i < 50000; ++i) {
            partitions += fill("[[partition]]\nname = \"p%1\"\n", i);
            reservations += "[[reservation]]\nname = \"r\"\nnodes = \"n[1-60000]\"\n";
        }
        QTest::newRow("endless partitions") << partitions << 4015 << "at most 2000";
        QTest::newRow("endless reservations") << reservations << 66 << "at most 1000000";
    }

    void faultsNameFileLineAndCause()
    {
        QFETCH(QString, text);
        QFETCH(int, line);
        QFETCH(QString, cause);
        const auto cluster = parseDefinition(text, "site.toml");
        QVERIFY(!cluster);
        VERIFY_CONTAINS(cluster.error().message, fill("site.toml:%1: ", line));
        VERIFY_CONTAINS(cluster.error().message, cause);
    }

    void filesFromOtherSystemsLoad_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const QString text = changed("Tiny", "Tïny");
        const auto withMark = [&](QStringConverter::Encoding encoding) {
            return QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text));
        };
        QTest::newRow("CRLF") << text.toUtf8().replace("\n", "\r\n");
        QTest::newRow("UTF-8 with a mark") << withMark(QStringConverter::Utf8);
        QTest::newRow("UTF-16LE") << withMark(QStringConverter::Utf16LE);
        QTest::newRow("UTF-16BE") << withMark(QStringConverter::Utf16BE);
    }

    void filesFromOtherSystemsLoad()
    {
        QFETCH(QByteArray, bytes);
        const auto cluster = load(bytes);
        VERIFY_OK(cluster);
        QCOMPARE(cluster->name, "Tïny");
    }

    void filesThatAreNotDefinitionsAreRefused()
    {
        const auto refusal = [this](const QByteArray& bytes) {
            const auto cluster = load(bytes);
            return cluster ? QString() : cluster.error().message;
        };
        VERIFY_CONTAINS(refusal(changed("Tiny", "Tïny").toLatin1()), ":3: this is not UTF-8");
        VERIFY_CONTAINS(refusal(QByteArray(100, '\0')), "binary");
        const QByteArray largest = QByteArray(smallest).leftJustified(definitionSizeLimit, '#');
        QCOMPARE(refusal(largest), "");
        VERIFY_CONTAINS(refusal(largest + '#'), "4 MiB");
    }

    void theManualsExamplesLoad()
    {
        const QRegularExpression example("```toml\n(format = 1\n.*?)```",
                                         QRegularExpression::DotMatchesEverythingOption);
        int count = 0;
        for (const auto& match : example.globalMatch(manual())) {
            VERIFY_OK(parseDefinition(match.captured(1), "clusters.md"));
            ++count;
        }
        QCOMPARE(count, 2);
    }

    void theManualHasEveryKey()
    {
        const QString format = readTextFile(TEST_DATA "/../../app/cluster/Definition.cpp", mebibyte).value();
        const QString text = manual();
        const QRegularExpression key(
            R"re((?:\.(?:value|required|choice|\w*[tT]ables?)\(|describe\w+\((?:io, |row, )?)"(\w+)")re");
        QStringList undocumented;
        for (const auto& match : key.globalMatch(format)) {
            if (!text.contains(QRegularExpression(R"(`\[*)" + match.captured(1) + R"(\]*`)")))
                undocumented << match.captured(1);
        }
        QVERIFY(format.count(key) > 100);
        QCOMPARE(undocumented.join(' '), "");
    }

private:
    Result<Cluster> load(const QByteArray& bytes) const
    {
        const QString path = m_folder.filePath("site.toml");
        return saveFile(path, bytes).and_then([&] { return loadDefinition(path); });
    }

    QTemporaryDir m_folder;
};

BW_TEST_MAIN(DefinitionTest, QCoreApplication)
#include "DefinitionTest.moc"
