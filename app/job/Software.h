#pragma once

#include "job/Script.h"

namespace bw {

/// The set-up lines of a script's body: its modules, and the environment that it works in.
struct Software {
    enum class Environment : quint8 { None, Conda, Venv, Apptainer };

    QStringList modules;
    Environment environment = Environment::None;
    /// The conda environment's name, the venv's folder or the container's image.
    QString location;

    static Software read(const Script& script);
    /// Changes only the lines of the part that differs.
    void writeTo(Script& script) const;

    bool operator==(const Software&) const = default;
};

} // namespace bw
