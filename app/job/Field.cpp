#include "job/Field.h"

#include <array>

namespace bw {
namespace {

constexpr std::array<const char*, fieldCount> fieldKeys{
    "name",           "account",       "partition",    "qos",   "reservation", "nodes",      "tasks",
    "tasks_per_node", "cpus_per_task", "cpus_per_gpu", "gpus",  "memory",      "constraint", "exclusive",
    "nodelist",       "exclude",       "time",         "array", "dependency",  "folder",     "output",
    "error",          "mail_events",   "mail_user",    "script"};

} // namespace

QString fieldKey(Field field)
{
    return fieldKeys.at(size_t(field));
}

std::optional<Field> fieldFromKey(const QString& key)
{
    for (int i = 0; i < fieldCount; ++i) {
        if (key == fieldKey(Field(i)))
            return Field(i);
    }
    return {};
}

} // namespace bw
