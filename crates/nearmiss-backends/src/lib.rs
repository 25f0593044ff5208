//! The collision-detection algorithms that nearmiss compares.
