#pragma once

#include "check/Checker.h"
#include "course/Course.h"

#include <QHash>

namespace bw {

/// How a class gets through an idle cluster when all submit at once.
struct Rounds {
    qint64 jobs = 0;
    qint64 atOnce = 0;
    qint64 rounds = 0;
    /// If every job takes all of its time. Unset when that time is not known.
    std::optional<Duration> longest;

    QString text() const;
};

/// Nothing for a job that has no place. Each task of an array counts as a job.
std::optional<Rounds> roundsFor(const JobRequest& request, const Cluster& cluster, int students);

struct StarterAdvice {
    Verdict verdict = Verdict::Fits;
    /// Whether the starter job fits, and if not, why.
    QString fit;
    std::optional<Rounds> rounds;
};

StarterAdvice adviseOnStarter(const Course& course, const Assignment& assignment, const Cluster& cluster, int students,
                              const QDateTime& now);

/// Tallies the findings of a whole class's scripts.
class ClassSummary
{
public:
    struct Common {
        QString rule;
        Field field = Field::Script;
        int scripts = 0;
        QString example;
    };

    /// Notes do not count, and one script counts once for each kind of finding.
    void add(const Findings& findings);
    /// The commonest first.
    QList<Common> commonest() const;
    QString text() const;

private:
    QList<Common> m_common;
    QHash<Verdict, int> m_verdicts;
    int m_scripts = 0;
};

} // namespace bw
