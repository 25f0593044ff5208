//! From the steps of a world to what its errors have led to.

use nearmiss_core::problem::{Better, Record, Score, Unit, scores};

use super::episodes::Episodes;
use super::film;
use super::trajectory::{APART, Bodies};
use crate::scene::{Moment, Role, WorldScene};

const STEPS_LATE: Score =
    Score::new("mean_steps_late", Unit::Number, ["Steps late", "mean"]).better(Better::NearerZero);
const PENETRATION: Score =
    Score::new("max_penetration", Unit::Share, ["Penetration", "greatest, of size"]).greatest();
const TUNNELLED: Score = Score::new("tunnelled", Unit::Count, ["Tunnelled", "bodies"]);
const ENERGY_DRIFT: Score =
    Score::new("energy_drift", Unit::Share, ["Energy drift", "of energy in play"])
        .better(Better::NearerZero);
const DIVERGED: Score = Score::or_else("diverged_s", Unit::Seconds, ["Diverges", "after"], "never")
    .better(Better::Higher);

const MISSED_REACTIONS: Score =
    Score::new("missed_reactions", Unit::Count, ["Reactions", "missed"]);
const PHANTOM_REACTIONS: Score =
    Score::new("phantom_reactions", Unit::Count, ["Reactions", "phantom"]);

pub(super) const SCORES: [Score; 7] = [
    STEPS_LATE,
    MISSED_REACTIONS,
    PHANTOM_REACTIONS,
    PENETRATION,
    TUNNELLED,
    ENERGY_DRIFT,
    DIVERGED,
];

/// The reactions of the exact run that a run lacks, and its own that the exact run lacks. Two of
/// one actor match if they begin within half of their clip. `None` if no actor reacts to anything.
fn wrong_reactions(scene: &WorldScene, runs: [&[&Moment]; 2]) -> Option<[usize; 2]> {
    let mut wrong = None;
    for (index, object) in (0..).zip(&scene.objects) {
        let Role::Actor { figure, on_hit: Some(reaction), .. } = object.role else { continue };
        let near = scene.figures[figure].rig.clips()[reaction.clip].duration() / 2.0 / scene.dt;
        let [own, exact] = runs.map(|run| {
            Vec::from_iter((0..run.len()).filter(|&step| run[step].reactions.contains(&index)))
        });
        // Two reactions of an actor are a whole clip apart, so none can match twice.
        let is_matched =
            |step: &&usize| own.iter().any(|it| (it.abs_diff(**step) as f64) < near.max(0.5));
        let matched = exact.iter().filter(is_matched).count();
        let [missed, phantom] = wrong.unwrap_or([0; 2]);
        wrong = Some([missed + exact.len() - matched, phantom + own.len() - matched]);
    }
    wrong
}

/// The record must have its frames.
pub(super) fn add(
    record: &mut Record,
    scene: &WorldScene,
    [run, exact]: [&[&Moment]; 2],
    wants_film: bool,
) {
    let (row, Episodes { true_count, missed, merged, phantom, delays }) =
        (&mut record.row, Episodes::of(run, exact));
    let [early, late] =
        [-1, 1].map(|sign| delays.iter().filter(|delay| delay.signum() == sign).count() as u64);
    for (score, count) in
        scores::OF_EVENTS.iter().zip([true_count, missed, merged, phantom, early, late])
    {
        row.set(score, count as f64);
    }
    row.set(
        &STEPS_LATE,
        (!delays.is_empty()).then(|| delays.iter().sum::<i64>() as f64 / delays.len() as f64),
    );
    if let Some([missed, phantom]) = wrong_reactions(scene, [run, exact]) {
        row.set(&MISSED_REACTIONS, missed as f64);
        row.set(&PHANTOM_REACTIONS, phantom as f64);
    }
    if let Some(bodies) = Bodies::of(scene, run) {
        let divergence = bodies.divergence(run, exact);
        row.set(
            &DIVERGED,
            divergence.iter().position(|&apart| apart > APART).map(|step| step as f64 * scene.dt),
        );
        record
            .frames
            .iter_mut()
            .zip(divergence)
            .for_each(|(frame, apart)| frame.divergence = Some(apart));
        row.set(&TUNNELLED, bodies.tunnelled(run) as f64);
        row.set(&PENETRATION, bodies.penetration(run));
        let energy = |moment: &Moment| moment.kinetic_energy + moment.potential_energy;
        let in_play = |moment: &&Moment| {
            moment.kinetic_energy.max((moment.potential_energy - exact[0].potential_energy).abs())
        };
        let scale = exact.iter().map(in_play).fold(0.0, f64::max);
        row.set(
            &ENERGY_DRIFT,
            Some((energy(run[run.len() - 1]) - energy(run[0])) / scale)
                .filter(|drift| drift.is_finite()),
        );
    }
    if wants_film {
        let shoot = |trial: Option<&String>, run| {
            film::shoot(scene, run, exact, &row.scene, trial.cloned())
        };
        record.films =
            [shoot(None, exact), shoot(Some(&row.trial), run)].into_iter().flatten().collect();
    }
}
