//! The files with which a plug-in is written, each under its name.

/// The header for C++.
pub const CPP: (&str, &str) = ("nearmiss.hpp", include_str!("../kits/cpp/nearmiss.hpp"));
/// A plug-in that uses it.
pub const CPP_EXAMPLE: (&str, &str) = ("cells.cpp", include_str!("../kits/cpp/cells.cpp"));
/// The module for Python.
pub const PYTHON: (&str, &str) =
    ("nearmiss_plugin.py", include_str!("../kits/python/nearmiss_plugin.py"));
/// A plug-in that uses it.
pub const PYTHON_EXAMPLE: (&str, &str) = ("cells.py", include_str!("../kits/python/cells.py"));
