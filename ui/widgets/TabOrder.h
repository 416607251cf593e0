#pragma once

class QWidget;

namespace bw {

/// Makes Tab follow the layouts. Qt's own order is that of creation, which is wrong for controls that come and go.
void orderTabsByLayout(QWidget* window);
QWidget* firstTabStop(QWidget* container);

} // namespace bw
