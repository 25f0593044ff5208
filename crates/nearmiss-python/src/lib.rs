//! `nearmiss._native`: the library and the command line, for Python. `python/` has the rest of the
//! package.
//!
//! Loading it imports nothing, since every worker of a run starts by that.

mod answers;
mod arrays;
mod batch;
mod error;
mod laboratory;
mod queries;
mod robot;
mod scene;
mod shapes;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::laboratory::{command, read_run};
    #[pymodule_export]
    use crate::queries::{
        contacts, distance, first_contact, intersect, overlap, pairs, penetration, separation,
        within,
    };
    #[pymodule_export]
    use crate::{robot::Robot, scene::Scene, shapes::Convex, shapes::Mesh};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
