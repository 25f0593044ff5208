//! The lanes against scalar `f64`, and the shape of the tree.

mod cliffs;

use fearless_simd::prelude::*;
use nearmiss_geometry::{self as geometry, Counters, NoProbe, Pose, Triangle, Vec3};
use rayon::prelude::*;

use super::placement::Placement;
use super::separation::widest_gap;
use super::tasks::Stack;
use super::tree::{Node, OF_B, Row, UNUSED, WIDTH};
use super::visitors::VisitingBox;
use super::{Mesh, Options, Workspace};
use crate::kernels::Instructions;
use crate::kernels::simd::dispatch_widest;

/// A wavy sheet, 1 across.
fn sheet(cuts: u32, height: f64) -> Vec<Triangle> {
    let point = |i: u32, j: u32| {
        let (x, y) = (f64::from(i) / f64::from(cuts) - 0.5, f64::from(j) / f64::from(cuts) - 0.5);
        Vec3::new(x, y, height * (9.0 * x).sin() * (7.0 * y).cos())
    };
    let square = |(i, j)| {
        [
            [point(i, j), point(i + 1, j), point(i + 1, j + 1)],
            [point(i, j), point(i + 1, j + 1), point(i, j + 1)],
        ]
    };
    (0..cuts).flat_map(|i| (0..cuts).map(move |j| (i, j))).flat_map(square).collect()
}

fn built(triangles: &[Triangle]) -> Mesh {
    Mesh::new(geometry::Mesh::from_triangles(triangles).unwrap())
}

fn tilted(height: f64) -> Pose {
    Pose::new(Vec3::new(0.1, -0.05, height), [0.1, 0.05, 0.3, 1.0]).unwrap()
}

fn used(lanes: &[u32; WIDTH]) -> usize {
    lanes.iter().filter(|&&lane| lane != UNUSED).count()
}

#[test]
fn nodes_and_leaves_are_mostly_full() {
    let mesh = built(&sheet(70, 0.1));
    let tree = mesh.surface().tree;
    assert!(tree.nodes.iter().map(|node| used(&node.links)).sum::<usize>() > 5 * tree.nodes.len());
    assert!(tree.leaves.iter().map(|leaf| used(&leaf.ids)).sum::<usize>() > 6 * tree.leaves.len());
}

/// The ten gaps between a box of A and a box of B, from their definition.
fn scalar_gaps(placement: &Placement, (a, i): (&Node, usize), (b, j): (&Node, usize)) -> Vec<f64> {
    let vector = |rows: &[Row; 3], lane: usize| Vec3::from(rows.map(|row| f64::from(row[lane])));
    let axes_a = a.axes.map(|rows| vector(&rows, i));
    let axes_b = b.axes.map(|rows| placement.pose.rotate(&vector(&rows, j)));
    let between =
        placement.pose.rotate(&vector(&b.centre, j)) + placement.offset - vector(&a.centre, i);
    let radius = |axes: &[Vec3; 3], half: Vec3, along: &Vec3| {
        (0..3).map(|k| half[k] * axes[k].dot(along).abs()).sum::<f64>()
    };
    let crossings = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(p, q)| axes_a[p].cross(&axes_b[q]));
    let gap = |along: Vec3| {
        between.dot(&along).abs()
            - radius(&axes_a, vector(&a.half, i), &along)
            - radius(&axes_b, vector(&b.half, j), &along)
    };
    axes_a.into_iter().chain(axes_b).chain(crossings).map(gap).collect()
}

#[cfg_attr(optimised, inline(always))]
fn lane_gaps<S: Simd>(simd: S, placement: &Placement, task: (u32, u32)) -> Row {
    let ([a, b], mut tasks) = (placement.trees, Stack::default());
    tasks.pusher(1).push_one(task, true);
    let mut room = VisitingBox::room::<1>(a, &a.nodes[0]);
    widest_gap(
        simd,
        &VisitingBox::carry::<false, S>(
            simd,
            placement,
            [&a.nodes, &b.nodes],
            &mut tasks,
            &mut room,
        )[0],
    )
    .to_array()
}

#[test]
fn every_level_gives_the_same_bits_within_the_margin_of_the_scalar_gap() {
    let (meshes, pose) = ([0.1, 0.2].map(|height| built(&sheet(12, height))), tilted(0.1));
    let placement = Placement::new(meshes.each_ref().map(Mesh::surface), &pose);
    let [of_a, of_b] = placement.trees;
    let is_used = |&slot: &u32| of_b.slot(slot).0.links[slot as usize % WIDTH] != UNUSED;
    let slots = (0..(of_b.nodes.len() * WIDTH) as u32).filter(is_used);
    for task @ (slot, open) in
        slots.flat_map(|slot| (1..of_a.nodes.len() as u32).map(move |open| (slot | OF_B, open)))
    {
        let rows =
            [Instructions::Best, Instructions::Avx2, Instructions::Baseline, Instructions::Scalar]
                .map(|it| dispatch_widest!(it.level(), simd => lane_gaps(simd, &placement, task)));
        assert!(rows.iter().all(|row| *row == rows[0]));
        let (a, (b, j)) = (&of_a.nodes[open as usize], of_b.slot(slot));
        for (i, &lane) in rows[0].iter().enumerate().take(used(&a.links)) {
            let gap = scalar_gaps(&placement, (a, i), (b, j)).into_iter().fold(f64::MIN, f64::max);
            assert!(
                (f64::from(lane) - gap).abs()
                    < f64::from(placement.box_margin().at(a.reach[i] + b.reach[j])) / 4.0,
                "{lane} for {gap}"
            );
        }
    }
}

