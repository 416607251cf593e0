#include "course/Lesson.h"

#include "Tr.h"
#include "Words.h"
#include "course/CourseCluster.h"

namespace bw {
namespace {

using Outcome = CheckResult::Outcome;

CheckResult resultOf(bool holds, const QString& otherwise)
{
    return holds ? CheckResult{Outcome::Passed, {}, {}} : CheckResult{Outcome::Failed, {}, otherwise};
}

CheckResult notYet(const QString& why)
{
    return {Outcome::NotYet, {}, why};
}

CheckResult checkFingerprint(const QString& pasted, const Cluster& cluster)
{
    if (pasted.trimmed().isEmpty())
        return notYet(Tr::tr("Paste a fingerprint first."));
    const auto fingerprint = findFingerprint(pasted);
    if (!fingerprint)
        return resultOf(false, Tr::tr("That is not a whole fingerprint. One is SHA256: and then 43 characters."));
    const bool isKnown = std::ranges::any_of(cluster.logins, [&](const Login& login) {
        return std::ranges::count(login.keys, *fingerprint, &PublishedKey::sha256) > 0;
    });
    return resultOf(
        isKnown, Tr::tr("That is not a key of %1. A server that presented it would be another machine.", cluster.name));
}

CheckResult checkFits(const Report& report)
{
    const auto error = std::ranges::find(report.findings, Severity::Error, &Finding::severity);
    return resultOf(error == report.findings.end(), error == report.findings.end() ? QString() : error->message);
}

CheckResult checkAsks(const LessonCheck& check, const Report& report)
{
    if (!report.placement)
        return resultOf(false, Tr::tr("The job has no place on the cluster yet, so it would get nothing."));
    const Placement& got = *report.placement;
    JobSize missed;
    const auto compare = [&]<typename T>(std::optional<T> JobSize::* amount, T value) {
        if (value < (check.atLeast.*amount).value_or(value) || value > (check.atMost.*amount).value_or(value))
            missed.*amount = value;
    };
    compare(&JobSize::time, got.time.value_or(Duration()));
    compare(&JobSize::nodes, got.nodes);
    compare(&JobSize::cpus, int(got.cpus));
    compare(&JobSize::memory, got.memory);
    compare(&JobSize::gpus, int(got.gpus));
    return resultOf(missed == JobSize(), Tr::tr("The job asks for %1.", sizeText(missed)));
}

CheckResult checkState(const LessonCheck& check, const QList<JobStatus>& tasks)
{
    if (tasks.size() < check.tasks)
        return resultOf(false, Tr::tr("Job %1 has %2, and the lesson needs %3.", tasks.first().parentId(),
                                      tasksText(tasks.size()), check.tasks));
    const auto other = std::ranges::find_if(tasks, [&](const JobStatus& task) { return task.state != check.state; });
    if (other == tasks.end())
        return resultOf(true, {});
    return resultOf(false, Tr::tr("The state of job %1 is “%2”.", other->id, stateText(other->state)));
}

CheckResult checkLog(const LessonCheck& check, const QString& log)
{
    const auto missing = std::ranges::find_if(
        check.contains, [&](const QString& text) { return !log.contains(text, Qt::CaseInsensitive); });
    if (missing == check.contains.end())
        return resultOf(true, {});
    return resultOf(false, Tr::tr("The log does not say “%1”.", excerpt(*missing)));
}

CheckResult checkMemoryUse(const LessonCheck& check, const QList<JobStatus>& tasks)
{
    for (const JobStatus& task : tasks) {
        if (task.state != JobState::Completed)
            return resultOf(false, Tr::tr("Only a job that completed shows how much memory it needs."));
        if (!task.usage.peakMemory || !task.memory)
            return notYet(Tr::tr("The scheduler has not said how much memory job %1 used.", task.id));
        if (*task.usage.peakMemory * 100 < *task.memory * check.percent)
            return resultOf(false, Tr::tr("Job %1 used %2 of the %3 that it asked for.", task.id,
                                          *task.usage.peakMemory, *task.memory));
    }
    return resultOf(true, {});
}

/// Why it is too early for a check of the job, if it is.
std::optional<QString> reasonToWait(const LessonCheck& check, const QList<JobStatus>& tasks)
{
    if (tasks.isEmpty())
        return Tr::tr("No job has been submitted for this lesson yet.");
    const auto active = std::ranges::find_if(tasks, isActive, &JobStatus::state);
    const bool wantsActive = check.kind == LessonCheck::Kind::State && isActive(check.state);
    if (active == tasks.end() || wantsActive || check.kind == LessonCheck::Kind::ByHand)
        return {};
    return active->state == JobState::Pending ? Tr::tr("Job %1 has not started. Jobs says why.", active->id)
                                              : Tr::tr("Job %1 is still running.", active->id);
}

CheckResult evaluate(const LessonCheck& check, const Attempt& attempt, const Report& report, const Cluster& cluster)
{
    if (const auto reason = check.needsJob() ? reasonToWait(check, attempt.tasks) : std::nullopt)
        return notYet(*reason);
    switch (check.kind) {
    case LessonCheck::Kind::Fingerprint: return checkFingerprint(attempt.pasted, cluster);
    case LessonCheck::Kind::Fits: return checkFits(report);
    case LessonCheck::Kind::Asks: return checkAsks(check, report);
    case LessonCheck::Kind::State: return checkState(check, attempt.tasks);
    case LessonCheck::Kind::Log: return checkLog(check, attempt.log);
    case LessonCheck::Kind::MemoryUse: return checkMemoryUse(check, attempt.tasks);
    case LessonCheck::Kind::ByHand: break;
    }
    return resultOf(attempt.submittedByHand,
                    Tr::tr("Batchwright submitted job %1 for you.", attempt.tasks.first().parentId()));
}

} // namespace

QList<CheckResult> checkLesson(const Assignment& lesson, const Attempt& attempt, const Cluster& cluster)
{
    const Report report = checkScript(attempt.script, cluster);
    QList<CheckResult> results;
    for (const LessonCheck& check : lesson.checks) {
        results << evaluate(check, attempt, report, cluster);
        results.last().title = check.title;
    }
    return results;
}

bool allPassed(const QList<CheckResult>& results)
{
    return !results.isEmpty() && std::ranges::count(results, Outcome::Passed, &CheckResult::outcome) == results.size();
}

} // namespace bw
