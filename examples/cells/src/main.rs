//! The whole `nearmiss` command, with one more backend.

use std::collections::HashSet;

use nearmiss::geometry::{Pose, Vec3};
use nearmiss::*;

#[derive(Clone)]
struct Cells {
    resolution: u32,
}

struct Model {
    side: f64,
    marked: HashSet<[i64; 3]>,
    vertices: Vec<Vec3>,
}

fn cell(point: Vec3, side: f64) -> [i64; 3] {
    point.map(|x| (x / side).floor() as i64).into()
}

impl Backend for Cells {
    const ABOUT: About = About::new(
        "cells",
        Family::Other,
        "B's vertices against the cells that A's triangles reach",
    );

    fn new(params: &mut Params) -> Self {
        Self {
            resolution: params.integer("resolution", 16, 1..=512, "Cells along A's longest side"),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl PairBackend for Cells {
    type Model = Model;
    type Scratch = ();

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<Model, Unsupported> {
        let side = a.bounds().size().max() / f64::from(self.resolution);
        if side == 0.0 {
            return Err(Unsupported::because("mesh A is a point"));
        }
        let mut marked = HashSet::new();
        for [p, q, r] in a.triangles() {
            let (low, high) = (cell(p.inf(&q).inf(&r), side), cell(p.sup(&q).sup(&r), side));
            for x in low[0]..=high[0] {
                marked.extend(
                    (low[1]..=high[1]).flat_map(|y| (low[2]..=high[2]).map(move |z| [x, y, z])),
                );
            }
        }
        Ok(Model { side, marked, vertices: b.vertices().to_vec() })
    }

    fn memory_bytes(&self, model: &Model) -> usize {
        model.marked.capacity() * size_of::<[i64; 3]>() + size_of_val(&model.vertices[..])
    }
}

impl Intersect for Cells {
    fn intersect(&self, model: &Model, pose: &Pose, (): &mut (), _: &mut impl Probe) -> bool {
        model
            .vertices
            .iter()
            .any(|vertex| model.marked.contains(&cell(pose.apply(vertex), model.side)))
    }
}

fn main() -> std::process::ExitCode {
    let mut registry = nearmiss::registry();
    registry.add::<Cells>();
    nearmiss::run(registry)
}
