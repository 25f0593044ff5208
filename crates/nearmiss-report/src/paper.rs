//! The folder `paper`: each figure at a column's width in three formats, and LaTeX that shows them
//! all.

use std::sync::Arc;

use krilla::Document;
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};

use crate::markup::tex;
use crate::page::{Drawn, Report};
use crate::svg;

const DOTS_AN_INCH: f64 = 400.0;
/// In centimetres. A taller figure is shrunk to fit its page.
const TALLEST: f64 = 19.0;

/// Each file's path within the folder, and its content. `column` is in centimetres.
pub(crate) fn files(report: &Report, column: f64) -> Result<Vec<(String, Vec<u8>)>, String> {
    let mut fonts = usvg::fontdb::Database::new();
    [ttf_noto_sans::REGULAR, ttf_noto_sans::BOLD]
        .into_iter()
        .for_each(|font| fonts.load_font_data(font.into()));
    fonts.set_sans_serif_family("Noto Sans");
    let options = usvg::Options { fontdb: Arc::new(fonts), ..usvg::Options::default() };
    let export = |Drawn { file, figure, .. }: &Drawn| {
        let (bare, stem) = (svg::draw_bare(figure, column), file.trim_end_matches(".svg"));
        let fault = || format!("{file} cannot be drawn for print");
        let tree = usvg::Tree::from_str(&bare.svg, &options)
            .map_err(|error| format!("{}: {error}", fault()))?;
        let inches = bare.width / 2.54;
        let formats = [
            ("svg", Some(bare.svg.clone().into_bytes())),
            ("png", png(&tree, inches)),
            ("pdf", pdf(&tree, inches)),
        ];
        let mut files = Vec::new();
        for (format, content) in formats {
            files.push((format!("figures/{stem}.{format}"), content.ok_or_else(fault)?));
        }
        let (kind, caption) = (if bare.is_wide { "figure*" } else { "figure" }, tex(&bare.caption));
        let height = bare.width * f64::from(tree.size().height() / tree.size().width());
        let fit = if height > TALLEST { "[height=0.8\\textheight]" } else { "" };
        let float = format!(
            "\\begin{{{kind}}}\n  \\centering\n  \\includegraphics{fit}{{figures/{stem}}}\n  \
             \\caption{{{caption}}}\n  \\label{{fig:{stem}}}\n\\end{{{kind}}}\n"
        );
        files.push((format!("figures/{stem}.tex"), float.into_bytes()));
        Ok(files)
    };
    let figures: Vec<Vec<_>> =
        report.figures.par_iter().map(export).collect::<Result<_, String>>()?;
    Ok(report
        .latex
        .iter()
        .map(|(path, text)| (path.clone(), text.clone().into_bytes()))
        .chain(figures.concat())
        .collect())
}

fn png(tree: &usvg::Tree, inches: f64) -> Option<Vec<u8>> {
    let zoom = (inches * DOTS_AN_INCH) as f32 / tree.size().width();
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side * zoom).round() as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height)?;
    pixels.fill(tiny_skia::Color::WHITE);
    resvg::render(tree, tiny_skia::Transform::from_scale(zoom, zoom), &mut pixels.as_mut());
    let (mut bytes, a_metre) = (Vec::new(), (DOTS_AN_INCH / 0.0254).round() as u32);
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: a_metre,
        yppu: a_metre,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(pixels.data()).and_then(|()| writer.finish()).ok()?;
    Some(bytes)
}

fn pdf(tree: &usvg::Tree, inches: f64) -> Option<Vec<u8>> {
    let points = (inches * 72.0) as f32;
    let (size, mut document) = (
        Size::from_wh(points, points * tree.size().height() / tree.size().width())?,
        Document::new(),
    );
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(tree, size, SvgSettings::default())?;
    surface.finish();
    page.finish();
    document.finish().ok()
}
