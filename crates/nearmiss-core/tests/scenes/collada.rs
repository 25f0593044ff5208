//! COLLADA files.

use std::path::Path;

use nearmiss_formats::parse_mesh;
use nearmiss_geometry::{Mesh, Vec3};

/// A unit square in the plane of x and y, with some faces, and a scene that places it.
fn read(faces: &str, nodes: &str) -> Result<Mesh, String> {
    let text = format!(
        r##"<COLLADA><asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array>0 0 0 9 1 0 0 9 <!-- more --> 1 1 0 9 0 1 0 9</float_array>
<technique_common><accessor count="4" stride="4"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
{faces}</mesh></geometry></library_geometries>
<library_nodes><node id="g"><instance_geometry url="#g"/></node></library_nodes>
<library_controllers><controller id="c"><skin source="#g">
<bind_shape_matrix>1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix></skin></controller></library_controllers>
<library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"##
    );
    parse_mesh(Path::new("m.dae"), text.as_bytes(), &mut |_| unreachable!())
        .map_err(|it| it.to_string())
}

const INPUTS: &str =
    r#"<input semantic="NORMAL" offset="0"/><input semantic="VERTEX" offset="1"/>"#;
const PLAIN: &str = r##"<node><instance_geometry url="#g"/></node>"##;

fn list(kind: &str, content: &str) -> String {
    format!("<{kind}>{INPUTS}{content}</{kind}>")
}

fn facing(mesh: &Mesh) -> Vec3 {
    mesh.triangles().map(|[a, b, c]| (b - a).cross(&(c - a)) / 2.0).sum()
}

#[test]
fn every_kind_of_face_gives_the_same_square() {
    for (kind, content) in [
        ("triangles", "<p>7 0 7 1 7 2 7 0 7 2 7 3</p>"),
        ("polylist", "<vcount>2 4</vcount><p>7 0 7 1 7 0 7 1 7 2 7 3</p>"),
        ("polygons", "<p>7 0 7 1 7 2 7 3</p>"),
        ("trifans", "<p>7 0 7 1 7 2 7 3</p>"),
        ("tristrips", "<p>7 0 7 1 7 3 7 2</p>"),
    ] {
        let mesh = read(&list(kind, content), PLAIN).expect(kind);
        assert!(
            mesh.triangle_count() == 2 && (facing(&mesh) - Vec3::z() * 1e-4).norm() < 1e-18,
            "{kind}"
        );
    }
}

#[test]
fn nodes_and_the_unit_place_it_and_the_up_axis_does_not() {
    let square = list("polygons", "<p>7 0 7 1 7 2 7 3</p>");
    let nodes = r##"<node><translate>100 0 0</translate><rotate>0 0 1 90</rotate>
        <node><scale>200 100 -1</scale><instance_node url="#g"/></node></node>"##;
    let mesh = read(&square, nodes).expect("it is valid");
    assert!(
        (mesh.bounds().min.norm() + (mesh.bounds().max - Vec3::new(1.0, 2.0, 0.0)).norm()) < 1e-14
    );
    assert!(facing(&mesh).z < 0.0);
    let skinned =
        read(&square, r##"<node><instance_controller url="#c"/></node>"##).expect("it is valid");
    assert_eq!(skinned.bounds().min.x, 0.05);
}

#[test]
fn faults_have_their_line() {
    let square = list("polygons", "<p>7 0 7 1 7 2 7 3</p>");
    for (faces, nodes, message) in [
        (&*list("triangles", "<p>7 0 7 1 7 4</p>"), PLAIN, "line 6: there is no vertex 4"),
        (
            &list("polylist", "<vcount>3</vcount><p>7 0 7 1 7 2 7 3</p>"),
            PLAIN,
            "line 6: the counts of corners",
        ),
        (
            &square,
            r##"<node id="n"><instance_node url="#n"/></node>"##,
            "line 10: the nodes place themselves",
        ),
        (
            &square,
            r##"<node><instance_geometry url="other.dae#g"/></node>"##,
            "line 10: this file has no <geometry>",
        ),
    ] {
        let refusal = read(faces, nodes).expect_err(message);
        assert!(refusal.contains(message), "{refusal}");
    }
}
