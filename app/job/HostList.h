#pragma once

#include "Result.h"

#include <QStringList>

namespace bw {

constexpr int hostListLimit = 65536;

/// "i[01-03],login" as four names. A list of more than hostListLimit names is refused.
Result<QStringList> expandHostList(const QString& list);
/// The inverse, which keeps the order of the names.
QString compressHostList(const QStringList& names);

} // namespace bw
