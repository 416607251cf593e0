#pragma once

#include "check/Checker.h"
#include "course/Course.h"

namespace bw {

/// What the student has done for a lesson.
struct Attempt {
    /// The one that the job ran, where there is a job.
    Script script;
    QString pasted;
    /// The job, or each task of the array. Empty when none was submitted.
    QList<JobStatus> tasks;
    /// The ends of all of their logs.
    QString log;
    bool submittedByHand = false;
};

struct CheckResult {
    enum class Outcome : quint8 { Passed, Failed, NotYet };

    Outcome outcome = Outcome::NotYet;
    QString title;
    /// What was found, in plain text.
    QString detail;
};

/// One result for each of the lesson's checks.
QList<CheckResult> checkLesson(const Assignment& lesson, const Attempt& attempt, const Cluster& cluster);
bool allPassed(const QList<CheckResult>& results);

} // namespace bw
