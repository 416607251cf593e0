#include "check/Advice.h"

#include "Tr.h"
#include "Words.h"
#include "job/Body.h"
#include "scheduler/Slips.h"

#include <QRegularExpression>

namespace bw {
namespace {

/// Whether it has the ends of "mpi", "run" or "rch". Every keystroke looks at every command, and this one pass is far
/// quicker than a search for each launcher.
bool mayHoldLauncher(QStringView text)
{
    for (qsizetype i = 2; i < text.size(); ++i) {
        const char16_t c = text[i].unicode();
        if ((c == 'i' && text[i - 2] == 'm') || (c == 'n' && text[i - 2] == 'r') || (c == 'h' && text[i - 2] == 'r'))
            return true;
    }
    return false;
}

class CommandAdviser
{
public:
    CommandAdviser(const Script& script, const Report& report, const Cluster& cluster)
        : m_script(script), m_report(report), m_request(report.reading.request), m_cluster(cluster),
          m_commands(commandsOf(script)), m_words(dialectOf(cluster.scheduler).vocabulary())
    {
    }

    Findings advise()
    {
        if (m_commands.isEmpty())
            return {{Severity::Warning, "no-commands", Field::Script,
                     Tr::tr("The script has no commands, so the job would do nothing.")}};
        if (m_request.array && m_request.array->count() > 1)
            adviseOnArray();
        if (m_report.placement)
            adviseOnLaunchers(*m_report.placement);
        return m_findings;
    }

private:
    bool mentions(const QString& text) const
    {
        for (int i = m_commands.first().line; i < m_script.lineCount(); ++i) {
            if (m_script.line(i).contains(text) && !QStringView(m_script.line(i)).trimmed().startsWith('#'))
                return true;
        }
        return false;
    }

    Repair changing(const QString& label, const JobRequest& wanted) const
    {
        Script changed = m_script;
        writeRequest(changed, wanted, m_cluster);
        return {label, {editBetween(m_script, changed)}};
    }

    void adviseOnArray()
    {
        const qint64 count = m_request.array->count();
        if (!mentions(m_words.arrayIndexVariable)) {
            JobRequest single = m_request;
            single.array.reset();
            m_findings.append(
                {Severity::Warning,
                 "array-index-unused",
                 Field::Array,
                 Tr::tr("The script never uses $%1, so all %2 tasks do the same, unless the program reads it itself.",
                        m_words.arrayIndexVariable, count),
                 {},
                 changing(Tr::tr("Run it once"), single)});
        }
        static const QRegularExpression slurmOwn("%[0-9]*[aj]");
        const auto isShared = [&](const QString& path) {
            const bool isOwn = m_cluster.scheduler == SchedulerKind::Slurm ? path.contains(slurmOwn)
                                                                           : path.contains(m_words.arrayIndexPattern);
            return !path.isEmpty() && path != "/dev/null" && !isOwn;
        };
        JobRequest apart = m_request;
        for (QString* path : {&apart.output, &apart.errorLog}) {
            const qsizetype dot = path->lastIndexOf('.');
            if (isShared(*path))
                path->insert(dot > path->lastIndexOf('/') + 1 ? dot : path->size(), '_' + m_words.arrayIndexPattern);
        }
        const bool outputIsShared = isShared(m_request.output);
        if (apart != m_request)
            m_findings.append(
                {Severity::Warning,
                 "array-shared-log",
                 outputIsShared ? Field::Output : Field::ErrorLog,
                 Tr::tr("All %1 array tasks write to the one file %2. Put %3 in its name.", count,
                        excerpt(outputIsShared ? m_request.output : m_request.errorLog), m_words.arrayIndexPattern),
                 {},
                 changing(Tr::tr("Give each task its own log"), apart)});
    }

    /// Warns where the number that `pattern` captures in a command is not the job's own.
    void compareCount(const Command& command, const QRegularExpression& pattern, qint64 actual,
                      const std::function<QString(int)>& message)
    {
        const auto match = pattern.match(command.text);
        const int stated = match.capturedView(1).toInt();
        if (!match.hasMatch() || stated == actual || m_findings.size() >= mostFindings)
            return;
        Finding finding{Severity::Warning, "launcher-count", Field::Script, message(stated), command.line};
        for (int line = command.line; line < m_script.lineCount() && !finding.repair; ++line) {
            if (const auto here = pattern.match(m_script.line(line)); here.hasMatch()) {
                finding.line = line;
                finding.repair =
                    replacingLine(Tr::tr("Make it %1", actual), line,
                                  QString(m_script.line(line))
                                      .replace(here.capturedStart(1), here.capturedLength(1), QString::number(actual)));
            }
            if (!m_script.line(line).endsWith('\\'))
                break;
        }
        m_findings << finding;
    }

