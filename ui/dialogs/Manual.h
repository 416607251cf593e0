#pragma once

class QWidget;

namespace bw {

/// The pages of docs/, which are compiled in.
void openManual(QWidget* parent);

} // namespace bw
