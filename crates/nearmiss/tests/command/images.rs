use std::fs;

use crate::sandbox::Sandbox;

const SCENE: &str =
    "{a: {shape: torus, triangles: 300}, b: {file: b.obj}, poses: {gaps: [0.05, -0.2], count: 6}}";
const TETRAHEDRON: &str =
    "v 0 0 0\nv .4 0 0\nv 0 .4 0\nv 0 0 .4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

fn experiment(query: &str, backends: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b.obj", TETRAHEDRON);
    sandbox.write(
        "e.yaml",
        &format!(
            "query: {query}\nscenes: [{SCENE}]\nbackends: {backends}\nmeasure: {{repeats: 1}}"
        ),
    );
    sandbox
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn volumes_are_scored_by_resolution_and_their_pictures_redrawn_without_the_mesh() {
    let sandbox = experiment("volume", "[{ldi: {resolution: [4, 16, 200]}}]");
    assert!(
        words(&sandbox.succeed(&["run", "e.yaml", "--out", "out"]))
            .contains("of the best constant answer")
    );
    let errors: Vec<f64> = sandbox
        .column("out/summary.csv", "max_abs_error")
        .iter()
        .map(|cell| cell.parse().unwrap())
        .collect();
    assert!(errors[0] > errors[1] && errors[1] > errors[2] && errors[2] > 0.0, "{errors:?}");
    let page = sandbox.read("out/index.html");
    assert!(page.contains("Error against resolution") && page.contains("A, layer 1"));
    assert_eq!(
        [4, 16, 200].map(|side| page.contains(&format!("Depths seen by ldi resolution={side}"))),
        [true, false, true]
    );
    fs::remove_file(sandbox.path("b.obj")).unwrap();
    sandbox.succeed(&["report", "out"]);
    assert_eq!(sandbox.read("out/index.html"), page);
    sandbox.write("out/pictures.bin", "\x07damaged");
    assert!(sandbox.refuse(&["report", "out"]).contains("restore the file, or remove it"));
}

#[test]
fn frames_get_pictures_and_self_intersections_are_scored() {
    let sandbox = Sandbox::new();
    let rod = "shape: rod, triangles: 1000, frames: 4";
    let scenes = format!(
        "[{{name: pair, a: {{{rod}}}, b: {{shape: sphere, scale: 0.45}}}}, {{kind: deforming, \
         {rod}}}]"
    );
    sandbox.write(
        "e.yaml",
        &format!(
            "query: [overlap, self-intersect]\nscenes: {scenes}\nbackends: [ldi]\nmeasure: \
            {{repeats: 1}}"
        ),
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let table = format!("out/answers/{}.csv", sandbox.column("out/summary.csv", "trial")[1]);
    assert_eq!(
        ["answer", "truth"].map(|column| sandbox.column(&table, column)),
        [["0", "0", "0", "1"]; 2]
    );
    assert!(sandbox.read("out/index.html").contains("Depths seen by ldi"));
}

#[test]
fn without_an_adapter_the_gpu_is_unsupported_with_the_cure() {
    let sandbox = experiment("intersect", "[ldi-gpu]");
    let mut command = sandbox.command(&["run", "e.yaml", "--out", "out"]);
    assert!(
        command
            .env("VK_ICD_FILENAMES", sandbox.path("none.json"))
            .env_remove("VK_DRIVER_FILES")
            .output()
            .unwrap()
            .status
            .success()
    );
    // Metal cannot be hidden in this way.
    if !cfg!(all(feature = "gpu", target_vendor = "apple")) {
        let cure = if cfg!(feature = "gpu") { "mesa-vulkan-drivers" } else { "--features gpu" };
        assert_eq!(sandbox.column("out/summary.csv", "status"), ["unsupported"]);
        assert!(sandbox.column("out/summary.csv", "message")[0].contains(cure));
        // The cure needs no --overwrite.
        assert!(!sandbox.nearmiss(&["run", "e.yaml", "--out", "out"]).err.contains("done already"));
    }
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "needs the gpu feature, and an adapter")]
fn the_adapter_is_named_and_a_software_one_is_marked_wherever_its_trial_is() {
    let sandbox = experiment("volume", "[ldi, {ldi-gpu: {resolution: [16, 32]}}]");
    // The second run takes the first one's results over.
    for _ in 0..2 {
        let terminal = words(&sandbox.succeed(&["run", "e.yaml", "--out", "out"]));
        let manifest: serde_json::Value =
            serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
        let (name, software) = (
            manifest["adapters"][0]["name"].as_str().unwrap(),
            manifest["adapters"][0]["software"] == true,
        );
        assert_eq!(sandbox.column("out/summary.csv", "adapter"), ["", name, name]);
        assert!(software || !name.contains("llvmpipe"));
        assert_eq!(terminal.contains("Software adapter."), software);
        let labels = sandbox.column("out/summary.csv", "label");
        assert!(
            labels[1..].iter().all(|label| label.starts_with("ldi-gpu (software) ") == software),
            "{labels:?}"
        );
        for figure in fs::read_dir(sandbox.path("out/figures")).unwrap() {
            let text =
                fs::read_to_string(figure.unwrap().path()).unwrap().replace("ldi-gpu-software", "");
            assert!(
                !software
                    || text.matches("ldi-gpu").count()
                        == text.matches("ldi-gpu (software)").count(),
                "{text}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "needs the gpu feature, and an adapter")]
fn the_environment_chooses_the_adapter_and_a_wrong_name_gets_the_list() {
    let sandbox = experiment("intersect", "[ldi-gpu]");
    let run = |name: &str| {
        let mut command = sandbox.command(&["run", "e.yaml", "--out", "out", "--overwrite"]);
        assert!(command.env("WGPU_ADAPTER_NAME", name).output().unwrap().status.success());
        ["status", "adapter", "message"].map(|it| sandbox.column("out/summary.csv", it).remove(0))
    };
    let [_, usual, _] = run("");
    // The column adds the interface and the driver in brackets.
    let name = usual.split(" (").next().unwrap();
    assert_eq!(run(&name[1..].to_uppercase()), ["ok", &usual, ""]);
    let [status, adapter, message] = run("Abacus");
    assert_eq!([status, adapter], ["unsupported", ""]);
    assert!(
        message.contains("WGPU_ADAPTER_NAME is `Abacus`") && message.contains(name),
        "{message}"
    );
}
