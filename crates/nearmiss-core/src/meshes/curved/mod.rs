//! Curved surfaces that are given by a formula, and their tessellations.
//!
//! Every vertex lies on the surface. How far the triangles stray from it is measured, so that a
//! study can set its errors against that.

mod formula;
mod implicit;
mod parametric;

use std::sync::Arc;

use nearmiss_formats::SceneError;
use nearmiss_geometry::Mesh;

use self::formula::Formula;
use crate::Params;

pub(super) const NAMES: [&str; 2] = ["implicit", "parametric"];

/// A surface's parameters, before its formula is known.
#[derive(Clone, Copy)]
pub(super) struct Tessellation {
    pub(super) triangles: usize,
    /// Half the side of the cube that holds an implicit surface. A parametric one has none.
    extent: Option<f64>,
}

#[derive(Clone)]
pub(super) struct CurvedSurface {
    pub(super) tessellation: Tessellation,
    formula: Arc<Formula>,
}

impl Tessellation {
    /// Declares and reads the parameters. `None` unless the name is among [`NAMES`].
    pub(super) fn new(name: &str, params: &mut Params) -> Option<Self> {
        NAMES.contains(&name).then_some(())?;
        let help = "About how many triangles to make";
        let triangles = params.integer("triangles", 2000, 8..=5_000_000, help) as usize;
        let help = "The surface lies within this distance of the origin, along each axis";
        let extent = (name == "implicit").then(|| params.number("extent", 1.0, 1e-30..=1e30, help));
        Some(Self { triangles, extent })
    }

    pub(super) fn example(&self) -> &'static str {
        match self.extent {
            Some(_) => "\"x^2 + y^2 + z^2 - 0.25\"",
            None => "\"cos(2*pi*u), sin(2*pi*u), v\"",
        }
    }

    pub(super) fn of(self, text: &str) -> Result<CurvedSurface, String> {
        let (variables, wanted, what): (&[_], _, _) = match self.extent {
            Some(_) => (&["x", "y", "z"], 1, "an implicit surface has one expression"),
            None => (&["u", "v"], 3, "a parametric surface has three expressions, for x, y and z"),
        };
        let formula = Formula::parse(text, variables)?;
        if formula.expressions() != wanted {
            return Err(format!("{what}; write one such as {}", self.example()));
        }
        Ok(CurvedSurface { tessellation: self, formula: Arc::new(formula) })
    }
}

impl CurvedSurface {
    /// The mesh, and the furthest that the middle of an edge or a triangle lies from the surface.
    pub(super) fn mesh(&self) -> Result<(Mesh, f64), SceneError> {
        let Tessellation { triangles, extent } = self.tessellation;
        match extent {
            Some(extent) => implicit::tessellate(&self.formula, extent, triangles),
            None => parametric::tessellate(&self.formula, triangles),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::f64::consts::PI;

    use super::*;

    const BALL: &str = "a = 2*pi*u; b = pi*v; cos(a)*sin(b)/2, sin(a)*sin(b)/2, cos(b)/2";
    const RING: &str =
        "a = 2*pi*u; r = 0.35 + 0.1*cos(2*pi*v); r*cos(a), r*sin(a), 0.1*sin(2*pi*v)";

    fn made(text: &str, triangles: usize) -> Result<(Mesh, f64), SceneError> {
        let extent = (!text.contains("*u")).then_some(1.0);
        Tessellation { triangles, extent }.of(text).unwrap().mesh()
    }

    #[test]
    fn a_closed_surface_gives_a_closed_mesh_that_converges_to_its_volume() {
        let (ball, ring) = (PI / 6.0, 2.0 * PI * PI * 0.35 * 0.01);
        for (text, volume) in [
            ("x^2 + y^2 + z^2 - 0.25", ball),
            ("0.25 - x^2 - y^2 - z^2", ball),
            ("(sqrt(x^2 + y^2) - 0.35)^2 + z^2 - 0.01", ring),
            ("(x - 0.5)^2 + y^2 + z^2 - 0.0025", ball / 1000.0),
            (BALL, ball),
            (RING, ring),
        ] {
            let [coarse, fine] = [2000, 32_000].map(|triangles| {
                let (mesh, _) = made(text, triangles).unwrap();
                assert!(mesh.triangle_count().abs_diff(triangles) < triangles / 6, "{text}");
                let mut edges = HashMap::new();
                for (face, k) in mesh.indices().iter().flat_map(|it| [0, 1, 2].map(|k| (it, k))) {
                    *edges.entry([face[k], face[(k + 1) % 3]]).or_insert(0) += 1;
                }
                assert!(edges.iter().all(|(&[a, b], &it)| it == 1 && edges.contains_key(&[b, a])));
                1.0 - mesh.signed_volume() / volume
            });
            assert!(0.0 < fine && fine < coarse / 10.0 && coarse < 0.06, "{text}: {coarse} {fine}");
        }
    }

    #[test]
    fn the_deviation_is_the_depth_of_the_triangles_in_a_sphere() {
        for text in ["x^2 + y^2 + z^2 - 0.25", BALL] {
            let (mesh, deviation) = made(text, 3000).unwrap();
            assert!(mesh.vertices().iter().all(|it| (it.norm() - 0.5).abs() < 1e-9));
            let middles = mesh.triangles().flat_map(|[a, b, c]| {
                [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0, (a + b + c) / 3.0]
            });
            let deepest = middles.map(|it| 0.5 - it.norm()).fold(0.0, f64::max);
            assert!((deviation / deepest - 1.0).abs() < 0.1, "{deviation} for {deepest}");
        }
    }

    #[test]
    fn a_surface_that_cannot_be_meshed_says_why() {
        for (text, fault) in [
            ("x^2 + y^2 + z^2 - 2", "raise `extent`"),
            ("x^2 + 1", "never changes its sign"),
            ("1/(x^2 + y^2 + z^2 - 0.25)", "at a pole"),
            ("sqrt(x) - 0.5", "no number"),
            ("1*u, 1/v, 0", "no number"),
            ("1*u, 0, 0", "no area"),
        ] {
            let said = made(text, 500).unwrap_err().to_string();
            assert!(said.contains(fault), "{said}");
        }
    }
}
