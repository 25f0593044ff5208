//! The look of each backend, and of each of its variants.
//!
//! A backend's colour and solid marker follow from its place in the registry, so they are the same
//! in every report. Nineteen colours and eight shapes have no common factor, so 152 backends pass
//! before a pair recurs. Further variants of a backend keep its colour, and take hollow markers and
//! dashes.

use std::collections::{BTreeSet, HashMap};

use nearmiss_results::Manifest;

use super::{Body, Figure};
use crate::analysis::{Scene, Variant};

pub(crate) type Colour = [u8; 3];

/// Okabe and Ito's palette for colour-blind readers, without its yellow, which is lost on white
/// paper. Twelve more follow, in the hues and shades that it leaves free. The last six are far from
/// each other, since the approximate methods meet in one figure. Where a reader confuses two
/// colours, the markers still differ.
const COLOURS: [Colour; 19] = [
    [0x33, 0x33, 0x33],
    [0xE6, 0x9F, 0x00],
    [0x56, 0xB4, 0xE9],
    [0x00, 0x9E, 0x73],
    [0xCC, 0x79, 0xA7],
    [0x00, 0x72, 0xB2],
    [0xD5, 0x5E, 0x00],
    [0x9E, 0x0B, 0x3F],
    [0x8A, 0xA8, 0x12],
    [0x3D, 0x25, 0xB8],
    [0x80, 0x55, 0x14],
    [0x90, 0x90, 0x90],
    [0xC0, 0x3C, 0xE6],
    [0x14, 0x5A, 0x24],
    [0x00, 0xC2, 0xCC],
    [0xEE, 0x11, 0x22],
    [0x6A, 0x14, 0x78],
    [0xFF, 0x4F, 0xB8],
    [0x2F, 0xCC, 0x2F],
];

const SHAPES: [Shape; 8] = [
    Shape::Cross,
    Shape::Circle,
    Shape::Square,
    Shape::Up,
    Shape::Down,
    Shape::Diamond,
    Shape::Star,
    Shape::Plus,
];

/// Lengths of ink and space in turn. Five, so that eight hollow shapes give 40 different variants.
const DASHES: [&[f64]; 5] =
    [&[6.0, 3.0], &[1.5, 2.5], &[7.0, 2.5, 1.5, 2.5], &[3.0, 3.0], &[11.0, 3.0]];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Circle,
    Square,
    Up,
    Down,
    Diamond,
    Star,
    Plus,
    Cross,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Style {
    pub colour: Colour,
    pub shape: Shape,
    pub hollow: bool,
    /// Empty for a solid line.
    pub dashes: &'static [f64],
    /// For a backend: its family, as an index into the palette's.
    pub family: Option<usize>,
}

impl Style {
    /// For a curve that describes the scene, and stands apart from those of the backends.
    pub(crate) const PLAIN: Self =
        Self { colour: [0x59; 3], shape: Shape::Circle, hollow: false, dashes: &[], family: None };

    /// For curves that do not each stand for a backend, such as the trials of a world.
    pub(crate) fn apart(index: usize) -> Style {
        Style {
            colour: COLOURS[(index + 1) % COLOURS.len()],
            shape: SHAPES[(index + 1) % SHAPES.len()],
            ..Self::PLAIN
        }
    }
}

pub(crate) struct Palette<'a> {
    backends: HashMap<&'a str, Style>,
    variants: HashMap<Variant<'a>, Style>,
    families: Vec<String>,
}

impl<'a> Palette<'a> {
    pub(crate) fn new(manifest: &'a Manifest, scenes: &[Scene<'a>]) -> Self {
        let used = || {
            scenes
                .iter()
                .flat_map(|scene| &scene.blocks)
                .flat_map(|b| &b.trials)
                .map(|trial| trial.variant)
        };
        let named = manifest.backends.iter().map(|record| record.family.clone());
        let families = Vec::from_iter(BTreeSet::from_iter(named.filter(|it| !it.is_empty())));
        let family = |name: &str| {
            let record = manifest.backends.iter().find(|record| record.name == name)?;
            families.binary_search(&record.family).ok()
        };
        let mut backends = HashMap::new();
        for name in manifest
            .backends
            .iter()
            .map(|record| record.name.as_str())
            .chain(used().map(|v| v.backend))
        {
            let place = backends.len();
            let (colour, shape) = (COLOURS[place % COLOURS.len()], SHAPES[place % SHAPES.len()]);
            backends.entry(name).or_insert_with(|| Style {
                colour,
                shape,
                family: family(name),
                ..Style::PLAIN
            });
        }

        let mut variants = HashMap::new();
        let mut firsts = HashMap::new();
        let worlds =
            scenes.iter().flat_map(|scene| &scene.blocks).filter(|block| block.is_simulation());
        for trial in worlds.flat_map(|block| &block.trials) {
            let next = Style::apart(variants.len());
            variants.entry(trial.variant).or_insert(next);
        }
        // Counted by colour, not by backend, so that two backends of one colour never share a look.
        let mut hollows: HashMap<Colour, usize> = HashMap::new();
        for variant in used() {
            let style = backends[variant.backend];
            variants.entry(variant).or_insert_with(|| {
                if *firsts.entry(variant.backend).or_insert(variant) == variant {
                    return style;
                }
                let turn = *hollows.entry(style.colour).and_modify(|turn| *turn += 1).or_insert(0);
                // The first shape is the hardest to read when hollow, so its turn comes last.
                let shape = SHAPES[(turn + 1) % SHAPES.len()];
                Style { shape, hollow: true, dashes: DASHES[turn % DASHES.len()], ..style }
            });
        }
        Self { backends, variants, families }
    }

    /// A figure whose legend can name the families of its backends.
    pub(crate) fn with_families(&self, mut figure: Figure) -> Figure {
        if let Body::Scatter(plot, _) | Body::Curves(plot) | Body::Timeline(plot, _) =
            &mut figure.body
        {
            plot.families.clone_from(&self.families);
        }
        figure
    }

    /// For where a label tells the variants apart.
    pub(crate) fn backend(&self, name: &str) -> Style {
        self.backends[name]
    }

    /// For where only the look tells them apart.
    pub(crate) fn variant(&self, variant: Variant<'a>) -> Style {
        self.variants[&variant]
    }
}
