#include "cli/Inputs.h"

#include "Words.h"
#include "course/CourseCluster.h"
#include "job/Annotations.h"

namespace bw::cli {

QCommandLineOption clusterOption()
{
    return {"cluster", Tr::tr("A cluster's id, or the path of a definition."), "C"};
}

QCommandLineOption jsonOption()
{
    return {"json", Tr::tr("Print one JSON object a line.")};
}

Result<ClusterChoice> ClusterChoice::from(const Arguments& arguments)
{
    ClusterChoice choice;
    if (!arguments.isSet("cluster"))
        return choice;
    return choice.m_catalogue.resolve(arguments.value("cluster")).map([&](Cluster cluster) {
        choice.m_given = std::move(cluster);
        return std::move(choice);
    });
}

Result<> ClusterChoice::follow(const Course& course)
{
    return (m_given ? withCourse(*m_given, course) : clusterFor(course, m_catalogue)).map([&](const Cluster& cluster) {
        m_given = cluster;
        m_course = course;
    });
}

Result<const Cluster*> ClusterChoice::forScript(const Script& script, const QString& file) const
{
    if (m_given)
        return &*m_given;
    const QString id = Annotations::read(script).cluster;
    if (const Cluster* named = m_catalogue.find(id))
        return named;
    return badInput(id.isEmpty() ? Tr::tr("%1 names no cluster. Give one with --cluster.", file)
                                 : Tr::tr("%1 is for “%2”, which is not a known cluster. Give one with --cluster.",
                                          file, excerpt(id)));
}

Result<Cluster> requiredCluster(const Arguments& arguments)
{
    if (!arguments.isSet("cluster"))
        return badInput(Tr::tr("Give a cluster with --cluster. “batchwright-cli clusters” lists the known ones."));
    return Catalogue().resolve(arguments.value("cluster"));
}

Result<ScriptInput> scriptInput(const Arguments& arguments)
{
    const QString file = arguments.positionalArguments().first();
    return ClusterChoice::from(arguments).and_then([&](const ClusterChoice& choice) {
        return Script::fromFile(file).and_then([&](const Script& script) {
            return choice.forScript(script, file).map([&](const Cluster* cluster) {
                return ScriptInput{file, script, *cluster};
            });
        });
    });
}

} // namespace bw::cli
