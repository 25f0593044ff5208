//! Mesh readers, procedural shapes and poses for nearmiss.
