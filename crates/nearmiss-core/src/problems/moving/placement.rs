//! The point and the normal of a first contact, judged at the time that the answer gives.

use std::sync::OnceLock;

use nearmiss_geometry::moving::Motion;
use nearmiss_geometry::{
    Connectivity, Manifold, Pose, Triangle, Vec3, closest_point_on_triangle, parting_directions,
    parts, triangle_distance,
};
use nearmiss_oracle::PairOracle;
use rayon::prelude::*;

use super::scene::MovingScene;
use super::touch::Touch;
use crate::score::placement::{ANGLE_TOLERANCE, Placement, angle, is_unit};

/// A time is right within 10⁻⁹ of the step, so a place is right within this share of the bodies'
/// reach.
const TOLERANCE: f64 = 1e-9;

/// Bodies that cross from the start have no one normal. One within this many radians of a contact's
/// is right.
const CROSSING_TOLERANCE: f64 = std::f64::consts::FRAC_PI_4;

pub(super) fn judge_all(scene: &MovingScene, answers: &[Option<Touch>]) -> Vec<Placement> {
    let placed = |answer: &Option<Touch>| {
        answer.filter(|it| it.point.or(it.normal).is_some() && (0.0..=1.0).contains(&it.time))
    };
    if answers.iter().all(|answer| placed(answer).is_none()) {
        return vec![Placement::default(); answers.len()];
    }
    let judge = Judge {
        scene,
        oracle: PairOracle::new(scene.a.core(), scene.b.core()),
        connectivity: OnceLock::new(),
    };
    let each = |(answer, motion)| {
        placed(answer).map(|touch| judge.touch(&touch, motion)).unwrap_or_default()
    };
    answers.par_iter().zip(&*scene.motions).map(each).collect()
}

struct Judge<'a> {
    scene: &'a MovingScene,
    oracle: PairOracle<'a>,
    connectivity: OnceLock<[Connectivity; 2]>,
}

impl Judge<'_> {
    /// An answer that stops short leaves a gap. Its point must then lie in that gap, and its normal
    /// run across it.
    fn touch(&self, touch: &Touch, motion: &Motion) -> Placement {
        let (MovingScene { a, b, .. }, pose) = (self.scene, motion.pose_at(touch.time));
        let (tolerance, apart) = (
            TOLERANCE * (a.reach() + motion.reach(b.reach())),
            self.oracle.distance(&pose).distance,
        );
        let reaches = [a, b]
            .map(|body| body.radius() + (apart - a.radius() - b.radius()).max(0.0) + tolerance);
        let is_on_both =
            |point: Vec3| (0..2).all(|side| self.oracle.away(side, &pose, &point) <= reaches[side]);
        let point = touch.point.filter(|&point| is_on_both(point));
        let angle = touch.normal.and_then(|normal| {
            let ids = self.oracle.pairs_within(&pose, apart + tolerance);
            let all: Vec<_> = ids
                .iter()
                .map(|&[i, j]| [a.core().triangle(i), pose.apply_triangle(&b.core().triangle(j))])
                .collect();
            let is_at_point = |pair: &[Triangle; 2]| {
                let reaches_it = |point: Vec3, side: usize| {
                    (closest_point_on_triangle(&pair[side], &point) - point).norm() <= reaches[side]
                };
                point.is_none_or(|point| reaches_it(point, 0) && reaches_it(point, 1))
            };
            let here: Vec<_> = all.iter().copied().filter(is_at_point).collect();
            let here = if here.is_empty() { &all } else { &here };
            if apart > tolerance {
                return across_gap(&normal, here, tolerance);
            }
            // The cores of rounded bodies meet only once those are deep in each other.
            (a.radius() + b.radius() == 0.0).then_some(())?;
            let approach =
                (touch.time > 0.0 && motion.fastest_spin() == 0.0).then_some(motion.velocity());
            self.in_contact(
                &normal,
                Contact { pose: &pose, ids: &ids, all: &all, here, approach, tolerance },
            )
        });
        Placement {
            wrong_point: point.is_none() && touch.point.is_some(),
            ..Placement::of_normal(angle)
        }
    }

    /// The angle to the nearest right normal, where the cores meet.
    fn in_contact(
        &self,
        normal: &Vec3,
        Contact { pose, ids, all, here, approach, tolerance }: Contact,
    ) -> Option<f64> {
        let parts_all = |pairs: &[[Triangle; 2]], way: &Vec3| {
            pairs.iter().all(|pair| parts(pair, way, tolerance))
        };
        // Faces that lie on each other are parted either way. The rest of the contact tells which
        // is right, or the motion does.
        let is_reversed = |way: &Vec3| {
            parts_all(all, &-way) && !parts_all(all, way)
                || approach.is_some_and(|it| way.dot(it) < -tolerance)
        };
        if approach.is_some() && !is_reversed(normal) && is_of_two_features(normal, here, tolerance)
        {
            return Some(0.0);
        }
        let mut ways: Vec<Vec3> =
            parting_directions(here, tolerance).into_iter().map(|(way, _)| way).collect();
        ways.extend(is_unit(normal).then_some(*normal));
        ways.retain(|way| !is_reversed(way));
        let nearest = |ways: &mut dyn Iterator<Item = Vec3>| {
            ways.filter_map(|way| angle(normal, &way)).reduce(f64::min)
        };
        let of_whole = nearest(&mut ways.iter().copied().filter(|way| parts_all(here, way)));
        if approach.is_some()
            || parting_directions(all, tolerance).iter().any(|&(_, count)| count == all.len())
        {
            // In a groove no plane parts all the faces at the point, and one that parts any is
            // right.
            let parts_any = |way: &Vec3| here.iter().any(|pair| parts(pair, way, tolerance));
            return of_whole.or_else(|| nearest(&mut ways.iter().copied().filter(parts_any)));
        }
        let (meshes, mut contacts) = ([&**self.scene.a.core(), self.scene.b.core()], Vec::new());
        let connectivity = self.connectivity.get_or_init(|| meshes.map(Connectivity::of));
        Manifold::default().derive(meshes, connectivity.each_ref(), pose, ids, &mut contacts);
        let of_contacts = nearest(&mut contacts.iter().map(|contact| contact.normal));
        match contacts.iter().any(|contact| contact.depth > tolerance) {
            true => of_contacts.map(|angle| if angle <= CROSSING_TOLERANCE { 0.0 } else { angle }),
            false => of_whole.or(of_contacts),
        }
    }
}

