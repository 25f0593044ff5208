//! The numbers by which a plug-in answers.

use nearmiss_core::Query;

use crate::shapes::question;

#[test]
fn only_a_set_within_one_thing_has_no_sides() {
    let set = |query| {
        question(query).parse(&["7 2 0 1".into()]).unwrap().decode::<Vec<[u32; 2]>>().remove(0)
    };
    assert_eq!([set(Query::Pairs), set(Query::BroadPhase)], [[[0, 1], [7, 2]], [[0, 1], [2, 7]]]);
}

#[test]
fn a_line_of_another_form_is_refused() {
    for (query, line) in [
        (Query::Intersect, "2"),
        (Query::Intersect, "yes"),
        (Query::Intersect, ""),
        (Query::Pairs, "1 2 3"),
        (Query::Pairs, "1 -2"),
        (Query::Pairs, "1 2.5"),
        (Query::Distance, "1 2 3"),
        (Query::Impacts, "2 0 1 2 3"),
        (Query::Contacts, "1"),
    ] {
        assert_eq!(question(query).parse(&[line.into()]), Err(0), "{query}: {line}");
    }
}
