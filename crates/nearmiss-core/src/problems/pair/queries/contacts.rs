//! `contacts`: where the surfaces meet, which way they part, and how deep they are in.

use nearmiss_geometry::{Connectivity, ContactPoint, Manifold, Pose, Vec3};
use nearmiss_oracle::PairOracle;

use super::pairs::Pairs;
use crate::problem::{
    Answer, Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores, Verdict,
    number, scores,
};
use crate::problems::pair::diagrams;
use crate::problems::pair::passes::{Ask, At, Scratch};
use crate::score::placement::{Placement, angle};
use crate::{Capabilities, Guarantee, PairBackend, PairScene, Probe, Query, Unsupported};

/// The most contacts of one answer that are judged, where they are not the oracle's own.
const MOST_JUDGED: usize = 64;

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Where do the surfaces meet, which way do they part, and how deep are they in?
    pub const Contacts: Self = Self::new("contacts");
}

/// Answers [`Query::Contacts`] by itself. A backend that has [`Pairs`] can have them derived
/// instead.
pub trait Contacts: PairBackend {
    /// Pushes the contacts, in A's frame, or with `first_only` any one of them. `found` starts
    /// empty.
    fn contacts(
        &self,
        model: &Self::Model,
        pose: &Pose,
        first_only: bool,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<ContactPoint>,
    );
}

impl<B: PairBackend> Capabilities<B> {
    /// Claims [`Query::Contacts`].
    pub fn contacts(&mut self) -> &mut Self
    where
        B: Contacts,
    {
        self.pair_query::<ContactsQuery>().posable::<ContactsQuery>()
    }

    /// Claims [`Query::Contacts`], with the point, the normal and the depth derived from the
    /// backend's pairs.
    pub fn contacts_from_pairs(&mut self) -> &mut Self
    where
        B: Pairs,
    {
        self.pair_query::<ContactsQuery<true>>().posable::<ContactsQuery<true>>()
    }
}

pub(crate) struct ContactsQuery<const FROM_PAIRS: bool = false>;

impl<B: Contacts> Ask<B> for ContactsQuery {
    fn ask(at: At<B>, probe: &mut impl Probe, contacts: &mut Vec<ContactPoint>) {
        contacts.clear();
        at.backend.contacts(
            &at.prepared.model,
            at.pose,
            at.first_only,
            &mut at.scratch.own,
            probe,
            contacts,
        );
    }
}

impl<B: Pairs> Ask<B> for ContactsQuery<true> {
    const DERIVES_CONTACTS: bool = true;

    fn ask(at: At<B>, probe: &mut impl Probe, contacts: &mut Vec<ContactPoint>) {
        let Scratch { own, pairs, manifold } = at.scratch;
        pairs.clear();
        if at.first_only {
            pairs.extend(at.backend.first_pair(&at.prepared.model, at.pose, own, probe));
        } else {
            at.backend.pairs(&at.prepared.model, at.pose, own, probe, pairs);
        }
        // In one order the sums round alike, so all exact backends give the same bits.
        pairs.sort_unstable();
        contacts.clear();
        if let Some(connectivity) = &at.prepared.connectivity {
            manifold.derive(at.meshes, connectivity.each_ref(), at.pose, pairs, contacts);
        }
    }
}

impl<const FROM_PAIRS: bool> Question for ContactsQuery<FROM_PAIRS> {
    const QUERY: Query = Query::Contacts;
    type Scene = PairScene;
    type Answer = Vec<ContactPoint>;
    type Truth = Vec<ContactPoint>;

    fn describe() -> QueryDescription {
        let definition = "Points where the surfaces meet, each with a normal and a depth. A hit is \
            to have any. The greatest depth is scored, and the mean normal, weighted by depth, \
            against the contacts that follow from the oracle’s pairs of triangles.";
        let of_depths = QueryDescription::new(ErrorKind::Hit, definition).with(&scores::OF_SIZES);
        of_depths.with(&scores::OF_NORMALS).with(&[scores::WRONG_POINTS])
    }

    fn truth(scene: &PairScene, done: Done) -> Result<Vec<Self::Truth>, Unsupported> {
        let connectivity = [&scene.a, &scene.b].map(|first| Connectivity::of(first));
        scene.by_meshes(done, |meshes @ [a, b], each| {
            let oracle = PairOracle::new(a, b);
            Ok(each(&|_, pose| {
                let mut contacts = Vec::new();
                Manifold::default().derive(
                    meshes,
                    connectivity.each_ref(),
                    pose,
                    &oracle.pairs(pose),
                    &mut contacts,
                );
                contacts
            }))
        })
    }

