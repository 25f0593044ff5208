//! The manual: its examples run, its links lead somewhere, and its generated pages are current.
//!
//! The code blocks of a page run in order, in a folder of their own. The tutorial's starts empty.
//!
//! | block | is |
//! |---|---|
//! | one that opens with `# NAME.EXTENSION` | saved as that file, which a later block must name |
//! | `sh` | run by bash |
//! | `yaml` | run as an experiment |
//! | `python` | run by `crates/nearmiss-python/tests/test_manual.py` |
//! | `console` | not run, so it may hold only [`BUILD_COMMANDS`] |
//! | any other | an error |

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rayon::prelude::*;

use crate::sandbox::Sandbox;

/// Commands that install or build the project, which a test of that project cannot run.
const BUILD_COMMANDS: [&str; 5] =
    ["pip install ", "cargo install ", "cargo test ", "maturin build ", "just "];

/// What follows this line in a page is a program's output, and holds no example.
const GENERATED: &str = "<!-- `just docs` writes all that follows. -->\n\n";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: PathBuf) -> (PathBuf, String) {
    let text = fs::read_to_string(&path).unwrap();
    (path, text)
}

fn pages() -> Vec<(PathBuf, String)> {
    let mut pages = Vec::new();
    let mut paths = vec![root().join("README.md"), root().join("docs")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "md") {
            pages.push(read(path));
        }
    }
    pages
}

fn assert_current(page: &str, expected: &str) {
    let (_, text) = read(root().join("docs/reference").join(page));
    assert!(text.split_once(GENERATED).unwrap().1 == expected, "{page} is stale: run `just docs`");
}

#[test]
#[cfg(feature = "parry")]
fn the_pages_of_backends_and_keys_are_current() {
    assert_current("backends.md", &Sandbox::new().succeed(&["list", "--markdown"]));
    assert_current("keys.md", &Sandbox::new().succeed(&["schema", "--markdown"]));
}

#[test]
#[cfg(unix)]
fn the_page_of_commands_is_current() {
    let mut script = Command::new("sh");
    script.arg(root().join(".ci/help-pages")).arg(env!("CARGO_BIN_EXE_nearmiss"));
    assert_current("commands.md", &String::from_utf8(script.output().unwrap().stdout).unwrap());
}

#[test]
fn every_link_has_its_file_and_its_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    let mut broken = Vec::new();
    let changelog = root().join("CHANGELOG.md");
    for (path, text) in pages().into_iter().chain([read(changelog)]) {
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

enum Example<'a> {
    File { name: &'a str, text: &'a str },
    Script(&'a str),
    Experiment(&'a str),
}

/// What is run here of a page, or else the first block that nothing would run.
fn examples(page: &str) -> Result<Vec<Example<'_>>, &str> {
    let written = page.split(GENERATED).next().unwrap();
    let blocks: Vec<_> = written.split("```").skip(1).step_by(2).collect();
    let builds = |line: &str| BUILD_COMMANDS.iter().any(|start| line.starts_with(start));
    let mut examples = Vec::new();
    for (index, &block) in blocks.iter().enumerate() {
        let (language, text) = block.split_once('\n').ok_or(block)?;
        let comment = text.lines().next().and_then(|line| line.strip_prefix("# "));
        let is_used = |name| blocks[index + 1..].iter().any(|later| later.contains(name));
        match (language, comment.filter(|name| name.contains('.') && !name.contains(' '))) {
            (_, Some(name)) if is_used(name) => examples.push(Example::File { name, text }),
            ("sh", None) => examples.push(Example::Script(text)),
            ("yaml", None) => examples.push(Example::Experiment(text)),
            ("python", None) => {}
            ("console", None) if text.lines().all(builds) => {}
            _ => return Err(block),
        }
    }
    Ok(examples)
}

#[test]
fn every_block_is_run_unless_it_installs_or_builds() {
    for (path, text) in pages() {
        if let Err(block) = examples(&text) {
            panic!("{}: nothing runs this block:\n{block}", path.display());
        }
    }
}

#[test]
fn a_block_that_nothing_would_run_is_found() {
    for block in
        ["console\npip install .\nnearmiss run\n", "text\nnearmiss run\n", "yaml\n# unused.yaml\n"]
    {
        assert_eq!(examples(&format!("```{block}```")).err(), Some(block));
    }
}

/// A folder with every file that a guide supposes the reader to have.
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
    for name in ["housing.obj", "meshes/spike.obj"] {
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
    sandbox.write(
        "sweep.yaml",
        "{scenes: {a: {shape: box}, poses: {gaps: [0.1], count: 9}}, backends: [obb, wide]}",
    );
    sandbox
}

/// Stands in for `nearmiss`, and shrinks the work. Nothing here is timed, so no run waits for
/// precise times. `peers` is kept from finding a library: `.ci/run` has compiled those already.
const HASTY_NEARMISS: &str = r#"#!/bin/sh
[ "$*" != run ] || set -- run --set scenes.0.a.triangles=500 --set scenes.0.b.triangles=200 \
    --set scenes.0.poses.count=5 --set backends.adf.tolerance=0.01 \
    --set backends.sdf-bsp.tolerance=0.01 --set backends.sdf-grid.resolution=16 \
    --set backends.voxel.resolution=32
case $1 in
run) set -- "$@" --set measure.budget_s=0 --set measure.processes=1 --set measure.repeats=1 ;;
peers) export PKG_CONFIG_LIBDIR=. PKG_CONFIG_PATH= PYTHON=false; unset CONDA_PREFIX ;;
esac
exec "$NEARMISS_UNDER_TEST" "$@"
"#;

/// A folder for the front of `PATH`.
fn programs() -> Sandbox {
    let programs = Sandbox::new();
    programs.write("nearmiss", HASTY_NEARMISS);
    programs.write("sbatch", "#!/bin/sh\necho 1\n");
    shell(&programs, &programs, "chmod +x nearmiss sbatch");
    programs
}

fn shell(sandbox: &Sandbox, programs: &Sandbox, script: &str) {
    let inherited = env::var_os("PATH").unwrap();
    let path = [programs.path("")].into_iter().chain(env::split_paths(&inherited));
    let output = Command::new("bash")
        .args(["-eo", "pipefail", "-c", script])
        .env("PATH", env::join_paths(path).unwrap())
        .env("NEARMISS_UNDER_TEST", env!("CARGO_BIN_EXE_nearmiss"))
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{script}\n{out}\n{err}");
}

#[test]
#[ignore = "needs bash, Python and a C++ compiler"]
fn every_example_runs() {
    let programs = programs();
    pages().into_par_iter().for_each(|(path, text)| {
        let sandbox = if path.ends_with("tutorial.md") { Sandbox::new() } else { furnished() };
        for example in examples(&text).unwrap() {
            match example {
                Example::File { name, text } => sandbox.write(name, text),
                Example::Script(script) => shell(&sandbox, &programs, script),
                Example::Experiment(text) => {
                    sandbox.write("example.yaml", text);
                    let script = "cat example.yaml; nearmiss run example.yaml --overwrite";
                    shell(&sandbox, &programs, script);
                }
            }
        }
    });
}
