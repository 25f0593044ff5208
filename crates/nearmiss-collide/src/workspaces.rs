//! Each thread's working space, so that a warm query allocates nothing.

use std::cell::Cell;

use nearmiss_geometry::Manifold;

use crate::kernels;

#[derive(Default)]
pub(crate) struct Workspaces {
    pub(crate) meshes: kernels::Workspace,
    pub(crate) convex: kernels::convex::Workspace,
    pub(crate) bodies: kernels::body::Workspace,
    #[cfg(feature = "files")]
    pub(crate) robots: kernels::robot::Workspace,
    pub(crate) manifold: Manifold,
}

thread_local! {
    static SPARE: Cell<Option<Box<Workspaces>>> = const { Cell::new(None) };
}

/// It is taken out and not borrowed, since a thread that waits for a build in rayon may start
/// another query meanwhile.
#[inline]
pub(crate) fn with<T>(query: impl FnOnce(&mut Workspaces) -> T) -> T {
    let mut own = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let answer = query(&mut own);
    _ = SPARE.try_with(|spare| spare.set(Some(own)));
    answer
}
