#pragma once

#include <QString>

#include <optional>

namespace bw {

/// The parts of a request, in the order in which a new script lists them.
enum class Field : quint8 {
    Name,
    Account,
    Partition,
    Qos,
    Reservation,
    Nodes,
    Tasks,
    TasksPerNode,
    CpusPerTask,
    CpusPerGpu,
    Gpus,
    Memory,
    Constraint,
    Exclusive,
    NodeList,
    Exclude,
    Time,
    Array,
    Dependency,
    WorkDir,
    Output,
    ErrorLog,
    MailEvents,
    MailUser,
    Script, ///< everything that has no field of its own
};

constexpr int fieldCount = int(Field::Script) + 1;

/// The stable name in JSON and course files.
QString fieldKey(Field field);
std::optional<Field> fieldFromKey(const QString& key);

} // namespace bw
