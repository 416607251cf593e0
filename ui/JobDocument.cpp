#include "JobDocument.h"

#include "course/Starter.h"
#include "remote/JobFolder.h"

#include <QDir>

namespace bw {

void JobDocument::State::joinCourse(std::shared_ptr<const Course> joined, const Cluster& courseCluster)
{
    course = std::move(joined);
    cluster = courseCluster;
    clusterIsGuess = false;
    locked = lockedFields(*course, assignmentOf(script, *course));
}

const QList<Fix>& JobDocument::fixes() const
{
    if (!m_fixes)
        m_fixes =
            m_report.verdict() == Verdict::Blocked ? findFixes(script(), cluster(), m_state.locked) : QList<Fix>();
    return *m_fixes;
}

QString JobDocument::fileName() const
{
    return m_state.path.isEmpty() ? jobFolderOf(request(), {}, cluster()).fileName : QFileInfo(m_state.path).fileName();
}

QString JobDocument::uploadFolder() const
{
    const QString upload = annotations().upload;
    if (upload.isEmpty())
        return {};
    if (upload == "~" || upload.startsWith("~/"))
        return QDir::cleanPath(QDir::homePath() + upload.mid(1));
    const QDir base = m_state.path.isEmpty() ? QDir::current() : QFileInfo(m_state.path).absoluteDir();
    return QDir::cleanPath(base.absoluteFilePath(upload));
}

void JobDocument::load(const State& state, bool modified)
{
    if (!m_state.cluster.id.isEmpty())
        remember();
    m_run.clear();
    m_state = state;
    m_saved = modified ? Script() : state.script;
    rejudge();
}

void JobDocument::edit(const std::function<void(State&)>& change, const QString& run)
{
    State next = m_state;
    change(next);
    if (next.script != m_state.script || next.cluster != m_state.cluster) {
        if (run.isEmpty() || run != m_run)
            remember();
        m_run = run;
    }
    m_state = next;
    rejudge();
}

void JobDocument::setScript(const Script& script, const QString& run)
{
    edit([&](State& state) { state.script = script; }, run);
}

void JobDocument::editRequest(const std::function<void(JobRequest&)>& change, const QString& run)
{
    JobRequest wanted = request();
    change(wanted);
    edit([&](State& state) { writeRequest(state.script, wanted, state.cluster); }, run);
}

void JobDocument::editAnnotations(const std::function<void(Annotations&)>& change, const QString& run)
{
    Annotations wanted = annotations();
    change(wanted);
    edit([&](State& state) { wanted.writeTo(state.script); }, run);
}

void JobDocument::applyRepair(const Repair& repair)
{
    edit([&](State& state) { state.script.apply(repair.edits); });
}

Result<> JobDocument::saveAs(const QString& path)
{
    // A relative upload folder must go on meaning the same folder.
    const QString upload = uploadFolder();
    Script script = m_state.script;
    if (!upload.isEmpty() && QFileInfo(path).absolutePath() != QFileInfo(m_state.path).absolutePath()) {
        Annotations moved = annotations();
        const QString relative = QFileInfo(path).absoluteDir().relativeFilePath(upload);
        moved.upload = relative.startsWith("..") ? upload : relative;
        moved.writeTo(script);
    }
    return saveFile(path, script.bytes()).map([&] {
        m_state.path = QFileInfo(path).absoluteFilePath();
        m_state.script = m_saved = script;
        m_run.clear();
        rejudge();
    });
}

const JobDocument::State& JobDocument::stateBefore(const QString& run) const
{
    return run == m_run && canUndo() ? m_undo.last().state : m_state;
}

void JobDocument::undo()
{
    restore(m_undo, m_redo);
}

void JobDocument::redo()
{
    restore(m_redo, m_undo);
}

void JobDocument::remember()
{
    constexpr int longestHistory = 500;
    if (m_undo.size() == longestHistory)
        m_undo.removeFirst();
    m_undo.append({m_state, m_saved});
    m_redo.clear();
}

void JobDocument::restore(QList<Step>& from, QList<Step>& to)
{
    if (from.isEmpty())
        return;
    to.append({m_state, m_saved});
    const Step step = from.takeLast();
    // Undoing does not unsave a file.
    if (step.state.path != m_state.path || m_state.path.isEmpty())
        m_saved = step.saved;
    m_state = step.state;
    m_run.clear();
    rejudge();
}

void JobDocument::rejudge()
{
    m_report = m_state.course ? checkCourseScript(script(), *m_state.course, cluster(), QDateTime::currentDateTime())
                              : checkScript(script(), cluster());
    // How a file was saved is no news for one that was typed here.
    if (!m_state.fromElsewhere)
        m_report.findings.removeIf([](const Finding& finding) { return finding.rule == "file-format"; });
    m_fixes.reset();
    emit changed();
}

} // namespace bw
