//! Meshes as a rasteriser takes them: a buffer of `f32` vertices, and one of indices.

use nearmiss_core::{Meshes, Query, Unsupported};
use nearmiss_geometry::solid::Shells;
use nearmiss_geometry::{Mat3, Mesh, Vec3};
use rayon::prelude::*;

use crate::inside::{Inside, sealed};

/// The x, y and z of eight vertices.
pub(crate) type Octet = [[f32; 8]; 3];

/// The octets that make a task worth a thread.
pub(crate) const OCTETS_PER_TASK: usize = 512;

pub(crate) struct Body {
    /// Relative to `centre`, in units of `scale`. Copies of the first vertex fill the last octet.
    pub(crate) octets: Vec<Octet>,
    /// They face outward, if the mesh has an inside.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The mesh's own index of each vertex. Unused ones are left out.
    sources: Vec<[u32; 8]>,
    pub(crate) centre: Vec3,
    /// Half the size of the mesh's box.
    pub(crate) half: Vec3,
    /// A power of two above every such half, so that the division rounds nothing.
    pub(crate) scale: f64,
    pub(crate) inside: Inside,
    /// The mean of n·nᵀ over the surface of the first frame. Along a direction d, dᵀ·facing·d is 0
    /// if all is seen edge-on.
    pub(crate) facing: Mat3,
}

/// From some thousand triangles spread over the mesh, so that it adds next to nothing to a build.
fn facing(mesh: &Mesh) -> Mat3 {
    let moment = |index: usize| {
        let [a, b, c] = mesh.triangle(index as u32);
        let normal = (b - a).cross(&(c - a));
        normal.try_normalize(0.0).map_or(Mat3::zeros(), |unit| unit * normal.transpose())
    };
    let sum: Mat3 =
        (0..mesh.triangle_count()).step_by((mesh.triangle_count() / 1024) | 1).map(moment).sum();
    sum / sum.trace().max(f64::MIN_POSITIVE)
}

impl Body {
    pub(crate) fn new(mesh: &Mesh, inside: Inside) -> Self {
        let (mut names, mut used) = (vec![u32::MAX; mesh.vertices().len()], Vec::new());
        let mut rename = |vertex: u32| {
            if names[vertex as usize] == u32::MAX {
                names[vertex as usize] = used.len() as u32;
                used.push(vertex);
            }
            names[vertex as usize]
        };
        let inward = mesh.signed_volume() < 0.0;
        let outward = |&[a, b, c]: &[u32; 3]| if inward { [a, c, b] } else { [a, b, c] };
        let triangles = mesh.indices().iter().map(|face| outward(face).map(&mut rename)).collect();
        used.resize(used.len().next_multiple_of(8), used[0]);
        let sources = used.as_chunks().0.to_vec();
        let (octets, zero) = (vec![Octet::default(); sources.len()], Vec3::zeros());
        let mut body = Self {
            octets,
            triangles,
            sources,
            centre: zero,
            half: zero,
            scale: 1.0,
            inside,
            facing: facing(mesh),
        };
        body.follow(mesh);
        body
    }

    /// Takes the vertices of another frame.
    pub(crate) fn follow(&mut self, mesh: &Mesh) {
        (self.centre, self.half) = (mesh.bounds().centre(), mesh.bounds().size() / 2.0);
        const EXPONENT: u64 = 0x7ff << 52;
        self.scale = 2.0 * f64::from_bits(self.half.max().max(1e-200).to_bits() & EXPONENT);
        let (centre, shrink) = (self.centre, self.scale.recip());
        let convert = |(octets, sources): (&mut [Octet], &[[u32; 8]])| {
            for (octet, sources) in octets.iter_mut().zip(sources) {
                for (lane, &source) in sources.iter().enumerate() {
                    let point = (mesh.vertices()[source as usize] - centre) * shrink;
                    (octet[0][lane], octet[1][lane], octet[2][lane]) =
                        (point.x as f32, point.y as f32, point.z as f32);
                }
            }
        };
        if self.is_worth(rayon::current_num_threads()) {
            self.octets
                .par_chunks_mut(OCTETS_PER_TASK)
                .zip(self.sources.par_chunks(OCTETS_PER_TASK))
                .for_each(convert);
        } else {
            convert((&mut self.octets, &self.sources));
        }
    }

    /// Whether a loop over the vertices should be shared among this many threads.
    pub(crate) fn is_worth(&self, threads: usize) -> bool {
        threads > 1 && self.octets.len() > OCTETS_PER_TASK
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.octets) + size_of_val(&*self.triangles) + size_of_val(&*self.sources)
    }
}

/// One vertex of some octets.
#[inline(always)]
pub(crate) fn vertex(octets: &[Octet], index: u32) -> [f32; 3] {
    let ([x, y, z], lane) = (&octets[index as usize / 8], index as usize % 8);
    [x[lane], y[lane], z[lane]]
}

/// A and B.
pub(crate) struct Bodies {
    pub(crate) sides: [Body; 2],
    deforms: bool,
}

impl Bodies {
    /// For a method that does not ask what is inside, and so takes any triangles.
    pub(crate) fn surfaces(meshes: Meshes) -> Self {
        Self::new(meshes, [None, None])
    }

    /// For a method that counts entries and exits. For `intersect`, one mesh may be a mere surface.
    pub(crate) fn solids(meshes: Meshes) -> Result<Self, Unsupported> {
        let is_lenient = meshes.query == Query::Intersect;
        let solids = match rayon::join(|| Shells::of(meshes.a), || Shells::of(meshes.b)) {
            (Ok(a), Ok(b)) if is_lenient && !b.is_nearly_closed() => [Some(a), None],
            (Ok(a), Ok(b)) if is_lenient && !a.is_nearly_closed() => [None, Some(b)],
            (Ok(a), Ok(b)) => [Some(a), Some(b)],
            (Ok(a), Err(_)) if is_lenient => [Some(a), None],
            (Err(_), Ok(b)) if is_lenient => [None, Some(b)],
            (Err(defect), _) => return Err(Unsupported::no_solid("mesh A", &defect)),
            (_, Err(defect)) => return Err(Unsupported::no_solid("mesh B", &defect)),
        };
        Ok(Self::new(meshes, solids))
    }

    fn new(Meshes { a, b, deform, .. }: Meshes, [of_a, of_b]: [Option<Shells>; 2]) -> Self {
        let body = |(mesh, shells): (_, Option<Shells>)| match shells {
            Some(shells) => Body::new(&sealed(shells), Inside::Sealed),
            None => Body::new(mesh, Inside::Nothing),
        };
        Self { sides: [(a, of_a), (b, of_b)].map(body), deforms: deform.contains(&true) }
    }

    pub(crate) fn follow(&mut self, Meshes { a, b, deform, .. }: Meshes) {
        (0..2).filter(|&side| deform[side]).for_each(|side| self.sides[side].follow([a, b][side]));
    }

    /// The threads that one query may use. Those of a rigid scene are busy with other poses.
    pub(crate) fn threads(&self) -> usize {
        if self.deforms { rayon::current_num_threads() } else { 1 }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        self.sides.iter().map(Body::memory_bytes).sum()
    }
}