/// The pairs of triangles that touch at one time.
struct Contact<'a> {
    pose: &'a Pose,
    ids: &'a [[u32; 2]],
    all: &'a [[Triangle; 2]],
    /// Those at the answer's point.
    here: &'a [[Triangle; 2]],
    /// B's velocity, if it has just arrived in a straight line.
    approach: Option<&'a Vec3>,
    tolerance: f64,
}

/// Whether a normal is that of a face, or of two crossed edges, and parts all the triangles at
/// those.
///
/// A graze just beside a corner is within tolerance of all the corner's triangles, and need not
/// part those.
fn is_of_two_features(normal: &Vec3, pairs: &[[Triangle; 2]], tolerance: f64) -> bool {
    let is_across = |[from, to]: &[Vec3; 2]| {
        normal.dot(&(to - from)).abs() < ANGLE_TOLERANCE * (to - from).norm()
    };
    let edges = |[p, q, r]: Triangle| [[p, q], [q, r], [r, p]];
    let parts_those = |is_one: &dyn Fn(&[Triangle; 2]) -> bool| {
        pairs.iter().filter(|it| is_one(it)).all(|it| parts(it, normal, tolerance))
    };
    let of_a_face = |pair: &[Triangle; 2], side: usize| {
        edges(pair[side]).iter().all(is_across) && parts_those(&|it| it[side] == pair[side])
    };
    let of_edges = |both @ [e, f]: [[Vec3; 2]; 2]| {
        both.iter().all(is_across)
            && triangle_distance(&[e[0], e[1], e[1]], &[f[0], f[1], f[1]]).distance <= tolerance
            && parts_those(&|it| {
                (0..2).all(|side| both[side].iter().all(|end| it[side].contains(end)))
            })
    };
    let is_of = |pair: &[Triangle; 2]| {
        of_a_face(pair, 0)
            || of_a_face(pair, 1)
            || edges(pair[0]).iter().any(|&e| edges(pair[1]).iter().any(|&f| of_edges([e, f])))
    };
    is_unit(normal) && pairs.iter().any(is_of)
}

/// A normal is right if the slab across it is as wide as the gap.
fn across_gap(normal: &Vec3, pairs: &[[Triangle; 2]], tolerance: f64) -> Option<f64> {
    let off = |pair @ [a, b]: &[Triangle; 2]| {
        let witness = triangle_distance(a, b);
        let is_right = is_unit(normal) && parts(pair, normal, tolerance - witness.distance);
        if is_right { Some(0.0) } else { angle(normal, &(witness.on_a - witness.on_b)) }
    };
    pairs.iter().filter_map(off).reduce(f64::min)
}
