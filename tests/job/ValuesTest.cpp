#include "job/ArraySpec.h"
#include "job/Constraint.h"
#include "job/Duration.h"
#include "job/HostList.h"
#include "job/Memory.h"
#include "support/TestMain.h"

#include <QRandomGenerator>

using namespace bw;

class ValuesTest : public QObject
{
    Q_OBJECT

private slots:
    void readsTimeAsTyped()
    {
        const QList<std::pair<QString, qint64>> minutes{{"90", 90},
                                                        {"90 min", 90},
                                                        {" 2h30 ", 150},
                                                        {"2:30", 150},
                                                        {"1.5 days", 2160},
                                                        {"1,5 h", 90},
                                                        {"1-12", 2160},
                                                        {"1-12:00", 2160},
                                                        {"2:00:00", 120},
                                                        {"1d 12h", 2160},
                                                        {"1d12", 2160},
                                                        {"2 Hours and 5 minutes", 125},
                                                        {"1 week", 10080},
                                                        {"48:00", 2880},
                                                        {"30s", 1},
                                                        {"1 day, 2 hours", 1560},
                                                        {QStringLiteral("2\u00a0h"), 120}};
        for (const auto& [typed, expected] : minutes)
            QVERIFY2(Duration::fromTyped(typed).value_or(Duration()).minutes() == expected, qPrintable(typed));
        for (const char* typed : {"", "soon", "-5", "2 3", "1.5", "2 fortnights", "h", "1:2:3:4", "1e9 h", "2h junk"})
            QVERIFY2(!Duration::fromTyped(typed), typed);
        QVERIFY(Duration::fromTyped("Unlimited")->isUnlimited());
    }

    void readsMemoryAsTyped()
    {
        const QList<std::pair<QString, qint64>> megabytes{
            {"16G", 16384},  {"16 gb", 16384},       {"16GiB", 16384},   {"1.5 GB", 1536}, {"1,5G", 1536},
            {"1T", 1048576}, {"370,000 MB", 370000}, {"4 500 MB", 4500}, {"500K", 1},      {"0", 0},
            {".5G", 512},    {"8 Go", 8192},         {"0.0001 GB", 1}};
        for (const auto& [typed, expected] : megabytes)
            QVERIFY2(Memory::fromTyped(typed) == Memory::fromMegabytes(expected), qPrintable(typed));
        for (const char* typed : {"", "16", "lots", "-1G", "1.2.3G", "16 GBs", "999999999999999T"})
            QVERIFY2(!Memory::fromTyped(typed), typed);
        QVERIFY(Memory::fromTyped("16", Memory::fromGigabytes(1)) == Memory::fromGigabytes(16));
    }

    void readsBackWhatItWrites()
    {
        QRandomGenerator random(1);
        for (int i = 0; i < 2000; ++i) {
            const auto time = Duration::fromSeconds(random.bounded(1, 1 << random.bounded(2, 27)));
            QVERIFY2(Duration::fromSlurm(time.slurm()) == time, qPrintable(time.slurm()));
            QVERIFY2(Duration::fromTyped(time.brief()) == time, qPrintable(time.brief()));
            QVERIFY2(Duration::fromTyped(time.words()) == time, qPrintable(time.words()));
            const auto memory = Memory::fromMegabytes(qint64(random.bounded(1, 5000)) << random.bounded(21));
            QVERIFY2(Memory::fromSlurm(memory.slurm()) == memory, qPrintable(memory.slurm()));
            QVERIFY2(Memory::fromTyped(memory.words()) == memory, qPrintable(memory.words()));
        }
    }

    void readsArrays()
    {
        const auto array = ArraySpec::parse("1-10:4,20%2");
        QVERIFY(array);
        QCOMPARE(array->count(), 4);
        QCOMPARE(array->highest(), 20);
        QCOMPARE(array->upTo(8).highest(), 5);
        QCOMPARE(array->text(), "1-10:4,20%2");
        QCOMPARE(ArraySpec::parse("[1-4]%2")->text(), "1-4%2");
        for (const char* text : {"", "5-1", "1-4:0", "a", "1,,2", "1-", "1-9999999999"})
            QVERIFY2(!ArraySpec::parse(text), text);
    }

    void expandsHostLists()
    {
        const QStringList names{"i08", "i09", "i10", "i12", "login"};
        QCOMPARE(expandHostList("i[08-10,12],login").value(), names);
        QCOMPARE(compressHostList(names), "i[08-10,12],login");
        QCOMPARE(expandHostList("r[1-2]n[1-2]").value(), (QStringList{"r1n1", "r1n2", "r2n1", "r2n2"}));
        for (const char* list : {"i[1-", "i[3-1]", "i[[1]]", "i[]", "i]"})
            QVERIFY2(!expandHostList(list), list);
        for (const char* list : {"i[1-999999999]", "a[1-999]b[1-999]c[1-999]"})
            VERIFY_CONTAINS(expandHostList(list).error().message, "at most 65536");
    }

    void evaluatesConstraintsFromLeftToRight()
    {
        const auto admits = [](const QString& text, const QStringList& features, int choice = 0) {
            return Constraint::parse(text)->admits(choice,
                                                   [&](const QString& each) { return features.contains(each); });
        };
        QVERIFY(admits("", {}));
        QVERIFY(admits("a&(b|c)", {"a", "c"}));
        QVERIFY(!admits("a|b&c", {"a"}));
        QVERIFY(admits("[a]&[b]", {"a", "b"}));
        QCOMPARE(Constraint::parse("[a|b]")->choiceCount(), 2);
        QVERIFY(!admits("[a|b]", {"b"}, 0));
        QVERIFY(admits("[a|b]", {"b"}, 1));
        QVERIFY(Constraint::parse("[a*2&b*1]")->hasCounts());
    }

    void refusesConstraintsPastTheLimits()
    {
        for (const char* text : {"a&", "(a", "a b", "a*0", "|"})
            QVERIFY2(!Constraint::parse(text), text);
        VERIFY_OK(Constraint::parse(QString(16, '(') + 'a' + QString(16, ')')));
        VERIFY_CONTAINS(Constraint::parse(QString(17, '(') + 'a' + QString(17, ')')).error().message, "16 levels");
        VERIFY_CONTAINS(Constraint::parse(QString(5000, 'a')).error().message, "4096 characters");
    }
};

BW_TEST_MAIN(ValuesTest, QCoreApplication)
#include "ValuesTest.moc"
