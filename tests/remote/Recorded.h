#pragma once

#include "TextFile.h"
#include "scheduler/Commands.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace bw::test {

/// The reply in tests/data/replies whose case has this name or, failing that, contains it.
inline QJsonObject recordedCase(const QString& file, const QString& name)
{
    const QJsonArray cases =
        QJsonDocument::fromJson(readFile(TEST_DATA "/replies/" + file + ".json", mebibyte).value()).array();
    for (const bool whole : {true, false}) {
        for (const auto& each : cases) {
            const QString title = each.toObject().value("case").toString();
            if (whole ? title == name : title.contains(name))
                return each.toObject();
        }
    }
    qFatal("%s has no case %s", qPrintable(file), qPrintable(name));
}

inline CommandOutput recorded(const QString& file, const QString& name)
{
    const QJsonObject reply = recordedCase(file, name);
    return {reply["exit"].toInt(), reply["stdout"].toString(), reply["stderr"].toString()};
}

inline CommandOutput recordedLsf(const QString& name)
{
    return recorded("lsf-volclava-2.2", name);
}

} // namespace bw::test
