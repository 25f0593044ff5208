//! Delta debugging (Zeller and Hildebrandt 2002) on lists of parts that lie in space.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;

/// The indices of some parts of each list that still `fail`. `fails` gives `None` to end the
/// search.
///
/// If it never does, no single part can be left out. A list is never emptied.
pub(super) fn shrink(
    centres: &[Vec<Vec3>],
    mut fails: impl FnMut(&[Vec<u32>]) -> Option<bool>,
) -> Vec<Vec<u32>> {
    let mut kept: Vec<Vec<u32>> =
        centres.iter().map(|own| (0..own.len() as u32).collect()).collect();
    let mut pieces = 2;
    loop {
        let (mut has_shrunk, is_finest) = (false, kept.iter().all(|parts| parts.len() <= pieces));
        for side in 0..kept.len() {
            arrange(&mut kept[side], &centres[side]);
            let (size, mut start) = (kept[side].len().div_ceil(pieces), 0);
            while start < kept[side].len() && size < kept[side].len() {
                let mut fewer = kept.clone();
                fewer[side].drain(start..kept[side].len().min(start + size));
                match fails(&fewer) {
                    Some(true) => (kept, has_shrunk) = (fewer, true),
                    Some(false) => start += size,
                    None => return kept,
                }
            }
        }
        pieces = match (has_shrunk, is_finest) {
            (true, _) => (pieces / 2).max(2),
            (false, false) => 2 * pieces,
            (false, true) => return kept,
        };
    }
}

/// Puts neighbours next to each other, since a fault's causes lie together.
fn arrange(parts: &mut [u32], centres: &[Vec3]) {
    if parts.len() > 2 {
        let axis = Aabb::around(parts.iter().map(|&part| centres[part as usize])).size().imax();
        let middle = parts.len().div_ceil(2);
        parts.select_nth_unstable_by(middle, |&a, &b| {
            centres[a as usize][axis].total_cmp(&centres[b as usize][axis])
        });
        let (low, high) = parts.split_at_mut(middle);
        arrange(low, centres);
        arrange(high, centres);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scattered_causes_are_found_in_few_tries() {
        let row: Vec<Vec3> =
            (0..10_000).map(|i| Vec3::new(f64::from(i * 7919 % 10_000), 0.0, 0.0)).collect();
        let (causes, mut tries) = ([vec![17, 4242, 9000], vec![5]], 0);
        let mut kept = shrink(&[row.clone(), row], |kept| {
            tries += 1;
            Some(
                causes
                    .iter()
                    .zip(kept)
                    .all(|(causes, kept)| causes.iter().all(|cause| kept.contains(cause))),
            )
        });
        kept[0].sort_unstable();
        assert_eq!(kept, causes);
        assert!(tries < 400, "{tries}");
    }
}
