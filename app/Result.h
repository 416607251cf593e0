#pragma once

#include <QString>

#include <tl/expected.hpp>

namespace bw {

struct Error {
    enum class Kind {
        BadInput,       ///< wrong usage, or a local file that cannot be read or written
        Refused,        ///< the job is blocked, or the cluster said no
        Unverified,     ///< the host's identity is not established
        Connection,     ///< no link, and nothing was submitted
        OutcomeUnknown, ///< a job may or may not exist
        Cancelled,
    };

    Kind kind = Kind::BadInput;
    QString message;
    /// Someone else's words (a scheduler's, a library's), always shown as plain text.
    QString details;
    /// For a job that was refused on the cluster: the preflight's rule that objected, or "scheduler".
    QString rule;

    QString fullText() const { return details.isEmpty() ? message : message + '\n' + details; }
};

template <typename T = void>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(Error error)
{
    return tl::unexpected<Error>(std::move(error));
}

inline tl::unexpected<Error> fail(Error::Kind kind, QString message, QString details = {})
{
    return fail(Error{kind, std::move(message), std::move(details)});
}

inline tl::unexpected<Error> badInput(QString message, QString details = {})
{
    return fail(Error::Kind::BadInput, std::move(message), std::move(details));
}

} // namespace bw
