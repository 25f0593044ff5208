//! Figures, tables and HTML from the stored results of nearmiss.
