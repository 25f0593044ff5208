//! Experiments that are typed in another way, and mean the same.

use crate::sandbox::Sandbox;

const PLAIN: &str = "query: [distance]
scenes: {name: S, kind: pair, a: {shape: [box, torus], triangles: 50}, poses: {uniform: auto, count: 2}}
backends: [obb, {kdop: {split: median}}, rss]
exclude: {backend: rss, scene_params: {a.shape: torus}}
";

fn listing(yaml: &str, settings: &[&str]) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("e.yaml", yaml);
    let settings = settings.iter().flat_map(|setting| ["--set", setting]);
    sandbox.succeed(
        &["run", "e.yaml", "--dry-run", "--pilot", "0"]
            .into_iter()
            .chain(settings)
            .collect::<Vec<_>>(),
    )
}

#[test]
fn words_may_be_in_any_letter_case() {
    let words = ["distance", "pair", "box", "torus", "auto", "obb", "kdop", "median", "rss"];
    let shouted =
        words.iter().fold(PLAIN.to_owned(), |text, word| text.replace(word, &word.to_uppercase()));
    assert_eq!(listing(&shouted, &[]), listing(PLAIN, &[]));
}

#[test]
fn a_key_that_is_left_empty_has_its_default() {
    let padded =
        format!("name:\ndescription:\nseed:\nfigures: []\nclaims:\nplugins: []\nmeasure:\n{PLAIN}");
    assert_eq!(listing(&padded, &[]), listing(PLAIN, &[]));
}

#[test]
fn set_empties_a_list_and_takes_a_single_item_for_a_list_of_one() {
    let (whole, _) = PLAIN.split_once("exclude").unwrap();
    assert_eq!(listing(PLAIN, &["exclude=[]"]), listing(whole, &[]));
    for setting in ["scenes.0.poses.count=7", "scenes.S.poses.count=7", "scenes.poses.count=7"] {
        assert_eq!(
            listing(PLAIN, &[setting]),
            listing(&PLAIN.replace("count: 2", "count: 7"), &[])
        );
    }
    assert_eq!(
        listing(whole, &["backends=kdop", "backends.kdop.k=26"]),
        listing(whole, &["backends={kdop: {k: 26}}"])
    );
}

#[test]
fn a_layout_names_the_columns_of_a_file_without_a_header() {
    let sandbox = Sandbox::new();
    sandbox.write("track.txt", "17.5 3 0 0 0 0 1 0\n");
    sandbox.write(
        "e.yaml",
        "{query: distance, scenes: {a: {shape: box}, poses: {file: track.txt}}, backends: brute}",
    );
    assert!(sandbox.refuse(&["run", "e.yaml"]).contains("`layout: tum`"));
    sandbox.succeed(&["run", "e.yaml", "--out", "out", "--set", "scenes.0.poses.layout=TUM"]);
    let trial = sandbox.column("out/summary.csv", "trial").remove(0);
    assert_eq!(sandbox.column(&format!("out/answers/{trial}.csv"), "answer"), ["2"]);
}
