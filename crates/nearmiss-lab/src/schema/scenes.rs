//! The schema of a scene. Its `kind` decides which keys it has, and a mesh's `shape` which parameters.

use nearmiss_core::{Param, Params, SceneKind};
use nearmiss_scenes::{
    AnimatedShape, CrowdRecipe, Layout, MOST_POINTS, MOST_POSES, Shape, animated_shape_names, shape_names,
};
use serde_json::{Value, json};

use super::forms::{
    Keys, any_of, has, has_value, keys, map, number, numbers, one_key_of, one_or_more, parameters, positive, reference,
    scalar, single, sweep, whole, words,
};

pub(super) fn definitions() -> Keys {
    let (all, animated): (Vec<_>, Vec<_>) =
        (shape_names().chain(animated_shape_names()).collect(), animated_shape_names().collect());
    let mesh = || one_or_more(reference("mesh"));
    let pair = keys([
        ("a", "The mesh that stays in place", mesh()),
        ("b", "The mesh that is posed. By default, a copy of A", mesh()),
        ("poses", "Where B is placed in A's frame", one_or_more(reference("poses"))),
    ]);
    let points = keys([
        ("mesh", "A rigid mesh that bounds a solid", mesh()),
        ("points", "Where its signed distance is asked for", one_or_more(reference("points"))),
    ]);
    let mut crowd = parameters(&Params::defaults(CrowdRecipe::new).1);
    let boxes = keys([("file", "A table of frame,x,y,z,hx,hy,hz", one_or_more(scalar()))]);
    crowd.extend(keys([(
        "boxes",
        "Recorded boxes, in the place of generated ones",
        one_or_more(map(boxes, &["file"])),
    )]));
    let file = keys([("file", "An OBJ, STL, PLY, OFF, glTF or GLB file, relative to this one", one_or_more(scalar()))]);
    let deforming = mesh_keys(&animated);
    let table =
        keys([("file", "A table of kind,v0,v1,v2,v3, and for more than two frames step", one_or_more(scalar()))]);
    let truth =
        keys([("truth", "The true `impacts`, in the place of the oracle's", one_or_more(map(table, &["file"])))]);
    let (moving, primitives) = (super::moving::scene_keys(), super::moving::primitives_keys());
    let world = super::world::scene_keys();
    let starts =
        [&pair, &points, &crowd, &deforming, &truth, &moving, &primitives, &world].into_iter().flat_map(Keys::keys);
    let starts: Vec<&str> = starts.map(String::as_str).collect();
    let path = json!({"type": "string", "pattern": format!("^({})(\\.|$)", starts.join("|"))});
    let definitions = [
        ("scene", scene()),
        ("scene-path", path),
        ("scene-sweep", sweep(&reference("scene-path"))["sweep"].clone()),
        ("pair-scene", map(with_shared(pair), &["a"])),
        ("points-scene", map(with_shared(points), &["mesh", "points"])),
        ("deforming-scene", mesh_among(with_shared(truth), &animated)),
        ("moving-scene", map(with_shared(moving), &["a", "motions"])),
        ("primitives-scene", ruled(with_shared(primitives), vec![one_key_of(&["files", "pattern"])])),
        ("world-scene", map(with_shared(world), &["objects"])),
        ("object", super::world::object(mesh_keys(&all))),
        ("body", super::moving::body()),
        ("motions", super::moving::motions()),
        ("crowd-scene", map(with_shared(crowd), &[])),
        ("mesh", mesh_among(file, &all)),
        ("scale", scale()),
        ("poses", poses()),
        ("points", point_source()),
        ("region", region()),
    ];
    definitions.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect()
}

fn scene() -> Value {
    let kinds = || SceneKind::ALL.iter().map(|kind| kind.name());
    let of_kind = |kind: &str| reference(&format!("{kind}-scene"));
    let mut rules: Vec<Value> =
        kinds().map(|kind| json!({"if": has_value("kind", kind), "then": of_kind(kind)})).collect();
    // An included file may give the kind.
    let unnamed = json!({"if": has("include"), "then": any_of(kinds().map(of_kind)), "else": of_kind("pair")});
    rules.push(json!({"if": {"not": has("kind")}, "then": unnamed}));
    json!({"type": "object", "properties": {"kind": words(kinds())}, "allOf": rules})
}

fn with_shared(mut own: Keys) -> Keys {
    own.extend(keys([
        ("name", "What the report calls the scene", single(scalar())),
        ("kind", "What the scene holds. By default, a pair of meshes", json!({"type": "string"})),
    ]));
    own.insert("sweep".into(), reference("scene-sweep"));
    own
}

