//! Which triangles lie next to which: the paths along which pairs climb and spread (Raghupathi et
//! al. 2004).

/// At a vertex with more triangles than this, each knows only so many. That keeps the rings linear
/// in the mesh; the neighbours across edges still lead all the way round.
const WIDEST_FAN: usize = 16;

pub(super) struct Neighbours {
    /// For each edge of a triangle, the next triangle on that edge, in a cycle. On a border that is
    /// itself.
    across: Box<[[u32; 3]]>,
    /// The triangles that share a vertex with each triangle, one ring after another.
    rings: Box<[u32]>,
    starts: Box<[usize]>,
}

impl Neighbours {
    pub(super) fn new(faces: &[[u32; 3]]) -> Self {
        let across = across_edges(faces);
        let corners =
            faces.iter().zip(0..).flat_map(|(corners, face)| corners.map(|vertex| (vertex, face)));
        let mut corners: Vec<(u32, u32)> = corners.collect();
        corners.sort_unstable();
        let mut fans = vec![&corners[..0]; corners.last().map_or(0, |last| last.0 as usize + 1)];
        corners.chunk_by(|a, b| a.0 == b.0).for_each(|fan| fans[fan[0].0 as usize] = fan);

        let (mut rings, mut starts, mut ring) = (Vec::new(), vec![0], Vec::new());
        for ((corners, across), face) in faces.iter().zip(&across).zip(0..) {
            ring.extend(across);
            for fan in corners.map(|vertex| fans[vertex as usize]) {
                let own = fan.partition_point(|corner| corner.1 < face);
                let first =
                    own.saturating_sub(WIDEST_FAN / 2).min(fan.len().saturating_sub(WIDEST_FAN));
                ring.extend(fan[first..].iter().take(WIDEST_FAN).map(|corner| corner.1));
            }
            ring.sort_unstable();
            ring.dedup();
            rings.extend(ring.drain(..).filter(|&other| other != face));
            starts.push(rings.len());
        }
        Self { across, rings: rings.into(), starts: starts.into() }
    }

    #[inline]
    pub(super) fn across(&self, face: u32) -> [u32; 3] {
        self.across[face as usize]
    }

    #[inline]
    pub(super) fn ring(&self, face: u32) -> &[u32] {
        &self.rings[self.starts[face as usize]..self.starts[face as usize + 1]]
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.across) + size_of_val(&*self.rings) + size_of_val(&*self.starts)
    }
}

fn across_edges(faces: &[[u32; 3]]) -> Box<[[u32; 3]]> {
    let edges = faces.iter().zip(0..).flat_map(|(corners, face)| {
        [0, 1, 2].map(|slot: u8| {
            let (from, to) = (corners[usize::from(slot)], corners[usize::from(slot + 1) % 3]);
            (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), face, slot)
        })
    });
    let mut edges: Vec<(u64, u32, u8)> = edges.collect();
    edges.sort_unstable();
    let mut across = vec![[0; 3]; faces.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0) {
        for (&(_, face, slot), next) in shared.iter().zip(shared.iter().cycle().skip(1)) {
            across[face as usize][usize::from(slot)] = next.1;
        }
    }
    across.into()
}
