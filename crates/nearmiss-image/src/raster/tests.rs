//! The rasteriser is watertight, at every instruction set.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;
use nearmiss_core::{Params, Settings, Value};
use nearmiss_geometry::{Mesh, Vec3};

use super::*;
use crate::view::Camera;

/// Each pixel's fragments, as level and facing.
#[derive(Default, PartialEq, Debug)]
struct Lists(Vec<[Vec<(i32, bool)>; 8]>);

impl Target for Lists {
    fn wants(&self, _: usize) -> bool {
        true
    }

    fn take<S: Simd>(
        &mut self,
        _: S,
        block: usize,
        Fragments { covered, exit, level, .. }: Fragments<S>,
    ) {
        (0..8)
            .filter(|&lane| covered.test(lane))
            .for_each(|lane| self.0[block][lane].push((level[lane], exit.test(lane))));
    }
}

/// A mesh in pixel coordinates, drawn over the pixels 0 to 31 of both axes.
fn pixels(mesh: &Mesh) -> Vec<Vec<(i32, bool)>> {
    let settings = Settings::from([("resolution".into(), Value::Integer(32))]);
    let body = Body::new(mesh, Inside::Nothing);
    let view = &Params::read(&settings, Camera::read).unwrap().0.around(&body);
    let shot = &Shot {
        view,
        bodies: std::slice::from_ref(&body),
        pose: &Pose::IDENTITY,
        goal: Goal::Picture,
        threads: 1,
    };
    let mut staged =
        [Staged { parts: vec![Bins::default()], ..Default::default() }, Staged::default()];
    let transform =
        Transform::new(&(nearmiss_geometry::Mat3::identity() * body.scale), &body.centre);
    let Staged { vertices, parts } = &mut staged[0];
    vertices.fill(&body, transform, [32.0, f32::INFINITY], 1);
    parts[0].fill(&body.triangles, 0, vertices.cells.as_flattened(), 1, 5);
    let band = Band {
        shot,
        staged: &staged,
        index: 0,
        rows: 0..16,
        columns: 8,
        last_level: view.last_level,
    };
    let [mut best, mut scalar] = [(); 2].map(|()| Lists(vec![Default::default(); band.blocks()]));
    band.draw(0, &mut best);
    band.draw_with(Fallback::new(), 0, &mut scalar);
    assert_eq!(best, scalar);
    (0..32 * 32)
        .map(|pixel| locate(pixel % 32, pixel / 32, 8))
        .map(|(block, lane)| best.0[block][lane].clone())
        .collect()
}

/// Numbers in [−1, 1].
fn noise(seed: u32) -> impl FnMut() -> f64 {
    let mut state = u64::from(seed);
    move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }
}

fn grid(cells: u32, mut point: impl FnMut(f64, f64) -> Vec3) -> Mesh {
    let vertices = (0..(cells + 1).pow(2))
        .map(|k| point((k % (cells + 1)).into(), (k / (cells + 1)).into()))
        .collect();
    let quad = |k: u32| {
        let [a, b, c, d] =
            [0, 1, cells + 2, cells + 1].map(|step| k / cells * (cells + 1) + k % cells + step);
        if k.is_multiple_of(3) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    };
    Mesh::new(vertices, (0..cells * cells).flat_map(quad).collect()).unwrap()
}

#[test]
fn a_sheet_covers_each_pixel_once_though_edges_and_vertices_lie_on_centres() {
    for (spacing, jitter) in
        [(0.5, 0.0), (1.0, 0.0), (3.0, 0.0), (24.0, 0.0), (1.0, 1e-6), (0.7, 0.15), (40.0, 9.0)]
    {
        let mut noise = noise(1);
        let sheet = grid(80, |i, j| {
            Vec3::new(
                (i - 2.0) * spacing + jitter * noise(),
                (j - 2.0) * spacing + jitter * noise(),
                5.0,
            )
        });
        assert!(
            pixels(&sheet).iter().all(|fragments| fragments.len() == 1),
            "spacing {spacing}, jitter {jitter}"
        );
    }
}

#[test]
fn every_ray_leaves_a_closed_mesh_as_often_as_it_enters() {
    for seed in 0..600 {
        let (mut noise, reach) = (noise(seed), [6.0, 40.0, 1e4, 1e9][seed as usize % 4]);
        let mut corner = |far: f64| {
            let point = Vec3::new(16.0 + far * noise(), 16.0 + far * noise(), 100.0 + noise());
            if seed % 3 == 0 { point.map(f64::round) } else { point }
        };
        let (a, b, c) = (corner(16.0), corner(reach), corner(reach));
        // Often a sliver.
        let d = if seed % 5 < 2 { a.lerp(&b, 0.25) } else { corner(16.0) };
        let mesh =
            Mesh::new(vec![a, b, c, d], vec![[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]).unwrap();
        for fragments in pixels(&mesh) {
            assert_eq!(
                2 * fragments.iter().filter(|(_, exit)| *exit).count(),
                fragments.len(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn depths_follow_the_plane() {
    let plane = |x: f64, y: f64| 1000.5 + 64.0 * x + 8.0 * y;
    let sheet = grid(5, |i, j| {
        Vec3::new(9.0 * i - 4.0, 9.0 * j - 4.0, plane(9.0 * i - 4.0, 9.0 * j - 4.0))
    });
    for (pixel, fragments) in pixels(&sheet).iter().enumerate() {
        assert_eq!(fragments[0].0, plane((pixel % 32) as f64, (pixel / 32) as f64) as i32);
    }
}