fn shape_params(name: &str) -> Vec<Param> {
    Params::defaults(|params| Shape::new(name, params).is_some() || AnimatedShape::new(name, params).is_some()).1
}

/// The keys that a mesh of one of these shapes, or of files, may have.
fn mesh_keys(shapes: &[&str]) -> Keys {
    // A parameter's values depend on the shape, so they are left to the rule for that.
    let params = shapes.iter().flat_map(|shape| shape_params(shape));
    let mut all: Keys = params.map(|param| (param.name.to_owned(), json!({}))).collect();
    all.extend(keys([
        ("shape", "A generated shape, about 1 across", one_or_more(words(shapes.iter().copied()))),
        ("frames", "A file for each frame, as paths or quoted patterns; or a shape's count", one_or_more(scalar())),
        ("normalise", "Centres the mesh, and makes its diagonal 1", one_or_more(json!({"type": "boolean"}))),
        ("scale", "A factor, or one for each of x, y and z. A negative one mirrors", reference("scale")),
    ]));
    all
}

/// A map that describes a mesh, and may have `others` too.
fn mesh_among(others: Keys, shapes: &[&str]) -> Value {
    let general = || others.keys().map(String::as_str).chain(["include", "normalise", "scale"]);
    let mut rules: Vec<Value> = (shapes.iter())
        .map(|shape| {
            let own = parameters(&shape_params(shape));
            let names =
                words(general().filter(|&key| key != "file").chain(["shape"]).chain(own.keys().map(String::as_str)));
            json!({"if": has_value("shape", shape), "then": {"properties": own, "propertyNames": names}})
        })
        .collect();
    let mut of_files = one_key_of(&["file", "frames"]);
    of_files["propertyNames"] = words(general().chain(["frames"]));
    rules.push(json!({"if": {"not": any_of([has("shape"), has("include")])}, "then": of_files}));

    let mut all = mesh_keys(shapes);
    all.extend(others.clone());
    ruled(all, rules)
}

pub(super) fn ruled(keys: Keys, rules: Vec<Value>) -> Value {
    let mut schema = map(keys, &[]);
    schema["type"] = "object".into();
    schema["allOf"] = rules.into();
    schema
}

fn scale() -> Value {
    let factor = json!({"type": "number", "not": {"const": 0}});
    let axes = keys(["x", "y", "z"].map(|axis| (axis, "The factor along this axis", numbers(factor.clone()))));
    numbers(any_of([factor, map(axes, &[])]))
}

fn region() -> Value {
    let corner = || single(json!({"type": "array", "items": number(), "minItems": 3, "maxItems": 3}));
    let corners = keys([("min", "The least x, y and z", corner()), ("max", "The greatest x, y and z", corner())]);
    one_or_more(any_of([json!({"enum": ["auto", null]}), map(corners, &["min", "max"])]))
}

fn poses() -> Value {
    let step = keys([("step", "How far B's points move in a frame, in smaller diagonals", numbers(positive()))]);
    let options = keys([
        ("file", "A table of tx,ty,tz,qx,qy,qz,qw, or of matrices", one_or_more(scalar())),
        (
            "layout",
            "The order of the columns, for a file without a header",
            one_or_more(words(Layout::ALL.map(Layout::name))),
        ),
        ("sequence", "Whether the file's rows are frames of one motion", one_or_more(json!({"type": "boolean"}))),
        ("uniform", "Uniform rotations, with B in a box: `auto`, or its `min` and `max`", reference("region")),
        ("path", "B tumbles smoothly in and out of contact", one_or_more(map(step, &[]))),
        ("gaps", "Gaps from first contact, in smaller diagonals. A negative one is travel past it", numbers(number())),
        ("count", "How many poses to make; with `gaps`, for each", numbers(whole(1, MOST_POSES as u64))),
    ]);
    ruled(options, vec![one_key_of(&["file", "uniform", "path", "gaps"])])
}

fn point_source() -> Value {
    let reach = json!({"type": "number", "minimum": 0});
    let options = keys([
        ("file", "A table of x,y,z", one_or_more(scalar())),
        ("near", "Points within this fraction of the diagonal from the surface", numbers(reach)),
        ("uniform", "Points in a box: `auto`, or its `min` and `max`", reference("region")),
        ("count", "How many points to make", numbers(whole(1, MOST_POINTS as u64))),
    ]);
    ruled(options, vec![one_key_of(&["file", "near", "uniform"])])
}