    fn judge(scene: &PairScene, answers: &[Self::Answer], truths: &[Self::Truth]) -> Scores {
        let is_plain =
            |sample: usize| answers[sample] == truths[sample] || answers[sample].is_empty();
        let faults = (!(0..truths.len()).all(is_plain)).then(|| {
            scene.on_surfaces(&|| (), |oracle, sample, pose| {
                (!is_plain(sample)).then(|| {
                    wrong_point_and_normal(
                        oracle,
                        [&answers[sample], &truths[sample]],
                        pose,
                        scene.tolerance(sample),
                    )
                })
            })
        });
        let verdict = |(sample, (said, is)): (usize, (&Self::Answer, &Self::Truth))| {
            let mut placement = Placement::of_normal(angle(&mean_normal(said), &mean_normal(is)));
            if let Some(faults) = faults.as_ref().and_then(|faults| faults[sample]) {
                [placement.wrong_point, placement.wrong_normal] = faults;
            }
            let depth = Verdict::of_length(
                [-deepest(said), -deepest(is)],
                |x| x < 0.0,
                scene.tolerance(sample),
                scene.unit(),
            );
            Verdict {
                misplaced: depth
                    .is_wrong()
                    .then(|| format!("a depth of {} for {}", deepest(said), deepest(is))),
                error: depth.error,
                both_zero: depth.both_zero,
                value: depth.value,
                has_point: !said.is_empty(),
                placement,
                ..Verdict::of_hit(!said.is_empty(), !is.is_empty())
            }
        };
        Scores::of_rates_and_sizes(answers.iter().zip(truths).enumerate().map(verdict).collect())
    }

    /// Contacts that are derived from exact pairs are the oracle's own.
    fn fault(answer: &Self::Answer, truth: &Self::Truth, guarantee: Guarantee) -> Option<String> {
        let is_derived = answer.iter().any(|contact| contact.triangles.is_some());
        (guarantee == Guarantee::Exact && is_derived && answer != truth)
            .then(|| format!("gives {answer:?} instead of {truth:?}"))
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        diagrams::of(trial, samples, |diagram, posed, said, is| {
            diagrams::contacts(diagram, posed, [said, is])
        })
    }
}

/// Zero if there is none, and NaN if any depth is.
fn deepest(contacts: &[ContactPoint]) -> f64 {
    contacts
        .iter()
        .map(|contact| contact.depth)
        .fold(0.0, |most, it| if it > most || it.is_nan() { it } else { most })
}

/// Each contact counts by its depth, unless the meshes only touch.
fn mean_normal(contacts: &[ContactPoint]) -> Vec3 {
    let weighted: Vec3 = contacts.iter().map(|contact| contact.normal * contact.depth).sum();
    let plain = || contacts.iter().map(|contact| contact.normal).sum::<Vec3>().try_normalize(0.0);
    weighted.try_normalize(0.0).or_else(plain).unwrap_or_default()
}

/// A point must be within its depth of both surfaces, and a normal must be that of the nearest true
/// contact.
fn wrong_point_and_normal(
    oracle: &PairOracle,
    [said, is]: [&[ContactPoint]; 2],
    pose: &Pose,
    tolerance: f64,
) -> [bool; 2] {
    let mut some = said.iter().step_by(said.len().div_ceil(MOST_JUDGED));
    let is_turned = |own: &ContactPoint| {
        let apart = |other: &ContactPoint| (other.point - own.point).norm();
        let nearest = is.iter().map(apart).fold(f64::INFINITY, f64::min) + tolerance;
        let angles = is
            .iter()
            .filter(|it| apart(it) <= nearest)
            .filter_map(|it| angle(&own.normal, &it.normal));
        Placement::of_normal(angles.reduce(f64::min)).wrong_normal
    };
    let is_placed = |own: &ContactPoint| {
        (0..2).all(|side| oracle.away(side, pose, &own.point) <= own.depth + tolerance)
    };
    [!some.clone().all(is_placed), some.any(is_turned)]
}

impl Answer for Vec<ContactPoint> {
    const COLUMNS: &[&str] = &["px", "py", "pz", "nx", "ny", "nz", "depth"];
    const FORM: &str = "a point, a normal and a depth for each contact";

    fn headline(&self) -> String {
        self.len().to_string()
    }

    fn details(&self, _: &Verdict) -> Vec<String> {
        match self.iter().max_by(|a, b| a.depth.total_cmp(&b.depth)) {
            Some(deepest) => deepest
                .point
                .iter()
                .chain(&deepest.normal)
                .chain([&deepest.depth])
                .copied()
                .map(number)
                .collect(),
            None => vec![String::new(); Self::COLUMNS.len()],
        }
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let (contacts, []) = numbers.as_chunks() else { return None };
        let contact = |&[x, y, z, u, v, w, depth]: &[f64; 7]| {
            ContactPoint::new(Vec3::new(x, y, z), Vec3::new(u, v, w), depth)
        };
        Some(contacts.iter().map(contact).collect())
    }
}
