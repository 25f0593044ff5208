//! One frame's work: follow the kept pairs, draw new ones, and keep those that end close
//! (Raghupathi et al. 2004).

use nearmiss_core::Probe;
use nearmiss_geometry::{Pose, Witness};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::SampledFeatures;
use super::climb::{Climber, End, Trails};
use super::surface::Surface;
use super::table::{Pair, mix};

/// Parallel faces have as many local minima as triangles, so only the nearest are kept.
const MOST_KEPT_APART: usize = 64;

/// One pair finds a whole contact region again. Keeping one in this many also follows a region that
/// splits.
const CONTACTS_PER_KEPT: usize = 8;

/// Two surfaces, or one that is searched against itself.
pub(crate) struct Surfaces {
    pub(super) a: Surface,
    pub(super) b: Option<Surface>,
    pub(super) seed: u64,
    /// The keep distance, as a length.
    pub(super) keep: f64,
    /// The frames that it has followed. It is zero where nothing deforms.
    pub(super) updates: u64,
}

/// The pairs that pass from frame to frame, and working space.
#[derive(Default)]
pub(crate) struct Tracker {
    kept: Vec<Pair>,
    /// The queries since it last forgot.
    age: u64,
    apart: Vec<(f64, Pair)>,
    leaves: Vec<[u32; 2]>,
    trails: Trails,
}

/// What a search is for.
pub(super) enum Goal<'a> {
    AnyContact,
    AllContacts(&'a mut Vec<Pair>),
    Distance(&'a mut Witness),
}

impl Tracker {
    pub(super) fn forget(&mut self) {
        self.kept.clear();
        self.age = 0;
    }

    /// Tells whether it stopped at a contact, which it never does when all are wanted.
    pub(super) fn search<P: Probe>(
        &mut self,
        options: &SampledFeatures,
        surfaces: &Surfaces,
        pose: &Pose,
        mut goal: Goal,
        probe: &mut P,
    ) -> bool {
        let Self { kept, age, apart, leaves, trails } = self;
        let (sides, within) =
            ([&surfaces.a, surfaces.b.as_ref().unwrap_or(&surfaces.a)], surfaces.b.is_none());
        let closest = matches!(goal, Goal::Distance(_)).then_some(Witness::NONE);
        trails.clear();
        apart.clear();
        let mut climber = Climber {
            options,
            sides,
            within,
            pose,
            inverse: pose.inverse(),
            trails,
            probe,
            closest,
        };
        let mut follow = |climber: &mut Climber<P>, pair: Pair| {
            match (climber.climb(pair), &mut goal) {
                (End::Contact(pair), Goal::AllContacts(found)) => climber.spread(pair, found),
                (End::Contact(pair), _) => return Some(pair),
                (End::Apart(pair, gap), _) if options.coherence && gap <= surfaces.keep => {
                    apart.push((gap, pair))
                }
                _ => {}
            }
            None
        };
        let mut contact = kept.iter().find_map(|&pair| follow(&mut climber, pair));

        // A distance needs some pair to measure, whatever the options.
        let first = *age == 0 && surfaces.updates <= 1;
        if contact.is_none()
            && (options.resample || first || (closest.is_some() && kept.is_empty()))
        {
            let guides = sides[0].guide.as_ref().zip(sides[1].guide.as_ref());
            leaves.clear();
            match guides {
                Some((a, _)) if within => a.overlaps_within(climber.probe, leaves),
                Some((a, b)) => a.overlaps(b, pose, climber.probe, leaves),
                None => {}
            }
            if guides.is_none() || !leaves.is_empty() || closest.is_some() {
                let mut rng = stream(surfaces, pose, *age);
                let mut below = |count: usize| rng.random_range(0..count as u32);
                let mut draw = || match guides {
                    Some((a, b)) if !leaves.is_empty() => {
                        let [i, j] = leaves[below(leaves.len()) as usize];
                        [a.patch(i as usize), b.patch(j as usize)]
                            .map(|patch| patch[below(patch.len()) as usize])
                    }
                    _ => sides.map(|side| below(side.mesh.triangle_count())),
                };
                contact = (0..options.samples).find_map(|_| follow(&mut climber, draw()));
            }
        }

        *age += 1;
        kept.clear();
        kept.extend(contact);
        match goal {
            Goal::AllContacts(found) if options.spread => {
                kept.extend(found.iter().step_by(CONTACTS_PER_KEPT))
            }
            Goal::AllContacts(found) => kept.extend(found.iter()),
            Goal::Distance(witness) => *witness = climber.closest.unwrap_or(Witness::NONE),
            Goal::AnyContact => {}
        }
        apart.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        apart.dedup();
        kept.extend(apart.iter().take(MOST_KEPT_APART).map(|&(_, pair)| pair));
        contact.is_some()
    }
}

/// Draws that depend on the sample, and not on the thread that answers it. The translation's
/// exponents are left out, so that scaling a scene by a power of two changes no draw.
fn stream(surfaces: &Surfaces, pose: &Pose, age: u64) -> ChaCha8Rng {
    let (rotation, translation) = (pose.rotation().iter(), pose.translation().iter());
    let place =
        rotation.map(|x| x.to_bits()).chain(translation.map(|x| x.to_bits() << 12)).fold(1, mix);
    let words = [surfaces.seed, place, surfaces.updates, age].map(u64::to_le_bytes);
    ChaCha8Rng::from_seed(std::array::from_fn(|i| words[i / 8][i % 8]))
}
