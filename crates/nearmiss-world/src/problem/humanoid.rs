//! A figure of fifteen bones, 1.8 tall, that stands on y = 0 and faces +z. Its right is at −x.
//!
//! The trunk with the head, each limb and each foot is a closed tube, whose vertices pass from one
//! bone to the next around each joint.

use std::f64::consts::TAU;

use nearmiss_core::Params;
use nearmiss_geometry::rig::{
    Affine, Bone, Channel, Clip, Interpolation, Joint, Placement, Rig, Target,
};
use nearmiss_geometry::{Mesh, Vec3};

use nearmiss_formats::SceneError;

/// A name, its parent, and where its joint is. A name that starts with `-` is there on both sides.
const BONES: [(&str, &str, [f64; 2]); 9] = [
    ("hips", "", [0.0, 0.98]),
    ("chest", "hips", [0.0, 1.15]),
    ("head", "chest", [0.0, 1.53]),
    ("-arm", "chest", [0.24, 1.44]),
    ("-forearm", "-arm", [0.24, 1.15]),
    ("-hand", "-forearm", [0.24, 0.9]),
    ("-thigh", "hips", [0.1, 0.93]),
    ("-shin", "-thigh", [0.1, 0.51]),
    ("-foot", "-shin", [0.1, 0.09]),
];