    /// In Slurm 22.05 and 23.02, srun does not inherit --cpus-per-task.
    void adviseOnSrun(const Command& command)
    {
        static const QRegularExpression srun(R"(^\s*srun(?=\s))");
        static const QRegularExpression ownCount(R"(\s(--cpus-per-task|-c)[= 0-9$"])");
        const auto match = srun.match(command.text);
        if (m_cluster.scheduler != SchedulerKind::Slurm || m_request.cpusPerTask.value_or(1) == 1 ||
            !match.hasMatch() || command.text.contains(ownCount) || std::exchange(m_srunAdvised, true) ||
            mentions("SRUN_CPUS_PER_TASK"))
            return;
        QString line = m_script.line(command.line);
        m_findings.append(
            {Severity::Note, "srun-cpus-per-task", Field::Script,
             Tr::tr(
                 "In some versions of Slurm, srun gives each task 1 CPU and not the job's %1, unless it is told again.",
                 *m_request.cpusPerTask),
             command.line,
             replacingLine(Tr::tr("Tell srun the CPUs"), command.line,
                           line.insert(match.capturedEnd(), R"( --cpus-per-task="$SLURM_CPUS_PER_TASK")"))});
    }

    void adviseOnLaunchers(const Placement& job)
    {
        static const QRegularExpression perNode(R"(--nproc[_-]per[_-]node[= ]+([0-9]{1,9})\b)");
        static const QRegularExpression nodes(R"(--nnodes[= ]+([0-9]{1,9})(?![\w:]))");
        static const QRegularExpression ranks(
            R"(\bmpi(?:run|exec)\s+(?:-\S+\s+(?:[^\s./-]\S*\s+)??){0,12}?--?np?[= ]+([0-9]{1,9})\b)");
        static const QRegularExpression steps(
            R"(\bsrun\s+(?:--[\w-]+=\S+\s+|-N\s*\d+\s+){0,12}(?:-n\s*|--ntasks[= ])([0-9]{1,9})\b)");
        for (const Command& command : std::as_const(m_commands)) {
            if (!mayHoldLauncher(command.text))
                continue;
            if (command.text.contains("torch")) {
                if (m_request.gpus.any() && !m_request.exclusive)
                    compareCount(command, perNode, job.share.gpus, [&](int stated) {
                        return Tr::tr("torchrun starts %1 processes on each node, and the job has %2 there.", stated,
                                      gpusText(job.share.gpus));
                    });
                compareCount(command, nodes, job.nodes, [&](int stated) {
                    return Tr::tr("torchrun expects %1, and the job has %2.", nodesText(stated), job.nodes);
                });
            } else if (command.text.contains("srun")) {
                adviseOnSrun(command);
                // A step may have fewer tasks than the job, and more where there are CPUs for them.
                if (steps.match(command.text).capturedView(1).toInt() > job.cpus)
                    compareCount(command, steps, job.tasks, [&](int stated) {
                        return Tr::tr("srun starts %1, and the job has only %2.", tasksText(stated),
                                      cpusText(job.cpus));
                    });
            } else if (command.text.contains("mpi")) {
                compareCount(command, ranks, job.tasks, [&](int stated) {
                    return Tr::tr("mpirun starts %1 processes, and the job asks for %2.", stated, tasksText(job.tasks));
                });
            }
        }
        static const QStringList launchers{"srun",     "mpirun",    "mpiexec",       "blaunch",   "jsrun",
                                           "ibrun",    "pdsh",      "ssh ",          "deepspeed", "horovodrun",
                                           "NODELIST", "LSB_HOSTS", "LSB_MCPU_HOSTS"};
        if (job.nodes > 1 && std::ranges::none_of(launchers, [&](const QString& each) { return mentions(each); }))
            m_findings.append({Severity::Warning, "no-launcher", m_request.nodes ? Field::Nodes : Field::Tasks,
                               Tr::tr("The job has %1, but the script runs only on the first: nothing such as srun or "
                                      "mpirun starts tasks on the others.",
                                      nodesText(job.nodes))});
    }

    const Script& m_script;
    const Report& m_report;
    const JobRequest& m_request;
    const Cluster& m_cluster;
    QList<Command> m_commands;
    const Vocabulary& m_words;
    Findings m_findings;
    bool m_srunAdvised = false;
};

} // namespace

Findings adviseOnCommands(const Script& script, const Report& report, const Cluster& cluster)
{
    return CommandAdviser(script, report, cluster).advise();
}

} // namespace bw
