//! The player of a world.

use super::chromium::Chromium;
use crate::scripted::{RUN, scripted};

const EXPERIMENT: &str = "
query: events
scenes:
  name: plane
  kind: world
  steps: 20
  gravity: 0
  objects:
    planks: {primitive: rectangle, length: 0.7, width: 0.15, count: 3, spacing: 0.8, tumble: 180, speed: 2}
backends: {world: {outline: [exact, circle, aabb, 8-dop]}}
measure: {repeats: 1}
";

/// The pixels of the trial's picture that are an outline's yellow.
const YELLOW: &str = r#"(() => {
    const data = all(".player canvas")[1].getContext("2d").getImageData(0, 0, 900, 600).data;
    return data.filter((red, at) => at % 4 === 0 && red > 250 && data[at + 1] > 190 && data[at + 2] < 70).length;
})()"#;

#[test]
#[ignore = "needs chromium"]
fn a_film_draws_the_outline_under_test_and_steps_by_frames() {
    let sandbox = scripted(EXPERIMENT);
    sandbox.succeed(RUN);
    let mut browser = Chromium::open(&sandbox.path("out/index.html"), 900);
    browser.click("document.querySelector('.forward')");
    let frame = |browser: &mut Chromium| browser.value("+one('.time').value").as_u64().unwrap();
    let first = frame(&mut browser);
    browser.click("one('.forward')");
    assert_eq!(frame(&mut browser), first + 1);
    browser.click("one('.back')");
    assert_eq!(frame(&mut browser), first);
    let [exact, circle, aabb, dop] = [0, 1, 2, 3].map(|trial| {
        browser.value(&format!("one('.trial').selectedIndex = {trial}, one('.trial').onchange()"));
        browser.value(YELLOW).as_u64().unwrap()
    });
    assert!(exact == 0 && circle > dop && aabb > dop && dop > 500, "{exact} {circle} {aabb} {dop}");
}
