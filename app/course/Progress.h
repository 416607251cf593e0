#pragma once

#include "Result.h"

#include <QDateTime>

#include <functional>

namespace bw {

struct AssignmentProgress {
    /// Course::keyOf
    QString key;
    /// The folder that the student had chosen when they started. Empty until then.
    QString folder;
    int hintsShown = 0;
    /// Invalid until a lesson's checks have all passed.
    QDateTime passed;
    bool operator==(const AssignmentProgress&) const = default;
};

/// How far the student is in every course.
struct Progress {
    /// Where new work goes. Empty until the student chooses.
    QString folder;
    QList<AssignmentProgress> assignments;

    static QString path();
    /// A damaged file, and one from a newer version, is an error and is never overwritten.
    static Result<Progress> load();
    /// Reads, changes and saves, with other programs held off.
    static Result<Progress> update(const std::function<void(Progress&)>& change);

    AssignmentProgress of(const QString& key) const;
    AssignmentProgress& edit(const QString& key);
    /// Where this assignment was started, or else where it would be.
    QString chosenFolder(const QString& key) const;
};

} // namespace bw
