#include "course/JobReport.h"
#include "support/TestMain.h"

#include <QGuiApplication>
#include <QTextDocument>

using namespace bw;

class JobReportTest : public QObject
{
    Q_OBJECT

private slots:
    void holdsEveryPart()
    {
        const QDateTime start(QDate(2027, 3, 1), QTime(10, 0));
        QString log;
        for (int line = 1; line <= 100; ++line)
            log += QString("step %1.\n").arg(line);
        const QString report = jobReport({"Campus",
                                          {.id = "42",
                                           .name = "train",
                                           .state = JobState::Failed,
                                           .started = start,
                                           .elapsed = Duration::fromMinutes(5),
                                           .exitCode = 3},
                                          Script::fromText("python train.py --max_tokens=512 --tokenizer bert\n"
                                                           "export HF_TOKEN=$(cat ~/.token)\n"),
                                          {"It failed."},
                                          {{"Memory", "1 GB of 4 GB"}},
                                          log});
        for (const char* part : {"# Job 42: train", "Campus", "**Exit code:** 3", "2027-03-01 10:05:00", "It failed.",
                                 "1 GB of 4 GB", "--max_tokens=512 --tokenizer bert", "$(cat ~/.token)", "step 100."})
            VERIFY_CONTAINS(report, part);
        QVERIFY(!report.contains("step 40."));
    }

    void keepsForeignTextAsText()
    {
        const QString markup = "![x](file:///x) <b>*y*</b> &amp; `z` | 1. www.example.org \\";
        const QString block = "````\n# heading\n" + markup;
        QTextDocument document;
        document.setMarkdown(
            jobReport({markup, {.id = "1", .name = markup}, Script::fromText(block), {markup}, {}, block}));
        QCOMPARE(document.toPlainText().count(markup), 5);
        QCOMPARE(document.toPlainText().count("# heading"), 2);
        QVERIFY(!document.toHtml().contains("<img") && !document.toHtml().contains("<a "));
    }

    void hidesSecrets_data()
    {
        QTest::addColumn<QString>("line");
        for (const char* line :
             {"export HF_TOKEN=%1", "WANDB_API_KEY='%1 and more'", "db_password: \"%1\"", "run --api-key %1",
              "os.environ[\"AWS_SECRET_ACCESS_KEY\"] = \"%1\"", "git clone https://me:%1@example.org/r.git",
              "curl -H 'Authorization: Bearer %1'", "curl -u me:%1 x", "http://127.0.0.1:8888/lab?token=%1",
              "wandb login %1", "sshpass -p %1 ssh x", "mysql -u me -p%1", "login('hf_%1%1')", "{\"apiKey\": \"%1\"}",
              "-----BEGIN OPENSSH PRIVATE KEY-----\n%1\n-----END OPENSSH PRIVATE KEY-----",
              "%1\n%1\n-----END RSA PRIVATE KEY-----"})
            QTest::newRow(QByteArray(line).simplified()) << QString(line).arg("s3cr3tV4lue99");
    }

    void hidesSecrets()
    {
        QFETCH(QString, line);
        const QString report = jobReport({"C", {.id = "1"}, Script::fromText(line), {line}, {}, line});
        QVERIFY2(!report.contains("s3cr3t"), qUtf8Printable(report));
        VERIFY_CONTAINS(report, "[hidden]");
    }

    void hidesAScriptsSecretWhereTheLogPrintsItBare()
    {
        const QString report =
            jobReport({"C", {.id = "1"}, Script::fromText("TOKEN=s3cr3t99\n"), {}, {}, "using s3cr3t99"});
        VERIFY_CONTAINS(report, "using [hidden]");
    }
};

BW_TEST_MAIN(JobReportTest, QGuiApplication)
#include "JobReportTest.moc"
