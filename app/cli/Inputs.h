#pragma once

#include "cli/Verb.h"
#include "cluster/Catalogue.h"
#include "course/Course.h"

// The options that several verbs share, and what they name.
namespace bw::cli {

QCommandLineOption clusterOption();
QCommandLineOption jsonOption();

/// Finds the cluster of --cluster or, without that, the one that a script names.
class ClusterChoice
{
public:
    static Result<ClusterChoice> from(const Arguments& arguments);

    /// Judges by the course's rules, and on its cluster unless --cluster named another.
    Result<> follow(const Course& course);
    const std::optional<Course>& course() const { return m_course; }

    /// The pointer lasts as long as this object.
    Result<const Cluster*> forScript(const Script& script, const QString& file) const;

private:
    Catalogue m_catalogue;
    std::optional<Cluster> m_given;
    std::optional<Course> m_course;
};

Result<Cluster> requiredCluster(const Arguments& arguments);

/// The one script that a verb takes.
struct ScriptInput {
    QString file;
    Script script;
    Cluster cluster;
};

Result<ScriptInput> scriptInput(const Arguments& arguments);

} // namespace bw::cli
