//! The manual: its examples run, its links lead somewhere, and its list of backends is the
//! registry's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rayon::prelude::*;

use crate::sandbox::Sandbox;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([root().join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
#[cfg(feature = "parry")]
fn the_page_of_backends_is_current() {
    let page = fs::read_to_string(root().join("docs/backends.md")).unwrap();
    assert!(page.ends_with(&Sandbox::new().succeed(&["list", "--markdown"])), "run `just docs`");
    let page = fs::read_to_string(root().join("docs/keys.md")).unwrap();
    assert!(page.ends_with(&Sandbox::new().succeed(&["schema", "--markdown"])), "run `just docs`");
}

#[test]
fn every_link_has_its_file_and_its_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    let mut broken = Vec::new();
    for (path, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            broken.extend(
                (!target.exists() || !heading.is_empty() && !has_heading())
                    .then(|| format!("{}: {link}", path.display())),
            );
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// A folder with every file that an example supposes the reader to have.
fn furnished() -> Sandbox {
    let sandbox = Sandbox::new();
    let (corners, faces) = (
        [[0, 0, 0], [4, 0, 0], [0, 4, 0], [1, 1, 4]],
        [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]],
    );
    let lines = |start: &str, rows: [[usize; 3]; 4], more: usize| {
        rows.map(|row| format!("{start}{}\n", row.map(|it| (it + more).to_string()).join(" ")))
            .concat()
    };
    for name in ["housing.obj", "part.obj", "x.obj", "spot.obj", "meshes/spike.obj"] {
        sandbox.write(name, &(lines("v ", corners, 0) + &lines("f ", faces, 1)));
    }
    sandbox.write_box("meshes/bar.obj", [1.0, 1.0, 3.0]);
    sandbox.write_box("housing-coarse.obj", [4.0; 3]);
    let facet = |face: [usize; 3]| {
        let corners =
            face.map(|index| corners[index]).map(|[x, y, z]| format!("vertex {x} {y} {z}\n"));
        format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", corners.concat())
    };
    sandbox.write("rotor.stl", &format!("solid\n{}endsolid\n", faces.map(facet).concat()));
    let header = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float \
        y\nproperty float z\nelement face 4\nproperty list uchar int \
        vertex_indices\nend_header\n";
    for (frame, apex) in ["1 1 4", "1 1 -4"].into_iter().enumerate() {
        sandbox.write(
            &format!("shirt/{frame}.ply"),
            &format!(
                "{header}{}{}",
                lines("", corners, 0).replace("1 1 4", apex),
                lines("3 ", faces, 0)
            ),
        );
    }
    let ball = |x| {
        format!(
            r#"<collision><origin xyz="{x} 0 0"/><geometry><sphere radius="0.1"/></geometry></collision>"#
        )
    };
    let ends = r#"<parent link="base"/><child link="hand"/><axis xyz="0 0 1"/>"#;
    for name in ["arm.urdf", "arm_spherized.urdf"] {
        let links = format!(
            r#"<link name="base">{}</link><link name="hand">{}</link>"#,
            ball(0.0),
            ball(0.5)
        );
        sandbox.write(name, &format!(r#"<robot name="arm">{links}<joint name="j" type="continuous">{ends}</joint></robot>"#));
    }
    sandbox.write("arm.srdf", "<robot/>");
    let post = "{id: post, primitives: [{type: sphere, dimensions: [0.1]}], pose: {position: [0, \
        0.6, 0]}}";
    sandbox.write("scene.yaml", &format!("world: {{collision_objects: [{post}]}}"));
    sandbox.write("impacts.csv", "kind,v0,v1,v2,v3\nvf,3,0,1,2\n");
    sandbox.write(
        "edge-edge/one.csv",
        &corners.map(|[x, y, z]| format!("{x},1,{y},1,{z},1,0\n")).concat().repeat(2),
    );
    sandbox.write(
        "sweep.yaml",
        "{scenes: {a: {shape: box}, poses: {gaps: [0.1], count: 9}}, backends: [obb, wide]}",
    );
    sandbox.write("bin/sbatch", "#!/bin/sh\necho 1\n");
    // Nothing here is timed, so no run need wait for precise times.
    let hasty =
        "[ \"$1\" != run ] || set -- \"$@\" --set measure.budget_s=0 --set measure.processes=1";
    let program = env!("CARGO_BIN_EXE_nearmiss");
    sandbox.write("bin/nearmiss", &format!("#!/bin/sh\n{hasty}\nexec '{program}' \"$@\"\n"));
    let script = "chmod +x bin/* && cp -rL \"$0\"/{configs,experiments} . && mkdir runs &&
        nearmiss run sweep.yaml --out runs/before && cp -r runs/before runs/after";
    shell(&sandbox, script);
    sandbox
}

fn shell(sandbox: &Sandbox, script: &str) {
    let own = [sandbox.path("bin"), Path::new(env!("CARGO_BIN_EXE_nearmiss")).with_file_name("")];
    let path =
        env::join_paths(own.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())))
            .unwrap();
    let mut command = Command::new("bash");
    let output = command
        .args(["-ec", script])
        .arg(root())
        .env("PATH", path)
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{script}\n{out}\n{err}");
}

/// A `yaml` block that opens with `# NAME.yaml` is that file. Any other is run, once it has the
/// keys that it lacks.
fn run_experiment(sandbox: &Sandbox, block: &str) {
    if let Some(name) = block
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("# "))
        .filter(|name| name.ends_with(".yaml"))
    {
        return sandbox.write(name, block);
    }
    let has = |key: &str| block.lines().any(|line| line.starts_with(key));
    let mut text = block.to_owned();
    if !has("scenes:") {
        text +=
            "scenes: {a: {shape: torus, triangles: 200}, poses: {gaps: [0.1, -0.1], count: 5}}\n";
    }
    if !has("backends:") {
        text += if has("plugins:") { "backends: [cells, tuned]\n" } else { "backends: wide\n" };
    }
    let name = if has("plugins:") {
        "mine/e.yaml"
    } else if block.contains("../configs") {
        "experiments/e.yaml"
    } else {
        "e.yaml"
    };
    sandbox.write(name, &text);
    shell(
        sandbox,
        &format!(
            "nearmiss run {name} --out runs/example --overwrite --set measure.repeats=1 || {{ cat \
             {name}; false; }}"
        ),
    );
}

/// `console` blocks are not run: they build or install the project, or stand for the reader's own
/// values.
#[test]
#[ignore = "needs bash, Python and a C++ compiler, and takes minutes"]
fn every_example_runs() {
    pages().into_par_iter().for_each(|(_, text)| {
        let sandbox = furnished();
        for (language, block) in
            text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            match language {
                "sh" => shell(&sandbox, block),
                "yaml" => run_experiment(&sandbox, block),
                _ => {}
            }
        }
    });
}
