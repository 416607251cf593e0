#pragma once

#include "job/Script.h"

namespace bw {

/// A table pasted from a spreadsheet, to run one array task for each row. The first row names the columns.
struct ParameterTable {
    static constexpr int rowLimit = 10000;

    /// Shell variable names.
    QStringList columns;
    QList<QStringList> rows;

    /// Cells are separated by tabs, semicolons or commas: whichever the first row holds.
    static Result<ParameterTable> parse(const QString& pasted);
    /// Writes, or replaces, the lines that set each column's variable from the row that `indexVariable` names.
    /// Rows count from 1.
    void writeTo(Script& script, const QString& indexVariable) const;
};

} // namespace bw
