#pragma once

#include "Result.h"
#include "job/Finding.h"

#include <QJsonObject>

// Results go to standard output and all else to standard error. Text is made printable on the way.
namespace bw::cli {

void printLine(const QString& text);
void printJson(const QJsonObject& object);
/// Unchanged.
void printBytes(QByteArrayView bytes);
/// Each column as wide as its widest cell.
void printTable(const QList<QStringList>& rows);
/// An error if anything printed so far did not get out.
Result<> flushOutput();

void printNote(const QString& text);
void printNoteBytes(QByteArrayView bytes);

/// "train.sh:4: error: ... [rule]"
QString findingLine(const QString& file, const Finding& finding);

/// Asks a question that takes "y" for yes. False without a terminal.
bool confirm(const QString& question);

} // namespace bw::cli
