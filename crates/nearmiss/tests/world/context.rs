//! Classes, modes, the cache and events.

use nearmiss::geometry::{Pose, Vec3};
use nearmiss::world::{Context, Mode, Part, Phase, Shape};
use nearmiss::{Counters, NoProbe};

use crate::{add, at, context, mesh};

/// Two rings in a mode, and the part of the second.
fn rings(narrow: &str, mode: Mode) -> (Context, Part) {
    let (mut context, ring) = (context(narrow), Shape::Mesh(mesh("torus", 400, [1.0; 3])));
    add(&mut context, "a", &ring, Pose::IDENTITY);
    let (_, part) = add(&mut context, "b", &ring, at(0.9, 0.1, 0.05));
    let [a, b] = ["a", "b"].map(|name| context.class(name));
    context.set_mode(b, a, mode);
    (context, part)
}

fn phases(context: &mut Context) -> Vec<Phase> {
    context.collide(0.5).unwrap();
    context.events().iter().map(|event| event.phase).collect()
}

#[test]
fn each_mode_finds_what_it_is_for() {
    let found = |mode, pose| {
        let (mut context, part) = rings("wide", mode);
        context.place(part, pose);
        context.collide(1.0).unwrap();
        context.all_collisions().len()
    };
    let modes = [Mode::Ignore, Mode::Quick, Mode::Contact, Mode::Exact];
    assert!(matches!(modes.map(|mode| found(mode, at(0.9, 0.1, 0.05))), [0, 1, 1, 10..=999]));
    assert_eq!(modes.map(|mode| found(mode, at(0.0, 0.0, 0.8))), [0, 1, 0, 0]);
}

#[test]
fn a_lasting_contact_costs_one_triangle_test_and_ends_at_once() {
    for narrow in ["obb", "wide", "hash"] {
        let (mut context, part) = rings(narrow, Mode::Contact);
        let work = |context: &mut Context| {
            let mut counters = Counters::default();
            context.collide_counting(1.0, &mut NoProbe, &mut counters).unwrap();
            (counters.volume_tests, counters.triangle_tests)
        };
        assert!(work(&mut context).0 > 1);
        context.place(part, at(0.900_001, 0.1, 0.05));
        assert_eq!(work(&mut context), (0, 1));
        context.set_caching(false);
        assert!(work(&mut context).0 > 1);
        context.set_caching(true);
        context.place(part, at(-0.9, 0.1, 0.05));
        assert_eq!(
            phases(&mut context),
            [Phase::Persist],
            "the cached pair has parted, and another meets"
        );
        context.place(part, at(0.85, 0.85, 0.0));
        assert_eq!(phases(&mut context), [Phase::End]);
    }
}

#[test]
fn one_blow_is_one_event_however_many_parts_it_meets() {
    let mut context = context("wide");
    let (chain, _) = add(&mut context, "body", &Shape::Sphere(0.6), Pose::IDENTITY);
    (1..4).for_each(|link| {
        _ = context.attach(chain, Shape::Sphere(0.6), at(link.into(), 0.0, 0.0)).unwrap()
    });
    let class = context.class("held");
    let held = context.add_held(class, chain);
    context.attach(held, Shape::Sphere(0.1), Pose::IDENTITY).unwrap();
    let (blade, part) = add(&mut context, "blade", &Shape::Sphere(0.1), Pose::IDENTITY);
    let mut all = Vec::new();
    for step in -2..10 {
        context.place(part, at(f64::from(step) / 2.0, 0.4, 0.0));
        all.extend(phases(&mut context));
        let seen_by = |id| {
            context
                .collisions(id)
                .map(|it| (it.other, it.contact.unwrap().normal.y > 0.0))
                .collect::<Vec<_>>()
        };
        assert!(
            seen_by(blade).iter().all(|&it| it == (chain, true))
                && seen_by(chain).iter().all(|&it| it == (blade, false))
        );
        assert_eq!((seen_by(blade).len(), seen_by(held).len()), (seen_by(chain).len(), 0));
    }
    assert_eq!(all, [&[Phase::Begin][..], &[Phase::Persist; 8], &[Phase::End]].concat());
}

#[test]
fn a_removed_object_ends_its_contacts() {
    let (mut context, _) = rings("wide", Mode::Exact);
    assert_eq!(phases(&mut context), [Phase::Begin]);
    context.remove(context.events()[0].objects[0]);
    assert_eq!([phases(&mut context), phases(&mut context)], [vec![Phase::End], vec![]]);
}

#[test]
fn a_backend_that_says_only_yes_or_no_raises_events_without_contacts() {
    let (mut context, _) = rings("ldi", Mode::Exact);
    assert_eq!(phases(&mut context), [Phase::Begin]);
    assert_eq!(
        context.all_collisions().iter().map(|collision| collision.contact).collect::<Vec<_>>(),
        [None]
    );
    assert!(
        rings("sweep-prune", Mode::Exact)
            .0
            .collide(1.0)
            .unwrap_err()
            .to_string()
            .contains("does not answer intersect")
    );
}

#[test]
fn a_deforming_mesh_is_followed() {
    let (mut context, part) = rings("aabb", Mode::Exact);
    for (scale, phase) in [(1.0, Phase::Begin), (0.5, Phase::End), (1.1, Phase::Begin)] {
        context.deform(part, mesh("torus", 400, [scale; 3]));
        assert_eq!(phases(&mut context), [phase]);
    }
    context.deform(part, mesh("box", 12, [1.0; 3]));
    assert_eq!(phases(&mut context), [Phase::Persist]);
}

#[test]
fn sweeping_catches_what_passes_between_two_steps() {
    for (mode, time) in [(Mode::Quick, 0.125), (Mode::Exact, 0.1875)] {
        let mut context = context("wide");
        add(&mut context, "a", &Shape::Sphere(1.0), Pose::IDENTITY);
        let (_, part) = add(&mut context, "a", &Shape::Sphere(1.0), at(-4.0, 0.0, 0.0));
        let class = context.class("a");
        context.set_mode(class, class, mode);
        assert_eq!(phases(&mut context), []);
        context.place(part, at(4.0, 0.0, 0.0));
        assert_eq!(phases(&mut context), []);
        context.set_sweeping(true);
        context.place(
            part,
            at(-4.0, 0.0, 0.0).shifted(&(Vec3::x() * if mode == Mode::Exact { 2.5 } else { 0.0 })),
        );
        assert_eq!(
            (phases(&mut context), context.all_collisions()[0].time),
            (vec![Phase::Begin], time)
        );
    }
}

#[test]
fn an_impossible_shape_is_refused() {
    let mut context = context("wide");
    let class = context.class("all");
    let id = context.add(class);
    let polygon = |corners: &[[f64; 2]]| Shape::Polygon(corners.into());
    let clockwise = polygon(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]);
    let concave = polygon(&[[0.0, 0.0], [4.0, 0.0], [1.0, 1.0], [0.0, 4.0]]);
    for shape in [Shape::Sphere(-1.0), Shape::Circle(f64::NAN), polygon(&[]), clockwise, concave] {
        assert!(context.attach(id, shape.clone(), Pose::IDENTITY).is_err(), "{shape:?}");
    }
}
