//! Poses at set gaps before and past first contact, each verified by the oracle.

use crate::Value;
use nearmiss_geometry::{Mesh, Pose, Vec3};
use rayon::prelude::*;

use super::slide::{Course, Pair, shifted, surface_point};
use super::{LabelColumn, Poses, check_count};
use crate::random::{Purpose, Stream};
use nearmiss_formats::SceneError;

const WIDEST_GAP: f64 = 1e6;
/// Tries that aim at the middle of A's box. They do not depend on how the meshes are cut into
/// triangles.
const BOX_TRIES: usize = 8;
/// Tries that keep the first rotation and direction. Redrawing those at every miss would favour the
/// ones that hit easily.
const TRIES_A_COURSE: usize = 32;
const MOST_TRIES: usize = 256;
/// A verified distance is within this many slacks of its gap: one for the slide, one for measuring
/// it.
const TOLERANCE: f64 = 2.0;

/// `count` poses for each gap, which is a fraction of the smaller diagonal.
///
/// B, turned uniformly, slides in from far outside along a uniform direction. It stops where its
/// distance first equals a positive gap, at first contact for a gap of zero, and that far past
/// first contact for a negative gap. The oracle confirms the distance, or that the surfaces meet.
///
/// Sample `i` has gap `i % gaps.len()` and a random stream of its own, so a pass never dwells on
/// one gap or one region, and the thread count changes nothing. `done` is called once for each
/// pose, and ends the work if it unwinds.
pub fn gap_poses(
    a: &Mesh,
    b: &Mesh,
    gaps: &[f64],
    count: usize,
    seed: u64,
    done: &(dyn Fn() + Sync),
) -> Result<Poses, SceneError> {
    if gaps.is_empty() {
        return Err(SceneError::new(
            "`gaps` is empty; list at least one, as in `gaps: [0.1, -0.01]`",
        ));
    }
    let total = count.saturating_mul(gaps.len());
    check_count(total)?;
    let pair = Pair::new(a, b)?;
    gaps.iter().try_for_each(|&gap| check_gap(&pair, gap))?;
    // Adding zero turns −0 into +0, so that both get one label.
    let gaps: Vec<f64> = gaps.iter().cycle().take(total).map(|gap| gap + 0.0).collect();
    let poses = gaps.par_iter().enumerate().map(|(sample, &gap)| {
        place(&pair, gap, &mut Stream::new(seed, Purpose::GapPoses, sample)).inspect(|_| done())
    });
    let poses = poses.panic_fuse().collect::<Result<_, _>>()?;
    let values = gaps.iter().map(|&gap| Value::Number(gap).to_string()).collect();
    Ok(Poses {
        poses,
        labels: vec![LabelColumn { name: "gap".to_owned(), values }],
        gaps: Some(gaps),
        sequence: false,
        metres: None,
    })
}

fn check_gap(pair: &Pair<'_>, gap: f64) -> Result<(), SceneError> {
    let (shown, finest) = (Value::Number(gap), TOLERANCE * pair.slack(0.0) / pair.unit);
    if !(-WIDEST_GAP..=WIDEST_GAP).contains(&gap) {
        Err(SceneError::new(format!(
            "a gap cannot be {shown}; use a fraction of the diagonal within ±{WIDEST_GAP:e}"
        )))
    } else if gap != 0.0 && gap.abs() <= finest {
        Err(SceneError::new(format!(
            "a gap of {shown} is lost in the rounding of these coordinates; use 0, or a gap beyond \
             ±{finest:.1e}"
        )))
    } else {
        Ok(())
    }
}

fn place(pair: &Pair<'_>, gap: f64, stream: &mut Stream) -> Result<Pose, SceneError> {
    for round in 0..MOST_TRIES / TRIES_A_COURSE {
        let (turned, direction) =
            (Pose::new(Vec3::zeros(), stream.quaternion())?, stream.direction());
        for attempt in 0..TRIES_A_COURSE {
            let (from, to) = if round == 0 && attempt < BOX_TRIES {
                let target = pair.a.bounds();
                (
                    pair.b.bounds().centre(),
                    target.centre() + stream.in_cube().component_mul(&target.size()) / 2.0,
                )
            } else {
                (surface_point(pair.b, stream), surface_point(pair.a, stream))
            };
            if let Some(pose) = verified_slide(pair, &Course { turned, direction, from, to }, gap)?
            {
                return Ok(pose);
            }
        }
    }
    let cause = if gap < 0.0 {
        "that far past first contact, the surfaces no longer meet; use a gap nearer 0"
    } else {
        "the meshes never came that close; use a wider gap, or meshes whose triangles have area"
    };
    Err(SceneError::new(format!(
        "found no pose with a gap of {} in {MOST_TRIES} tries: {cause}",
        Value::Number(gap)
    )))
}

fn verified_slide(pair: &Pair<'_>, course: &Course, gap: f64) -> Result<Option<Pose>, SceneError> {
    let Some(pose) = pair.slide(course, gap)? else { return Ok(None) };
    let slack = pair.slack(gap);
    if gap > 0.0 {
        let error = pair.oracle.distance(&pose).distance - gap * pair.unit;
        return Ok((error.abs() <= TOLERANCE * slack).then_some(pose));
    }
    // A slide stops up to one slack short of contact, and closing that takes longer at a glancing
    // angle.
    let nudges: &[f64] = if gap == 0.0 { &[0.0, 1.0 / 64.0, 0.25, 2.0, 16.0] } else { &[0.0] };
    for nudge in nudges {
        let nudged = shifted(&pose, course.direction * (nudge * slack))?;
        if pair.oracle.intersect(&nudged) {
            return Ok(Some(nudged));
        }
    }
    Ok(None)
}
