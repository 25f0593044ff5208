//! Shapes and text at pixel positions, with y pointing down.

use std::hash::{DefaultHasher, Hasher};

use ::svg::Node;
use ::svg::node::element::{
    Circle, Group, Image, Path, Polygon, Polyline, Rectangle, SVG, Text, Title, Use,
};

use super::text::printable;
use crate::figure::Colour;

pub(super) const INK: Colour = [0x1A, 0x1A, 0x1A];
pub(super) const MUTED: Colour = [0x59, 0x59, 0x59];
pub(super) const GRID: Colour = [0xDC, 0xDC, 0xDC];
pub(super) const BAND: Colour = [0xF4, 0xF5, 0xF7];
pub(super) const PAPER: Colour = [0xFF; 3];

/// Whole coordinates keep a file small. A pixel is this many units, or markers would be lopsided.
const UNITS: f64 = 10.0;

pub(super) type Position = [f64; 2];

#[derive(Debug, Clone, Copy)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub(super) fn around([x, y]: Position, half_width: f64, half_height: f64) -> Self {
        Self {
            left: x - half_width,
            top: y - half_height,
            right: x + half_width,
            bottom: y + half_height,
        }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    pub(super) fn centre(&self) -> Position {
        [self.left.midpoint(self.right), self.top.midpoint(self.bottom)]
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub colour: Colour,
    pub bold: bool,
}

impl Font {
    pub(super) const LABEL: Self = Self { size: 11.0, colour: INK, bold: false };
    pub(super) const AXIS: Self = Self { size: 12.0, ..Self::LABEL };
}

/// Which point of a line of text is given. It is always at half height.
#[derive(Debug, Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
    /// The centre of a line that reads upwards.
    Upwards,
}

pub(super) struct Canvas {
    width: f64,
    /// The innermost one that is open.
    group: Group,
}

fn units(pixels: f64) -> i32 {
    (pixels * UNITS).round() as i32
}

fn coordinates(points: &[Position]) -> String {
    points.iter().map(|&[x, y]| format!("{},{}", units(x), units(y))).collect::<Vec<_>>().join(" ")
}

fn rgb([red, green, blue]: Colour) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

fn stroked<N: Node>(mut shape: N, colour: Colour, thickness: f64) -> N {
    shape.assign("stroke", rgb(colour));
    shape.assign("stroke-width", units(thickness));
    shape
}

impl Canvas {
    pub(super) fn new(width: f64) -> Self {
        Self { width: width.ceil(), group: Group::new() }
    }

    pub(super) fn width(&self) -> f64 {
        self.width
    }

    /// Gives the group back with what was drawn in it.
    fn drawn_in(&mut self, group: Group, draw: impl FnOnce(&mut Self)) -> Group {
        let outer = std::mem::replace(&mut self.group, group);
        draw(self);
        std::mem::replace(&mut self.group, outer)
    }

    fn within(&mut self, group: Group, draw: impl FnOnce(&mut Self)) {
        let group = self.drawn_in(group, draw);
        self.group.append(group);
    }

    /// Marks what belongs to one entry of the legend, so that the page can hide it.
    pub(super) fn in_series(&mut self, name: &str, draw: impl FnOnce(&mut Self)) {
        self.within(Group::new().set("data-series", printable(name)), draw);
    }

    /// Marks that entry, and the heading that it stands under.
    pub(super) fn as_key(
        &mut self,
        name: &str,
        family: Option<&str>,
        draw: impl FnOnce(&mut Self),
    ) {
        let mut group = Group::new().set("data-key", printable(name));
        if let Some(family) = family {
            group.assign("data-family", printable(family));
        }
        self.within(group, draw);
    }

    /// Marks such a heading.
    pub(super) fn as_family_key(&mut self, family: &str, draw: impl FnOnce(&mut Self)) {
        self.within(Group::new().set("data-family-key", printable(family)), draw);
    }

    /// Draws something once, and shows it again so many pixels to the right.
    pub(super) fn repeating(
        &mut self,
        shifts: impl Iterator<Item = f64>,
        draw: impl FnOnce(&mut Self),
    ) {
        // A page holds many figures, so the id comes from the content.
        let (drawn, mut hasher) = (self.drawn_in(Group::new(), draw), DefaultHasher::new());
        hasher.write(drawn.to_string().as_bytes());
        let id = format!("shared-{:x}", hasher.finish());
        self.group.append(drawn.set("id", id.as_str()));
        shifts.for_each(|shift| {
            self.group.append(Use::new().set("href", format!("#{id}")).set("x", units(shift)))
        });
    }

    pub(super) fn with_tooltip(&mut self, tooltip: &str, draw: impl FnOnce(&mut Self)) {
        let lines: Vec<_> = tooltip.lines().map(printable).collect();
        self.within(Group::new().add(Title::new(lines.join("\n"))), draw);
    }

    /// Outlines text in the colour of its background, so that a line behind it does not strike it
    /// out.
    pub(super) fn with_halo(&mut self, colour: Colour, draw: impl FnOnce(&mut Self)) {
        self.within(stroked(Group::new(), colour, 3.0).set("paint-order", "stroke"), draw);
    }

