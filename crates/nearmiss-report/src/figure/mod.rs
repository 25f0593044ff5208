//! A figure as plain data: what to show, with no word on pixels or on the file format.
//!
//! Every axis is logarithmic. Zero and negative values are allowed all the same, and get stretches of
//! the axis to themselves. All values are finite.

mod style;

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
    /// Points that are labelled where they stand, with the corners of a Pareto front from left to right.
    Scatter(Plot, Vec<[f64; 2]>),
    /// Curves that a legend names.
    Curves(Plot),
    /// A named row for each item, and a panel for each quantity.
    Rows(Rows),
}

#[derive(Debug, Clone)]
pub(crate) struct Plot {
    pub x_label: String,
    pub y_label: String,
    pub series: Vec<Series>,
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
    /// For each row, its value and the text to print beside it.
    pub values: Vec<Option<(f64, String)>>,
}

impl Plot {
    pub(crate) fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }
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
