#pragma once

#include "Result.h"
#include "Tr.h"

#include <atomic>
#include <memory>

namespace bw {

/// A flag that one thread raises and another polls. Copies share the flag.
class CancelToken
{
public:
    void cancel() const { *m_raised = true; }
    bool isCancelled() const { return *m_raised; }

private:
    std::shared_ptr<std::atomic_bool> m_raised = std::make_shared<std::atomic_bool>(false);
};

inline tl::unexpected<Error> cancelled()
{
    return fail(Error::Kind::Cancelled, Tr::tr("Cancelled."));
}

} // namespace bw
