//! A figure as plain data: what to show, with no word on pixels or on the file format.
//!
//! An axis is logarithmic unless its type says otherwise. Zero and negative values are allowed all
//! the same, and get stretches of the axis to themselves. All values are finite.

mod style;

use nearmiss_results::{Ink, View};

pub(crate) use style::{Colour, Palette, Shape, Style};

#[derive(Debug, Clone)]
pub(crate) struct Figure {
    /// What sets its file's name apart from the others of its section.
    pub name: String,
    pub title: String,
    pub subtitle: String,
    /// Sentences that a reader needs so as not to misread it.
    pub notes: Vec<String>,
    pub body: Body,
}

#[derive(Debug, Clone)]
pub(crate) enum Body {
    /// Points that are labelled where they stand, with the corners of a Pareto front from left to
    /// right.
    Scatter(Plot, Vec<[f64; 2]>),
    /// Curves that a legend names.
    Curves(Plot),
    /// Such curves over a linear axis of frames, and below them a strip of counts, which is linear
    /// both ways.
    Timeline(Plot, Option<Plot>),
    /// A named row for each item, and a panel for each quantity.
    Rows(Rows),
    /// A picture of a plane.
    Map(Map),
    /// Small pictures of one view.
    Tiles(Tiles),
    /// Pictures of geometry.
    Views(Views),
}

#[derive(Debug, Clone)]
pub(crate) struct Views {
    /// Not empty.
    pub views: Vec<View>,
    /// What each colour stands for.
    pub keys: Vec<(Ink, String)>,
    /// Whether the first one's surfaces lie behind all.
    pub share_raster: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Tiles {
    /// The pixels along each side of a tile. Not zero.
    pub side: usize,
    /// A tile's width over its height.
    pub aspect: f64,
    pub ramps: &'static [Ramp],
    /// Not empty.
    pub tiles: Vec<Tile>,
}

#[derive(Debug, Clone)]
pub(crate) struct Tile {
    pub title: String,
    /// An index into the ramps.
    pub ramp: usize,
    /// Row by row from the bottom: 0 for nothing, and 1 to 255 along the ramp.
    pub values: Vec<u8>,
}

/// A scale from one colour to another.
#[derive(Debug, Clone)]
pub(crate) struct Ramp {
    pub label: &'static str,
    pub ends: [Colour; 2],
}

/// The ends of a line, in pixels of a [`Map`] from its lower left corner.
pub(crate) type Segment = [[f64; 2]; 2];

#[derive(Debug, Clone)]
pub(crate) struct Map {
    /// In a row and in a column. Neither is zero.
    pub pixels: [usize; 2],
    /// Each pixel's index into `colours`, row by row from the bottom.
    pub classes: Vec<u8>,
    pub colours: &'static [Colour],
    /// The value between each colour and the next.
    pub steps: &'static [f64],
    /// What those values are.
    pub label: &'static str,
    pub walls: Vec<Segment>,
    pub outline: Vec<Segment>,
}

#[derive(Debug, Clone)]
pub(crate) struct Plot {
    pub x_label: String,
    pub y_label: String,
    pub series: Vec<Series>,
    /// Further values that the vertical axis must reach, so that two plots can have one scale.
    pub y_reach: Vec<f64>,
    /// Whether each curve is moved a little sideways, so that bars at the same place do not hide
    /// each other.
    pub staggered: bool,
    /// For curves: whether each axis is linear.
    pub linear: [bool; 2],
    /// Whether each curve keeps its height up to its next point.
    pub has_steps: bool,
    /// The names that its styles' families stand for. See [`Palette::with_families`].
    pub families: Vec<String>,
}

/// Points that are joined in order. Series of the same name and style share an entry in the legend.
#[derive(Debug, Clone)]
pub(crate) struct Series {
    pub name: String,
    pub style: Style,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone)]
pub(crate) struct Point {
    pub x: Estimate,
    pub y: Estimate,
    pub label: String,
    pub tooltip: String,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

#[derive(Debug, Clone)]
pub(crate) struct Rows {
    pub names: Vec<(String, Style)>,
    pub panels: Vec<Panel>,
}

#[derive(Debug, Clone)]
pub(crate) struct Panel {
    pub label: String,
    pub marks: Marks,
}

/// A value and the text to print beside it.
pub(crate) type Reading = (f64, String);

/// What a panel shows in each row.
#[derive(Debug, Clone)]
pub(crate) enum Marks {
    Dots(Vec<Option<Reading>>),
    /// The names of two parts of a whole, and their sizes, neither negative. Drawn in linear
    /// proportion.
    Shares([&'static str; 2], Vec<Option<[Reading; 2]>>),
}

impl Plot {
    pub(crate) fn new(x_label: &str, y_label: &str, series: Vec<Series>) -> Self {
        Self {
            x_label: x_label.into(),
            y_label: y_label.into(),
            series,
            y_reach: Vec::new(),
            staggered: false,
            linear: [false; 2],
            has_steps: false,
            families: Vec::new(),
        }
    }

    /// The values that the vertical axis must reach.
    pub(crate) fn y_extent(&self) -> impl Iterator<Item = f64> {
        self.points().flat_map(|point| point.y.extent()).chain(self.y_reach.iter().copied())
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }
}

/// Gives the curves of these figures one vertical scale.
pub(crate) fn share_scale(figures: &mut [Figure]) {
    let plots = figures.iter_mut().filter_map(|figure| match &mut figure.body {
        Body::Curves(plot) | Body::Timeline(plot, _) => Some(plot),
        _ => None,
    });
    let plots: Vec<_> = plots.collect();
    let reach: Vec<_> = plots.iter().flat_map(|plot| plot.y_extent()).collect();
    plots.into_iter().for_each(|plot| plot.y_reach.clone_from(&reach));
}

impl From<f64> for Estimate {
    fn from(value: f64) -> Self {
        Self { value, interval: None }
    }
}

impl Estimate {
    /// The values that an axis must reach. An interval that ends at zero asks for no zero band.
    pub(crate) fn extent(self) -> impl Iterator<Item = f64> {
        let ends = self.interval.into_iter().flat_map(<[f64; 2]>::from);
        ends.filter(|&end| end != 0.0).chain([self.value])
    }
}
