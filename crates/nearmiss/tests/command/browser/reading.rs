//! A page with a failed trial and a broken guarantee: on a desk, on a phone and on paper.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use super::chromium::Chromium;
use crate::sandbox::Sandbox;
use crate::scripted::scripted;

const EXPERIMENT: &str = r#"
query: intersect
scenes:
  name: blobs
  a: {shape: blob, triangles: [100, 200, 400]}
  poses: {gaps: [0.01, -0.01], count: 4}
plugins:
  falls: {command: [sh, constant.sh, intersect, "13", "0"]}
  boasts: {command: [sh, exact.sh, intersect, "1000000", "0"]}
backends: [wide, grid, {voxel: {resolution: 4}}, falls, boasts]
measure: {repeats: 2}
"#;

/// A shell must be given it in quotes.
const FOLDER: &str = "Ann's run";

/// The files of one run, which the tests share. It has no views, like one that had no room left.
static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let sandbox = scripted(EXPERIMENT);
    sandbox.write("exact.sh", &sandbox.read("constant.sh").replace("approximate", "exact"));
    sandbox.nearmiss(&["run", "e.yaml", "--out", FOLDER]);
    fs::remove_file(sandbox.path(FOLDER).join("failures.bin")).unwrap();
    sandbox.succeed(&["report", FOLDER, "--no-paper"]);
    let names = ["index.html", "manifest.json", "summary.csv"].map(|it| format!("{FOLDER}/{it}"));
    names.map(|name| (name.clone(), fs::read(sandbox.path(&name)).unwrap())).into()
});

fn open(width: u32) -> (Sandbox, Chromium) {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path(FOLDER)).unwrap();
    FILES.iter().for_each(|(name, bytes)| fs::write(sandbox.path(name), bytes).unwrap());
    let browser = Chromium::open(&sandbox.path(FOLDER).join("index.html"), width);
    (sandbox, browser)
}

/// How far below the top of the window a link's target is, once it is followed.
fn follow(browser: &mut Chromium, link: &str) -> f64 {
    browser.click(link);
    browser.value("painted()");
    browser.value("one(':target').getBoundingClientRect().top").as_f64().unwrap()
}

#[test]
#[ignore = "needs chromium"]
fn alerts_lead_to_their_trials_and_a_copied_command_runs() {
    let (sandbox, mut browser) = open(1200);
    let [broken, failed] = ["aside.alert", "aside.alert + .alert"].map(|it| browser.text(it));
    assert!(broken.contains("boasts (exact: always right)"), "{broken}");
    assert!(failed.contains("3 trials failed") && failed.contains("falls (crashed)"), "{failed}");
    let terms = browser.text(".terms");
    assert!(terms.contains("wide\n") && terms.contains("never misses a hit"), "{terms}");
    assert!(browser.text("p.hint").contains("Click"));

    for link in ["all('.alert a')[2]", "all('.overview a')[1]", "one('.alert a')"] {
        let top = follow(&mut browser, link);
        assert!((-1.0..60.0).contains(&top), "{link}: {top}");
    }
    let flags = browser.value("all(':target .trials .flag').map((it) => it.innerText)");
    assert_eq!(flags, json!(["broken", "crashed"]));

    browser.click("all(':target .wrong a').find((it) => it.hash.includes('voxel'))");
    assert!(browser.text(".viewer").contains("was not kept"));
    browser.click("one('.viewer .copyable button')");
    let copied = browser.value("navigator.clipboard.readText()");
    let line = format!("nearmiss() {{ \"$0\" \"$@\"; }}; {}", copied.as_str().unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_nearmiss")]).current_dir(sandbox.path(""));
    let ended = shell.output().unwrap();
    assert!(String::from_utf8_lossy(&ended.stdout).contains("Picture:"), "{ended:?}");
}

#[test]
#[ignore = "needs chromium"]
fn a_figure_works_by_keyboard_and_fits_a_phone() {
    let (_sandbox, mut browser) = open(1200);
    browser.value("all('.overview a').at(-1).focus()");
    browser.press("Tab");
    let first = browser.text(".tip");
    browser.press("ArrowRight");
    assert_ne!(browser.text(".tip"), first);
    let tips = browser
        .value("[...document.querySelectorAll('svg title')].map((it) => it.textContent).join()");
    let tips = tips.as_str().unwrap();
    assert!(tips.contains("resolution = 4") && !tips.contains(['{', '"']), "{tips}");

    let families =
        "[...one('#overview ~ section figure svg').querySelectorAll('[data-family-key]')]";
    let names = browser.value(&format!("{families}.map((it) => it.textContent.trim()).sort()"));
    assert_eq!(names, json!(["field", "hierarchy", "other", "subdivision"]));
    let hidden = "document.querySelectorAll('[data-series].off').length";
    browser.press("Tab");
    browser.press("Enter");
    assert_eq!(browser.value(hidden), 1);
    browser.click(&format!("{families}[0]"));
    assert_eq!(browser.value(hidden), 0);

    browser.resize(390);
    // A section that is out of sight is otherwise not laid out.
    browser.value(
        "document.styleSheets[0].insertRule('* { content-visibility: visible !important }')",
    );
    let keys =
        browser.value("all('[data-key] text').map((it) => it.getBoundingClientRect().toJSON())");
    let keys = keys.as_array().unwrap();
    let is_legible = |it: &serde_json::Value| {
        it["right"].as_f64() < Some(390.0) && it["height"].as_f64() > Some(10.0)
    };
    assert!(keys.len() > 10, "{keys:?}");
    assert_eq!(keys.iter().find(|it| !is_legible(it)), None);
    let overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
    assert_eq!(browser.value(overflow), 0);
}

#[test]
#[ignore = "needs chromium and pdftotext"]
fn print_has_the_last_column_and_all_that_is_folded() {
    let (sandbox, mut browser) = open(1200);
    let a4 = json!({"paperWidth": 8.27, "paperHeight": 11.69});
    let pdf = browser.call("Page.printToPDF", a4)["data"].take();
    fs::write(sandbox.path("page.pdf"), BASE64_STANDARD.decode(pdf.as_str().unwrap()).unwrap())
        .unwrap();
    let read =
        Command::new("pdftotext").arg("-layout").arg(sandbox.path("page.pdf")).arg("-").output();
    let text = String::from_utf8(read.unwrap().stdout).unwrap();
    // Each of the three sizes is folded on the screen.
    let ending = |word: &str| text.lines().filter(|line| line.trim_end().ends_with(word)).count();
    assert_eq!([ending("Status"), ending(" crashed"), ending(" ok")], [3, 3, 12], "{text}");
    assert!(text.contains("nearmiss replay") && text.contains("\"measure\""), "{text}");
    assert_eq!(browser.value("all('details[open]').length"), 0);
}
