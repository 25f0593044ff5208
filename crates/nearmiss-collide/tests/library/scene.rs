use nearmiss_collide::*;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::{anywhere, at, cube, torus};

fn solid_distance(a: (&dyn Shape, &Pose), b: (&dyn Shape, &Pose)) -> f64 {
    let pose = a.1.to(b.1);
    if overlap(a.0, b.0, &pose).unwrap() { 0.0 } else { distance(a.0, b.0, &pose).distance }
}

#[test]
fn a_scene_that_keeps_changing_answers_as_all_its_pairs_do() {
    let (ring, large, tiny) = (torus(0.8, 0.2), cube(3.0), cube(0.1));
    let (ball, rod) = (Convex::sphere(0.2).unwrap(), Convex::cylinder(0.1, 3.0).unwrap());
    let shapes: [&dyn Shape; 5] = [&ring, &large, &tiny, &ball, &rod];
    let (mut rng, mut scene, mut hits) = (ChaCha8Rng::seed_from_u64(3), Scene::new(), [0, 0]);
    let mut objects: Vec<(String, &dyn Shape, Pose)> = Vec::new();
    for step in 0..600 {
        let pose = anywhere(&mut rng, if step < 300 { 4.0 } else { 14.0 });
        let (chosen, shape) = (rng.random_range(0..25), shapes[step % 5]);
        if chosen >= objects.len() {
            scene.add(&objects.push_mut((step.to_string(), shape, pose)).0, shape, &pose).unwrap();
        } else if step % 3 == 0 {
            scene.remove(&objects.remove(chosen).0).unwrap();
        } else {
            objects[chosen].2 = pose;
            scene.place(&objects[chosen].0, &pose).unwrap();
        }
        if step % 20 != 19 {
            continue;
        }
        let mut gaps = Vec::new();
        for (index, a) in objects.iter().enumerate() {
            let later = objects[index + 1..].iter();
            gaps.extend(later.map(|b| ([&*a.0, &*b.0], solid_distance((a.1, &a.2), (b.1, &b.2)))));
        }
        let under = |margin: f64| Vec::from_iter(gaps.iter().copied().filter(|it| it.1 <= margin));
        assert_eq!(scene.colliding_pairs(), Vec::from_iter(under(0.0).iter().map(|it| it.0)));
        let near = scene.pairs_within(1.0).unwrap();
        assert_eq!(
            Vec::from_iter(near.iter().map(|it| (it.names, it.witness.distance))),
            under(1.0)
        );
        let least = gaps.iter().map(|it| it.1).fold(f64::INFINITY, f64::min);
        assert_eq!(scene.nearest_pair().unwrap().witness.distance, least);
        hits[usize::from(least > 0.0)] += 1;

        let pose = anywhere(&mut rng, 4.0);
        let own = Vec::from_iter(
            objects.iter().map(|it| (&*it.0, solid_distance((it.1, &it.2), (&ring, &pose)))),
        );
        let touched = own.iter().filter(|it| it.1 == 0.0).map(|it| it.0);
        assert_eq!(scene.colliding_with(&ring, &pose), Vec::from_iter(touched));
        let least = own.iter().map(|it| it.1).fold(f64::INFINITY, f64::min);
        assert_eq!(scene.nearest_to(&ring, &pose).unwrap().1.distance, least);
    }
    assert!(hits[0] > 3 && hits[1] > 3, "{hits:?}");
}

#[test]
fn a_part_inside_another_collides_unless_that_is_hollow_or_open() {
    let (large, small) = (cube(4.0), cube(1.0));
    let faces =
        large.triangles().iter().copied().filter(|face| {
            face.iter().any(|&it| large.vertices().nth(it as usize).unwrap()[2] < 0.0)
        });
    let (bin, mut scene) = (Mesh::new(large.vertices(), faces).unwrap(), Scene::new());
    scene.add("part", &small, &Pose::IDENTITY).unwrap();
    scene.add("solid", &large, &at(1.0, 0.0, 0.0)).unwrap();
    scene.add_hollow("hollow", &large, &at(0.0, 1.0, 0.0)).unwrap();
    scene.add("bin", &bin, &at(0.0, 0.0, 1.0)).unwrap();
    let with_part = scene.colliding_pairs().into_iter().filter(|pair| pair[0] == "part");
    assert_eq!(Vec::from_iter(with_part), [["part", "solid"]]);
}

#[test]
fn an_allowed_pair_ends_with_either_object() {
    let (mut scene, block) = (Scene::new(), cube(1.0));
    ["a", "b"].iter().for_each(|name| scene.add(name, &block, &Pose::IDENTITY).unwrap());
    scene.allow("b", "a").unwrap();
    assert!(scene.colliding_pairs().is_empty());
    scene.remove("a").unwrap();
    scene.add("a", &block, &Pose::IDENTITY).unwrap();
    assert_eq!(scene.colliding_pairs(), [["b", "a"]]);
    assert!(matches!(scene.place("c", &Pose::IDENTITY), Err(Error::UnknownName(_))));
}
