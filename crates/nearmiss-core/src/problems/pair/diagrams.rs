//! Wrong samples of a pair of meshes, for the report's 3D view.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::Arc;

use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{ContactPoint, Mesh, Pose, Triangle, Vec3, Witness};
use nearmiss_oracle::PairOracle;

use super::scene::PairScene;
use crate::diagram::length;
use crate::diagram::marks::meeting;
use crate::problem::{Diagram, Examined, Question, Role, SceneData, spread};

/// The most pairs of triangles whose crossing is worked out, and the most that are drawn.
const MOST_CROSSINGS: [usize; 2] = [4000, 60];
const MOST_CONTACTS: usize = 24;

/// One sample's meshes.
pub(super) struct Posed<'a> {
    meshes: [&'a Mesh; 2],
    pose: &'a Pose,
    oracle: &'a dyn Fn() -> &'a PairOracle<'a>,
}

/// Both meshes in each sample, with what `mark` adds for its answer and its truth.
pub(super) fn of<Q: Question<Scene = PairScene>>(
    Examined { scene, answers, truths, .. }: Examined<Q>,
    samples: &[usize],
    mark: impl Fn(&mut Diagram, &Posed, &Q::Answer, &Q::Truth),
) -> Vec<Option<Diagram>> {
    let mut diagrams = Vec::new();
    for alike in samples.chunk_by(|_, _| !scene.has_frames()) {
        let [a, b] = scene.meshes_at(alike[0]);
        let [a, b] = [(a, &scene.a), (b, &scene.b)].map(|(mesh, rigid)| match mesh {
            Cow::Borrowed(_) => rigid.clone(),
            Cow::Owned(frame) => Arc::new(frame),
        });
        let oracle = LazyCell::new(|| PairOracle::new(&a, &b));
        for &sample in alike {
            let (mut diagram, pose) = (Diagram::new(["A", "B"]), &scene.poses[sample]);
            diagram.mesh(Role::A, a.clone(), Pose::IDENTITY);
            diagram.mesh(Role::B, b.clone(), *pose);
            let posed = Posed { meshes: [&a, &b], pose, oracle: &|| &*oracle };
            mark(&mut diagram, &posed, &answers[sample], &truths[sample]);
            diagrams.push(Some(diagram));
        }
    }
    diagrams
}

impl Posed<'_> {
    fn triangles(&self, pair: [u32; 2]) -> Option<[Triangle; 2]> {
        let [a, b] = [0, 1].map(|side| {
            let mesh = self.meshes[side];
            ((pair[side] as usize) < mesh.triangle_count()).then(|| mesh.triangle(pair[side]))
        });
        Some([a?, self.pose.apply_triangle(&b?)])
    }

    /// Marks where the surfaces cross, or else their closest points, and looks there.
    fn contact(&self, diagram: &mut Diagram) {
        let pairs = (self.oracle)().pairs(self.pose);
        let some = spread(&pairs, MOST_CROSSINGS[0]);
        let some = some.into_iter().filter_map(|pair| self.triangles(pair));
        let mut crossings: Vec<_> = some.map(|[a, b]| meeting(&a, &b)).collect();
        let Some(&[first, _]) = crossings.first() else {
            let Witness { distance, on_a, on_b, .. } = (self.oracle)().distance(self.pose);
            diagram.witnesses(Role::Truth, "the closest points", [on_a, on_b]);
            diagram.look_between([on_a, on_b]);
            diagram.caption = format!("The surfaces are {} apart.", length(distance));
            return;
        };
        crossings.sort_by(|p, q| (p[0] - first).norm().total_cmp(&(q[0] - first).norm()));
        crossings.truncate(MOST_CROSSINGS[1]);
        diagram.caption = match pairs.len() {
            1 => "One pair of triangles meets.".into(),
            count if count == crossings.len() => format!("{count} pairs of triangles meet."),
            count => {
                format!("{count} pairs of triangles meet, and {} are marked.", crossings.len())
            }
        };
        // The middle of several contacts that are far apart would be empty space.
        let reach = self.meshes[0].diagonal().min(self.meshes[1].diagonal()) / 10.0;
        let ends = crossings.iter().flatten().copied();
        diagram.look_at(ends.filter(|end| (end - first).norm() <= reach));
        let (label, touches) =
            ("where the surfaces meet", crossings.iter().filter(|it| it[0] == it[1]));
        diagram.points(Role::Truth, label, touches.map(|it| it[0]));
        diagram.lines(Role::Truth, label, crossings);
    }
}

/// For an answer that has no place.
pub(super) fn contact<A, T>(diagram: &mut Diagram, posed: &Posed, _: &A, _: &T) {
    posed.contact(diagram);
}

pub(super) fn distance(diagram: &mut Diagram, posed: &Posed, said: &Witness, _: &Witness) {
    posed.contact(diagram);
    diagram.witnesses(Role::Reported, "the reported witness points", [said.on_a, said.on_b]);
    diagram.keep_in_view([said.on_a, said.on_b]);
}

pub(super) fn pairs(diagram: &mut Diagram, posed: &Posed, sets: [&[[u32; 2]]; 2]) {
    diagram.wrong_triangles(sets, |pair| posed.triangles(pair));
}

pub(super) fn penetration(diagram: &mut Diagram, posed: &Posed, said: &Reading, is: &Reading) {
    posed.contact(diagram);
    let way_out = |it: &Reading| Some([it.point?, it.point? + it.normal * it.value]);
    if let Some(ends) = way_out(is).filter(|_| is.value > 0.0) {
        diagram.witnesses(Role::Truth, "the deepest point, and its way out", ends);
        diagram.look_between([ends[1], ends[0]]);
    }
    match (way_out(said), is.point) {
        (Some(ends), _) => {
            diagram.witnesses(Role::Reported, "the reported point, and its way out", ends);
            diagram.keep_in_view(ends);
        }
        (None, Some(point)) => {
            diagram.arrow(Role::Reported, "the reported normal", point, said.normal)
        }
        (None, None) => {}
    }
}

pub(super) fn contacts(diagram: &mut Diagram, posed: &Posed, [said, is]: [&[ContactPoint]; 2]) {
    posed.contact(diagram);
    for (role, whose, all) in [(Role::Truth, "true", is), (Role::Reported, "reported", said)] {
        let label = match all.len() {
            count if count > MOST_CONTACTS => {
                format!("{MOST_CONTACTS} of {count} {whose} contacts")
            }
            _ => format!("the {whose} contacts"),
        };
        let some = spread(all, MOST_CONTACTS);
        let points: Vec<Vec3> = some.iter().map(|contact| contact.point).collect();
        diagram.points(role, &label, points.iter().copied());
        some.iter().for_each(|it| diagram.arrow(role, &label, it.point, it.normal));
        diagram.keep_in_view(points);
    }
}