/// How far along its tube, the two radii there, and the bone.
type Station = (f64, [f64; 2], &'static str);

#[rustfmt::skip]
const TRUNK: &[Station] = &[
    (0.85, [0.07, 0.05], "hips"), (0.93, [0.17, 0.11], "hips"), (1.08, [0.145, 0.1], "hips"), (1.22, [0.16, 0.115], "chest"),
    (1.38, [0.195, 0.125], "chest"), (1.48, [0.17, 0.08], "chest"), (1.52, [0.055, 0.055], "chest"),
    (1.57, [0.055, 0.06], "head"), (1.62, [0.08, 0.095], "head"), (1.72, [0.09, 0.105], "head"), (1.79, [0.045, 0.055], "head"),
];
#[rustfmt::skip]
const ARM: &[Station] = &[
    (0.75, [0.01, 0.025], "-hand"), (0.82, [0.025, 0.045], "-hand"), (0.88, [0.022, 0.03], "-hand"),
    (0.93, [0.025, 0.028], "-forearm"), (1.1, [0.043, 0.043], "-forearm"), (1.2, [0.04, 0.043], "-arm"),
    (1.42, [0.058, 0.058], "-arm"), (1.48, [0.03, 0.035], "-arm"),
];
#[rustfmt::skip]
const LEG: &[Station] = &[
    (0.06, [0.03, 0.035], "-shin"), (0.15, [0.034, 0.038], "-shin"), (0.36, [0.057, 0.062], "-shin"), (0.46, [0.048, 0.052], "-shin"),
    (0.57, [0.056, 0.06], "-thigh"), (0.85, [0.087, 0.092], "-thigh"), (0.96, [0.05, 0.06], "-thigh"),
];
const FOOT: &[Station] = &[
    (-0.06, [0.025, 0.03], "-foot"),
    (0.0, [0.04, 0.045], "-foot"),
    (0.12, [0.047, 0.03], "-foot"),
    (0.19, [0.03, 0.012], "-foot"),
];

/// A bone, and at each of the clip's times its turn in degrees about x, y and z. A negative turn
/// about x lifts a limb forward.
type Track = (&'static str, [[i32; 3]; 5]);

#[rustfmt::skip]
const CLIPS: [(&str, [f64; 5], &[Track]); 4] = [
    ("strike", [0.0, 0.4, 0.62, 0.8, 1.2], &[
        ("chest", [[0, 0, 0], [-8, -20, 0], [10, 15, 0], [14, 20, 0], [0, 0, 0]]),
        ("right-arm", [[-20, 0, 0], [-160, 0, 0], [-75, 0, 0], [-45, 0, 0], [-20, 0, 0]]),
        ("right-forearm", [[-60, 0, 0], [-45, 0, 0], [-10, 0, 0], [-15, 0, 0], [-60, 0, 0]]),
        ("right-hand", [[0, 0, 0], [10, 0, 0], [60, 0, 0], [60, 0, 0], [0, 0, 0]]),
        ("left-arm", [[0, 0, 10], [-35, 0, 10], [20, 0, 15], [25, 0, 15], [0, 0, 10]]),
    ]),
    ("kick", [0.0, 0.35, 0.6, 0.85, 1.2], &[
        ("chest", [[0, 0, 0], [8, 0, 0], [-14, -15, 0], [-5, -5, 0], [0, 0, 0]]),
        ("right-thigh", [[0, 0, 0], [20, 0, 0], [-52, 0, 0], [-25, 0, 0], [0, 0, 0]]),
        ("right-shin", [[0, 0, 0], [75, 0, 0], [5, 0, 0], [50, 0, 0], [0, 0, 0]]),
        ("right-foot", [[0, 0, 0], [25, 0, 0], [35, 0, 0], [15, 0, 0], [0, 0, 0]]),
        ("right-arm", [[0, 0, -8], [-25, 0, -15], [35, 0, -25], [15, 0, -15], [0, 0, -8]]),
        ("left-arm", [[0, 0, 8], [20, 0, 15], [-30, 0, 30], [-15, 0, 20], [0, 0, 8]]),
    ]),
    ("guard", [0.0, 0.425, 0.85, 1.275, 1.7], &[
        ("hips", [[0, -12, 0], [0, 0, 0], [0, 12, 0], [0, 0, 0], [0, -12, 0]]),
        ("chest", [[8, 0, 0], [0, 0, 8], [-8, 0, 0], [0, 0, -8], [8, 0, 0]]),
        ("right-arm", [[-15, 0, 0], [-25, 0, 0], [-15, 0, 0], [-5, 0, 0], [-15, 0, 0]]),
        ("left-arm", [[-25, 0, 0], [-15, 0, 0], [-5, 0, 0], [-15, 0, 0], [-25, 0, 0]]),
        ("right-forearm", [[-110, 0, 0]; 5]),
        ("left-forearm", [[-110, 0, 0]; 5]),
    ]),
    ("recoil", [0.0, 0.1, 0.25, 0.45, 0.6], &[
        ("chest", [[0, 0, 0], [-28, 0, 0], [-36, 8, 0], [-12, 4, 0], [0, 0, 0]]),
        ("head", [[0, 0, 0], [12, 0, 0], [-22, 0, 0], [-6, 0, 0], [0, 0, 0]]),
        ("right-arm", [[0, 0, 0], [-30, 0, -25], [-15, 0, -45], [-10, 0, -15], [0, 0, 0]]),
        ("left-arm", [[0, 0, 0], [-30, 0, 25], [-15, 0, 45], [-10, 0, 15], [0, 0, 0]]),
    ]),
];

const SIDES: [(&str, f64); 2] = [("left", 1.0), ("right", -1.0)];

/// Declares and reads the parameters, and gives what makes the figure. It has the clips `strike`,
/// `kick`, `guard` and `recoil`.
pub fn humanoid(params: &mut Params) -> impl Fn() -> Result<Rig, SceneError> + use<> {
    let triangles =
        params.integer("triangles", 2000, 600..=1_000_000, "About how many triangles to make");
    move || make(triangles)
}

fn named(name: &str, side: &str) -> String {
    if name.starts_with('-') { format!("{side}{name}") } else { name.to_owned() }
}

fn make(triangles: u32) -> Result<Rig, SceneError> {
    let (mut bones, mut joints): (Vec<Bone>, Vec<Joint>) = Default::default();
    for (name, parent, [x, y]) in BONES {
        for (side, sign) in &SIDES[..1 + usize::from(name.starts_with('-'))] {
            let (at, parent) = (
                Vec3::new(sign * x, y, 0.0),
                bones.iter().position(|bone| bone.name == named(parent, side)),
            );
            let rest = Placement::at(
                at + parent.map_or(Vec3::zeros(), |parent| joints[parent].inverse_bind.shift),
            );
            joints.push(Joint {
                bone: bones.len(),
                inverse_bind: Affine { shift: -at, ..Affine::IDENTITY },
            });
            bones.push(Bone { name: named(name, side), parent, base: Affine::IDENTITY, rest });
        }
    }
    let index = |name: &str| bones.iter().position(|bone| bone.name == name).unwrap_or(0);
    // The seven tubes have 42 stretches between their stations, and two triangles join two rings at
    // each corner.
    let cuts = (f64::from(triangles) / 900.0).sqrt().round().max(1.0) as u32;
    let mut skin =
        Skin { cuts, around: (triangles / (2 * (42 * cuts + 7))).max(6), ..Skin::default() };
    skin.add_tube(TRUNK, Vec3::zeros(), [Vec3::y(), Vec3::z()], index);
    for (side, sign) in SIDES {
        let index = |name: &str| index(&named(name, side));
        skin.add_tube(ARM, Vec3::x() * (0.24 * sign), [Vec3::y(), Vec3::z()], index);
        skin.add_tube(LEG, Vec3::x() * (0.1 * sign), [Vec3::y(), Vec3::z()], index);
        skin.add_tube(FOOT, Vec3::new(0.1 * sign, 0.045, 0.0), [Vec3::z(), -Vec3::y()], index);
    }
    let clip = |(name, times, tracks): (&str, [f64; 5], &[Track])| {
        let channel = |(bone, turns): &Track| {
            Channel::new(
                index(bone),
                Target::Rotation,
                Interpolation::Linear,
                times.into(),
                turns.map(quaternion).into(),
            )
        };
        Ok(Clip::new(name.into(), tracks.iter().map(channel).collect::<Result<_, _>>()?))
    };
    let (clips, mesh) = (
        CLIPS.into_iter().map(clip).collect::<Result<_, _>>(),
        Mesh::new(skin.vertices, skin.faces)?,
    );
    clips
        .and_then(|clips| Rig::new(bones, joints, mesh, skin.weights, clips))
        .map_err(|error| SceneError::new(error.to_string()))
}

fn quaternion(degrees: [i32; 3]) -> [f64; 4] {
    let turn = Vec3::from(degrees.map(|angle| f64::from(angle).to_radians()));
    let (sine, cosine) = libm::sincos(turn.norm() / 2.0);
    (turn.try_normalize(0.0).unwrap_or_default() * sine).push(cosine).into()
}

#[derive(Default)]
struct Skin {
    /// The rings from one station to the next, and the corners of each.
    cuts: u32,
    around: u32,
    vertices: Vec<Vec3>,
    weights: Vec<Vec<(u32, f64)>>,
    faces: Vec<[u32; 3]>,
}

impl Skin {
    /// The first radius of a station is along x, and the second along `across`.
    fn add_tube(
        &mut self,
        stations: &[Station],
        origin: Vec3,
        [along, across]: [Vec3; 2],
        bone: impl Fn(&str) -> usize,
    ) {
        let (first, last, around) = (self.vertices.len() as u32, stations.len() - 1, self.around);
        for ring in 0..=last as u32 * self.cuts {
            let stretch = ((ring / self.cuts) as usize).min(last - 1);
            let (from, to, share) = (
                stations[stretch],
                stations[stretch + 1],
                f64::from(ring) / f64::from(self.cuts) - stretch as f64,
            );
            let between = |from: f64, to: f64| from + (to - from) * share;
            for corner in 0..around {
                let (sine, cosine) = libm::sincos(TAU * f64::from(corner) / f64::from(around));
                let outward = Vec3::x() * (cosine * between(from.1[0], to.1[0]))
                    + across * (sine * between(from.1[1], to.1[1]));
                self.vertices.push(origin + along * between(from.0, to.0) + outward);
                let [from, to] = [from.2, to.2].map(|name| bone(name) as u32);
                self.weights.push(if from == to {
                    vec![(from, 1.0)]
                } else {
                    vec![(from, 1.0 - share), (to, share)]
                });
            }
        }
        let poles = self.vertices.len() as u32;
        for (station, beyond) in [(stations[0], -0.01), (stations[last], 0.01)] {
            self.vertices.push(origin + along * (station.0 + beyond));
            self.weights.push(vec![(bone(station.2) as u32, 1.0)]);
        }
        for (i, j) in (0..around).map(|i| (i, (i + 1) % around)) {
            self.faces.extend([
                [poles, first + i, first + j],
                [poles + 1, poles - around + j, poles - around + i],
            ]);
            for low in (first..poles - around).step_by(around as usize) {
                self.faces.extend([
                    [low + i, low + around + j, low + j],
                    [low + i, low + around + i, low + around + j],
                ]);
            }
        }
    }
}
