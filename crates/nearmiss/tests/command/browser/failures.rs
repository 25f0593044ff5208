//! The 3D view of the worst samples.

use serde_json::{Value, json};

use super::chromium::Chromium;
use crate::scripted::{RUN, scripted};

const EXPERIMENT: &str = r#"
query: [intersect, separation, collides]
scenes:
  - name: meshes
    a: {shape: blob, triangles: 3000}
    poses: {gaps: [1.0e-10], count: 3}
  - name: convex
    kind: convex
    a: {shape: ellipsoid, radii: [1, 0.7, 0.5]}
    poses: {gaps: [0.05], count: 3}
  - name: <i>robot</i>
    kind: robot
    robot: {shape: arm}
    obstacles: {layout: shelf}
    configurations: {gaps: [0.001], count: 3}
plugins:
  always: {command: [sh, constant.sh, intersect, "1000", "1"]}
backends: [always, {gjk: {tolerance: 0.1}}, {proxies: {shape: boxes}}]
measure: {repeats: 1}
"#;

/// How many pixels of the surfaces are A's blue and B's orange, and how many over them are the
/// truth's green and the answer's red.
const PIXELS: &str = r#"[[".solid", (r, g, b) => b > r + 12], [".solid", (r, g, b) => r > b + 12],
    [".overlay", (r, g, b) => g > r + 90 && g > b + 40], [".overlay", (r, g, b) => r > g + 150 && b > g + 50]].map(([name, test]) => {
    const { width, height } = one(name), pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(one(name), 0, 0);
    const data = pen.getImageData(0, 0, width, height).data;
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += test(data[at], data[at + 1], data[at + 2]);
    return count;
})"#;

/// The pixels between the two outlines of the cut, in the middle of the view, as a length.
const GAP_SEEN: &str = r#"(() => {
    const { width, height } = one(".overlay"), pen = one(".overlay").getContext("2d");
    const data = pen.getImageData(width / 2 + 10, 0, 1, height).data;
    const rows = (test) => [...Array(height).keys()].filter((y) => data[4 * y + 3] && test(data[4 * y], data[4 * y + 2]));
    const nearest = (all) => all.sort((a, b) => Math.abs(a - height / 2) - Math.abs(b - height / 2))[0];
    const apart = nearest(rows((r, b) => b > r + 120)) - nearest(rows((r, b) => r > b + 120));
    return Math.abs(apart) * one(".ruler").innerText / one(".ruler").getBoundingClientRect().width;
})()"#;

fn pixels(browser: &mut Chromium) -> [u64; 4] {
    serde_json::from_value(browser.value(PIXELS)).unwrap()
}

fn open_count(browser: &mut Chromium, block: &str) -> String {
    browser.click(&format!("document.querySelector('#scene-{block} .wrong a')"));
    browser.text(".viewer")
}

fn ruler(browser: &mut Chromium) -> f64 {
    browser.text(".ruler").parse().unwrap()
}

#[test]
#[ignore = "needs chromium"]
fn a_count_of_errors_opens_meshes_convex_shapes_and_robots_in_3d() {
    let sandbox = scripted(EXPERIMENT);
    sandbox.succeed(RUN);
    std::fs::remove_dir_all(sandbox.path("out/cache")).unwrap();
    sandbox.succeed(&["report", "out", "--no-paper"]);
    let mut browser = Chromium::open(&sandbox.path("out/index.html"), 900);

    // A gap that single precision would lose is drawn at its width.
    let said = open_count(&mut browser, "meshes-intersect");
    let gap = said.split("The surfaces are ").nth(1).and_then(|it| it.split(' ').next());
    let gap: f64 = gap.unwrap_or_else(|| panic!("{said}")).parse().unwrap();
    let seen = browser.value(GAP_SEEN).as_f64().unwrap();
    assert!(gap < 1e-9 && (0.8..1.3).contains(&(seen / gap)), "{seen} for {gap}");
    let (first, length) = (pixels(&mut browser), ruler(&mut browser));
    assert!(said.contains("reports a hit where there is none") && first[2] > 50, "{first:?}");

    let [x, y] = browser.middle("one('.overlay')");
    for (kind, by) in [("Pressed", 0.0), ("Moved", 60.0), ("Released", 60.0)] {
        browser.mouse(kind, [x + by, y + by]);
    }
    let turned = pixels(&mut browser);
    assert!(turned != first && turned[0] + turned[1] > 5000, "{turned:?}");
    let wheel = json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 600});
    browser.call("Input.dispatchMouseEvent", wheel);
    let further = ruler(&mut browser);
    (0..2).for_each(|_| browser.press("-"));
    assert!(further > length && ruler(&mut browser) > further);
    browser.click("one('.whole')");
    assert!(ruler(&mut browser) > 0.01 && pixels(&mut browser)[..2].iter().all(|&it| it > 500));
    browser.click("one('.home')");
    assert_eq!(pixels(&mut browser), first);
    browser.click("all('.samples button')[1]");
    assert_ne!(browser.text(".viewer"), said);
    browser.press("Escape");

    let said = open_count(&mut browser, "convex-separation");
    assert!(said.contains("The solids are") && said.contains("reported witness"), "{said}");
    let seen = pixels(&mut browser);
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
    browser.click("one('.close')");

    let said = open_count(&mut browser, "i-robot-i-collides");
    assert!(said.contains("on <i>robot</i>,") && said.contains("are closest"), "{said}");
    browser.click("one('.whole')");
    let seen = pixels(&mut browser);
    assert!(seen[..3].iter().all(|&count| count > 50), "{seen:?}");
    assert_eq!(browser.value("performance.getEntriesByType('resource')"), Value::Array(vec![]));
}
