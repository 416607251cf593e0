#pragma once

#include "cli/Verb.h"

namespace bw::cli {

/// `words` start with the verb.
Exit runCommandLine(const QStringList& words);

} // namespace bw::cli