#[test]
fn a_vast_floor_does_not_blur_the_detail_on_it() {
    let (mut a, b) = (sheet(40, 0.05), sheet(40, 0.05));
    a.push([Vec3::new(-1e6, -1e6, -9.0), Vec3::new(2e6, -1e6, -9.0), Vec3::new(0.0, 1e6, -9.0)]);
    let (meshes, pose, mut counters) = ([built(&a), built(&b)], tilted(0.5), Counters::default());
    let placement = Placement::new(meshes.each_ref().map(Mesh::surface), &pose);
    super::distance::search(
        &mut super::best::Best::none(&placement),
        &mut Default::default(),
        &mut counters,
    );
    assert!(counters.triangle_tests < b.len() as u64, "{counters:?}");
}

fn tetrahedron(size: f64) -> geometry::Mesh {
    let vertices = [Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::z()].map(|vertex| vertex * size);
    geometry::Mesh::new(vertices.into(), vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap()
}

#[test]
fn meshes_that_are_built_once_meet_each_other_at_any_size_from_any_thread() {
    let sizes = [1e-40, 3e-5, 1e-3, 1.0, 3e7, 1e40];
    let meshes = sizes.map(|size| Mesh::unprepared(tetrahedron(size), Options::default()));
    let pairs: Vec<_> =
        (0..sizes.len()).flat_map(|a| (0..sizes.len()).map(move |b| (a, b))).collect();
    pairs.par_iter().for_each_init(Workspace::default, |workspace, &(a, b)| {
        let (pair, larger) = ([&meshes[a], &meshes[b]], sizes[a].max(sizes[b]));
        workspace.restart(true);
        assert!(workspace.intersect(pair, &Pose::IDENTITY, &mut NoProbe));
        let below = Pose::IDENTITY.shifted(&(-Vec3::z() * 2.0 * larger));
        let distance = workspace.distance(pair, &below, &mut NoProbe).distance;
        assert!(
            (distance - (2.0 * larger - sizes[b])).abs() < 1e-12 * larger,
            "{a} {b}: {distance}"
        );
        assert_eq!(workspace.overlap(pair, &below, &mut NoProbe), Ok(false));
        let inside = Pose::IDENTITY.shifted(&Vec3::repeat(sizes[a] / 8.0));
        assert_eq!(workspace.overlap(pair, &inside, &mut NoProbe), Ok(true), "{a} {b}");
    });
}

#[test]
fn a_warm_start_from_other_meshes_does_no_harm() {
    let (large, small, mut workspace) =
        (built(&sheet(12, 0.1)), Mesh::new(tetrahedron(1.0)), Workspace::default());
    workspace.restart(true);
    assert!(
        workspace.first_pair([&large; 2], &tilted(0.0), &mut NoProbe).is_some_and(|ids| ids[0] > 3)
    );
    assert!(workspace.intersect([&small; 2], &Pose::IDENTITY, &mut NoProbe));
}

#[test]
fn a_sheet_is_refused_as_a_solid_by_its_side() {
    let (solid, flat) = (Mesh::new(tetrahedron(1.0)), built(&sheet(4, 0.1)));
    let refusal =
        Workspace::default().overlap([&solid, &flat], &Pose::IDENTITY, &mut NoProbe).unwrap_err();
    assert!(refusal.to_string().starts_with("mesh B bounds no solid"), "{refusal}");
}

#[test]
fn within_agrees_with_distance_and_does_less() {
    let (mesh, mut space) = (built(&sheet(40, 0.1)), Workspace::default());
    for pose in [0.5, 3.0, 1e6].map(tilted) {
        let [mut finding, mut near, mut wide] = [Counters::default(); 3];
        let distance = space.distance([&mesh; 2], &pose, &mut finding).distance;
        let mut within =
            |margin: f64, probe: &mut Counters| space.within([&mesh; 2], &pose, margin, probe);
        let margins = [0.0, distance * (1.0 - 1e-10), distance, f64::INFINITY];
        assert_eq!(
            margins.map(|margin| within(margin, &mut Counters::default())),
            [false, false, true, true]
        );
        assert!(!within(distance / 2.0, &mut near) && within(distance * 2.0, &mut wide));
        assert!(
            near.volume_tests.max(wide.volume_tests) < finding.volume_tests,
            "{near:?} {wide:?} {finding:?}"
        );
    }
}
