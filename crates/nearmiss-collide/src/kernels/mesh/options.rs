//! The choices in building a tree. None changes an answer.

use crate::kernels::Instructions;

/// How a [`Mesh`](crate::kernels::Mesh) is built and searched.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How much time the build spends on making the queries fast.
    pub quality: Quality,
    /// In a query on two meshes, A's choice counts.
    pub simd: Instructions,
}

/// The trade between the time of a build and that of the queries.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Quality {
    /// Splits at the median, and builds fastest.
    Low,
    /// Chooses each split by its surface-area cost.
    Medium,
    /// Also turns each box until it is tight.
    #[default]
    High,
}

/// How a tree follows a deformation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Update {
    /// Every triangle stays in its leaf, and every box is fitted again.
    Refit,
    /// The tree is built afresh.
    Rebuild,
}
