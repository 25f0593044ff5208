//! Features that are degenerate as they meet.

use std::sync::Arc;

use nearmiss_geometry::moving::FeaturePair;
use nearmiss_geometry::moving::Pairing::{EdgeEdge, VertexFace};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::patterns::FeaturePattern;
use crate::Value;
use crate::meshes::cases::{made, whole};
use crate::problem::Case;

pub(super) fn all(seed: u64) -> Vec<Case> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let case = |name: String, feature_pairs: Vec<FeaturePair>| {
        Case::new(name, Arc::<[_]>::from(feature_pairs))
    };
    let kinds = [
        ("random", 0.0),
        ("grazing", 1e-9),
        ("grazing", 0.0),
        ("sliding", 1e-5),
        ("sliding", 1e-14),
        ("coplanar", 0.0),
    ];
    let patterned = |(pattern, gap): (&str, f64)| {
        let values = [
            ("pattern", Value::Text(pattern.into())),
            ("gap", Value::Number(gap)),
            ("count", Value::Integer(30)),
        ];
        let feature_pairs = [VertexFace, EdgeEdge]
            .map(|pairing| made(&values, FeaturePattern::new).make(pairing, seed));
        case(format!("{pattern} features at a gap of {gap:e}"), feature_pairs.concat())
    };
    let mut cases: Vec<Case> = kinds.map(patterned).into();
    for (scale, offset) in [(1.0, 0.0), (0.1, 0.0), (1e-55, 0.0), (1e55, 0.0), (0.1, 1e9)] {
        let mut points = || [(); 4].map(|()| (whole(rng, -1..=1) * scale).add_scalar(offset));
        let feature_pairs =
            (0..150).map(|_| FeaturePair { from: points(), to: points() }).collect();
        cases
            .push(case(format!("features on a lattice of {scale:e} at {offset:e}"), feature_pairs));
    }
    cases
}
