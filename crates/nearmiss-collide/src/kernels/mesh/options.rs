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
    /// Scores some splits.
    Medium,
    /// Scores more, and turns each box until it is tight.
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

impl Options {
    /// How many orders of the triangles a split scores. With none, it takes the median.
    pub(super) fn orders(self) -> usize {
        [0, 2, 4][self.quality as usize]
    }

    /// Whether a large node scores its splits on many of its triangles.
    pub(super) fn samples_many(self) -> bool {
        self.quality == Quality::High
    }

    /// Which rounds of the search over rotations a new box gets.
    pub(super) fn rounds(self) -> std::ops::Range<usize> {
        0..[0, 0, 3][self.quality as usize]
    }
}
