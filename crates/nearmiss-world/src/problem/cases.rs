//! Small worlds with every kind of object, in the keys that a user would write.

use nearmiss_core::problem::{Case, Fields, Files, InputError, Making, Node, Place, Problem};
use serde_json::{Value, json};

use super::WorldSpec;

fn worlds() -> [(&'static str, Value); 3] {
    let figure = json!({"shape": "humanoid", "triangles": 600});
    let solids = json!({"steps": 70, "objects": {
        "floor": {"shape": "box", "triangles": 12, "scale": {"x": 9, "y": 0.5, "z": 9}, "fixed": true},
        "gear": {"shape": "gear", "triangles": 150, "at": [0, 0.9, 0], "count": 2, "spacing": 0.8, "tumble": 90, "speed": 1},
        "ball": {"primitive": "sphere", "radius": 0.2, "at": [0.4, 1.6, 0], "velocity": [0, -3, 0]},
        "crate": {"primitive": "box", "at": [-0.4, 2, 0.1], "turn": [10, 20, 30], "velocity": [0, -3, 0]},
        "log": {"primitive": "capsule", "at": [0, 2.9, 0], "velocity": [0, -5, 0]},
    }});
    let flat = json!({"steps": 90, "objects": {
        "floor": {"primitive": "rectangle", "length": 9, "fixed": true},
        "discs": {"primitive": "circle", "radius": 0.2, "at": [0, 0.8], "count": 3, "spacing": 0.6, "speed": 2},
        "stones": {"primitive": "polygon", "radius": 0.3, "at": [0, 1.4], "count": 3, "spacing": 0.7, "tumble": 180},
    }});
    let duel = json!({"steps": 24, "dt": 0.05, "modes": {"sword": {"rival": "contact"}}, "objects": {
        "knight": {"rig": figure, "clip": "strike"},
        "sword": {"shape": "box", "triangles": 12, "scale": {"x": 0.02, "y": 0.05, "z": 1},
                  "on": "knight", "bone": "right-hand", "at": [0, -0.08, 0.4]},
        "rival": {"rig": figure, "at": [0, 0, 1.1], "turn": [0, 180, 0], "clip": "kick",
                  "proxies": {"chest": {"primitive": "sphere", "radius": 0.2}}},
    }});
    [
        ("solids that fall in a heap", solids),
        ("flat bodies that fall in a heap", flat),
        ("a duel", duel),
    ]
}

pub(super) fn all(seed: u64) -> Vec<Case> {
    let case = |(name, keys): (&str, Value)| -> Result<Case, InputError> {
        let node = Node::from_json(&keys, &Place::default());
        let spec = WorldSpec::read(&Fields::of(&node, &WorldSpec::keys())?, &mut Files::default())?;
        Ok(Case {
            name: name.into(),
            scene: spec.make(Making { seed, group: name, most: usize::MAX, done: &|| () })?.scene,
        })
    };
    worlds()
        .into_iter()
        .map(|world| case(world).expect("the suite's own scenes are valid"))
        .collect()
}
