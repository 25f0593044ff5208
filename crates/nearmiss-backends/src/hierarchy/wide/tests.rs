//! The lanes against scalar `f64`, and the shape of the tree.

use fearless_simd::Level;
use fearless_simd::prelude::*;
use nearmiss_core::Counters;
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3};

use super::build;
use super::forest::{Forest, Node, Row, UNUSED, WIDTH};
use super::lanes::{BoxPairs, Boxes, store};
use super::placement::Placement;
use crate::dispatch::dispatch;

/// A wavy sheet, 1 across.
fn sheet(cuts: u32, height: f64) -> Vec<Triangle> {
    let point = |i: u32, j: u32| {
        let (x, y) = (f64::from(i) / f64::from(cuts) - 0.5, f64::from(j) / f64::from(cuts) - 0.5);
        Vec3::new(x, y, height * (9.0 * x).sin() * (7.0 * y).cos())
    };
    let square = |(i, j)| {
        [[point(i, j), point(i + 1, j), point(i + 1, j + 1)], [point(i, j), point(i + 1, j + 1), point(i, j + 1)]]
    };
    (0..cuts).flat_map(|i| (0..cuts).map(move |j| (i, j))).flat_map(square).collect()
}

fn forest(a: &[Triangle], b: &[Triangle]) -> Forest {
    let [a, b] = [a, b].map(|triangles| Mesh::from_triangles(triangles).unwrap());
    Forest { meshes: vec![a.clone(), b.clone()], ..build::forest(Level::new(), &[&a, &b]) }
}

fn tilted(height: f64) -> Pose {
    Pose::new(Vec3::new(0.1, -0.05, height), [0.1, 0.05, 0.3, 1.0]).unwrap()
}

fn used(lanes: &[u32; WIDTH]) -> usize {
    lanes.iter().filter(|&&lane| lane != UNUSED).count()
}

#[test]
fn nodes_and_leaves_are_mostly_full() {
    let forest = forest(&sheet(70, 0.1), &sheet(50, 0.2));
    assert!(forest.nodes.iter().map(|node| used(&node.links)).sum::<usize>() > 5 * forest.nodes.len());
    assert!(forest.leaves.iter().map(|leaf| used(&leaf.ids)).sum::<usize>() > 6 * forest.leaves.len());
}

/// The ten gaps between a box of A and a box of B, from their definition.
fn scalar_gaps(placement: &Placement, (a, i): (&Node, usize), (b, j): (&Node, usize)) -> Vec<f64> {
    let vector = |rows: &[Row; 3], lane: usize| Vec3::from(rows.map(|row| f64::from(row[lane])));
    let axes_a = a.axes.map(|rows| vector(&rows, i));
    let axes_b = b.axes.map(|rows| placement.pose.rotate(&vector(&rows, j)));
    let between = placement.pose.rotate(&vector(&b.centre, j)) + placement.offset - vector(&a.centre, i);
    let radius =
        |axes: &[Vec3; 3], half: Vec3, along: &Vec3| (0..3).map(|k| half[k] * axes[k].dot(along).abs()).sum::<f64>();
    let crossings = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(p, q)| axes_a[p].cross(&axes_b[q]));
    let gap = |along: Vec3| {
        between.dot(&along).abs()
            - radius(&axes_a, vector(&a.half, i), &along)
            - radius(&axes_b, vector(&b.half, j), &along)
    };
    axes_a.into_iter().chain(axes_b).chain(crossings).map(gap).collect()
}

#[inline(always)]
fn lane_gaps<S: Simd>(simd: S, placement: &Placement, a: &Node, (b, j): (&Node, usize)) -> Vec<Row> {
    let pairs = BoxPairs::new(&Boxes::load(simd, a), &Boxes::one_moved(simd, b, j, &placement.into[0]));
    let edges = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(p, q)| pairs.edge_gap(p, q).to_array());
    pairs.face_gaps().into_iter().flat_map(store).chain(edges).collect()
}

#[test]
fn every_lane_at_every_level_is_within_the_margin_of_the_scalar_gap() {
    let (forest, pose) = (forest(&sheet(12, 0.1), &sheet(12, 0.2)), tilted(0.1));
    let placement = Placement::new(&forest, &pose);
    let (of_a, of_b) = forest.nodes[1..].split_at(forest.first_node_of_b as usize - 1);
    for (a, b) in of_a.iter().flat_map(|a| of_b.iter().map(move |b| (a, b))) {
        for (level, j) in [Level::new(), Level::baseline(), Level::fallback()].into_iter().zip(0..used(&b.links)) {
            let rows = dispatch!(level, simd => lane_gaps(simd, &placement, a, (b, j)));
            for i in 0..used(&a.links) {
                let margin = f64::from(placement.box_margin().at(a.reach[i] + b.reach[j]));
                for (row, gap) in rows.iter().zip(scalar_gaps(&placement, (a, i), (b, j))) {
                    assert!((f64::from(row[i]) - gap).abs() < margin / 4.0, "{} for {gap}", row[i]);
                }
            }
        }
    }
}

#[test]
fn a_vast_floor_does_not_blur_the_detail_on_it() {
    let (mut a, b) = (sheet(40, 0.05), sheet(40, 0.05));
    a.push([Vec3::new(-1e6, -1e6, -9.0), Vec3::new(2e6, -1e6, -9.0), Vec3::new(0.0, 1e6, -9.0)]);
    let (forest, pose, mut counters) = (forest(&a, &b), tilted(0.5), Counters::default());
    super::distance::search(Level::new(), &Placement::new(&forest, &pose), &mut Default::default(), &mut counters);
    // Only the floor's own leaf may have to meet all of B.
    assert!(counters.triangle_tests < (2 * WIDTH * b.len()) as u64, "{counters:?}");
}