    pub(super) fn line(&mut self, points: &[Position], colour: Colour, thickness: f64) {
        self.dashed_line(points, colour, thickness, &[]);
    }

    pub(super) fn dashed_line(
        &mut self,
        points: &[Position],
        colour: Colour,
        thickness: f64,
        dashes: &[f64],
    ) {
        let mut line = Polyline::new().set("fill", "none").set("points", coordinates(points));
        if !dashes.is_empty() {
            line.assign("stroke-dasharray", dashes.iter().copied().map(units).collect::<Vec<_>>());
        }
        self.group.append(stroked(line, colour, thickness));
    }

    /// Any number of separate lines, as one element.
    pub(super) fn segments(
        &mut self,
        ends: impl Iterator<Item = [Position; 2]>,
        colour: Colour,
        thickness: f64,
    ) {
        let step = |ends: [Position; 2]| {
            let [[x, y], [to_x, to_y]] = ends.map(|end| end.map(units));
            match (to_x - x, to_y - y) {
                (across, 0) => format!("M{x} {y}h{across}"),
                (0, down) => format!("M{x} {y}v{down}"),
                (across, down) => format!("M{x} {y}l{across} {down}"),
            }
        };
        let path = Path::new().set("fill", "none").set("stroke-linecap", "round");
        self.group.append(stroked(
            path.set("d", ends.map(step).collect::<String>()),
            colour,
            thickness,
        ));
    }

    /// Stretches a picture over a rectangle. A `sharp` one is never smoothed, and so shows no
    /// colour that it does not hold.
    pub(super) fn image(&mut self, rect: Rect, address: &str, sharp: bool) {
        let [x, y, width, height] =
            [rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top].map(units);
        let mut image =
            Image::new().set("x", x).set("y", y).set("width", width).set("height", height);
        if sharp {
            image.assign("style", "image-rendering:pixelated");
        }
        self.group.append(image.set("preserveAspectRatio", "none").set("href", address));
    }

    /// A polygon that can be seen through, with its edge. One without area shows as a line or a
    /// dot.
    pub(super) fn glass(
        &mut self,
        corners: &[Position],
        colour: Colour,
        opacity: f64,
        thickness: f64,
    ) {
        let is_dot = corners.iter().all(|corner| corner.map(units) == corners[0].map(units));
        let path =
            Path::new().set("fill", rgb(colour)).set("fill-opacity", format!("{opacity:.3}"));
        let path =
            path.set("stroke-linecap", "round").set("d", format!("M{}z", coordinates(corners)));
        self.group.append(stroked(path, colour, if is_dot { 5.0 } else { thickness }));
    }

    pub(super) fn polygon(&mut self, corners: &[Position], colour: Colour) {
        self.group
            .append(Polygon::new().set("fill", rgb(colour)).set("points", coordinates(corners)));
    }

    pub(super) fn fill(&mut self, Rect { left, top, right, bottom }: Rect, colour: Colour) {
        self.polygon(&[[left, top], [right, top], [right, bottom], [left, bottom]], colour);
    }

    pub(super) fn disc(&mut self, [x, y]: Position, radius: f64, colour: Colour) {
        let circle = Circle::new().set("cx", units(x)).set("cy", units(y)).set("r", units(radius));
        self.group.append(circle.set("fill", rgb(colour)));
    }

    pub(super) fn text(&mut self, [x, y]: Position, words: &str, font: Font, align: Align) {
        // From the middle of a digit or a capital to the baseline.
        let (x, y, drop) = (units(x), units(y), units(0.34 * font.size));
        let mut text = Text::new(printable(words)).set("x", x).set("y", y + drop);
        match align {
            Align::Left => {}
            Align::Centre => text.assign("text-anchor", "middle"),
            Align::Right => text.assign("text-anchor", "end"),
            Align::Upwards => {
                text = text
                    .set("text-anchor", "middle")
                    .set("transform", format!("rotate(270 {x} {y})"))
            }
        }
        if font.bold {
            text.assign("font-weight", "bold");
        }
        self.group.append(text.set("font-size", units(font.size)).set("fill", rgb(font.colour)));
    }

    /// The document, on white paper, with a description for those who cannot see it. For print,
    /// give its width in centimetres.
    pub(super) fn finish(self, height: f64, description: &str, printed: Option<f64>) -> String {
        let paper =
            Rectangle::new().set("width", "100%").set("height", "100%").set("fill", rgb(PAPER));
        let mut root =
            self.root(height.ceil()).set("role", "img").set("aria-label", printable(description));
        if let Some(width) = printed {
            root.assign("width", format!("{width}cm"));
            root.assign("height", format!("{:.3}cm", width * height.ceil() / self.width));
        }
        format!(
            "{}\n",
            root.set("font-family", "Helvetica, Arial, sans-serif").add(paper).add(self.group)
        )
    }

    pub(super) fn finish_icon(self, height: f64) -> String {
        self.root(height).set("aria-hidden", "true").add(self.group).to_string()
    }

    fn root(&self, height: f64) -> SVG {
        let root = SVG::new()
            .set("width", self.width)
            .set("height", height)
            .set("stroke-linejoin", "round");
        root.set("viewBox", (0, 0, units(self.width), units(height)))
    }
}
