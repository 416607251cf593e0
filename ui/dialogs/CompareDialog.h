#pragma once

#include "Workspace.h"
#include "dialogs/Prompts.h"

namespace bw {

/// "Where can this run?": the present job on every known cluster. `chosen` gets a cluster's id.
void openCompareDialog(QWidget* parent, Workspace& workspace, const TextCallback& chosen);

} // namespace bw
