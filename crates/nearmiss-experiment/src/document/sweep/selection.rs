//! `sweep: {zip, exclude, sample}`: which points of a sweep are run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use nearmiss_core::suggest;
use nearmiss_core::yaml::{Form, InputError, Key, Kind, Map, Node, Place};
use nearmiss_results::same_value;

use super::budget::{Budget, MOST_POINTS, weight};

pub(crate) const SWEEP: Key = Key::new(
    "sweep",
    Form::Map(|| Map::new("sweep", [ZIP, EXCLUDE, SAMPLE])),
    "How the lists here are combined. Without it, all are crossed",
);
const ZIP: Key = Key::new(
    "zip",
    Form::List(&Form::List(&Form::Registered("swept-key"))),
    "Keys whose lists are taken in step, not crossed; or several such groups",
);
const EXCLUDE: Key = Key::new(
    "exclude",
    Form::Either(&[Form::List(&Form::Registered("swept-values")), Form::Nothing]),
    "Combinations to leave out: each gives keys with a value or a list",
);
const SAMPLE: Key = Key::new(
    "sample",
    Form::Whole(1, MOST_POINTS as u64),
    "How many combinations to draw at random",
);

/// A key that is swept.
pub(super) struct Axis {
    pub(super) path: String,
    /// Which entry to take in each map on the way to it.
    pub(super) steps: Vec<usize>,
    pub(super) values: Vec<Node>,
    /// For a pattern: each value's file, and its short name.
    pub(super) matches: Vec<(PathBuf, String)>,
}

impl Axis {
    /// A value as names and tables show it.
    pub(super) fn shown(&self, index: usize) -> serde_json::Value {
        self.matches
            .get(index)
            .map_or_else(|| self.values[index].to_json(), |(_, label)| (**label).into())
    }
}

/// The most items in a list of exclusions.
pub(crate) const MOST_RULES: usize = 200;

/// Drawing gives up after this many tries for each point that is wanted, and [`SPARE_DRAWS`] more.
const DRAWS_A_POINT: usize = 15;
const SPARE_DRAWS: usize = 10_000;
/// What a hash and a place in a set cost, beside looking at a value.
const DRAW_EFFORT: usize = 20;

/// For some axes, which of their values are meant. It excludes the points that have such a value on
/// all of them.
type Rule = Vec<(usize, Vec<bool>)>;

pub(super) struct Selection<'a> {
    axes: &'a [Axis],
    /// For each axis, the first of those that it is zipped with, or else itself.
    leaders: Vec<usize>,
    rules: Vec<Rule>,
    sample: Option<usize>,
    budget: &'a Budget,
}

impl<'a> Selection<'a> {
    pub(super) fn read(
        options: Option<&Node>,
        axes: &'a [Axis],
        budget: &'a Budget,
    ) -> Result<Self, InputError> {
        let mut selection = Self {
            axes,
            leaders: (0..axes.len()).collect(),
            rules: Vec::new(),
            sample: None,
            budget,
        };
        let Some(options) = options else { return Ok(selection) };
        let fields = SWEEP.map(options)?;
        if let Some(zip) = fields.get(&ZIP) {
            let items = zip.zero_or_more();
            let groups = if items.first().is_some_and(|first| matches!(first.kind, Kind::List(_))) {
                items
            } else {
                std::slice::from_ref(zip)
            };
            let mut zipped = BTreeSet::new();
            groups.iter().try_for_each(|group| selection.zip(group, &mut zipped))?;
        }
        for (index, rule) in
            fields.get(&EXCLUDE).map_or(&[][..], Node::zero_or_more).iter().enumerate()
        {
            if index == MOST_RULES {
                return Err(rule.place.error(format!(
                    "there are over {MOST_RULES} exclusions; give each a list of values"
                )));
            }
            selection.rules.push(selection.rule(rule)?);
        }
        selection.sample = fields.read(&SAMPLE, |node| Ok(SAMPLE.whole(node)? as usize))?;
        Ok(selection)
    }

    fn axis(&self, path: &str, at: &Place) -> Result<usize, InputError> {
        self.budget.spend(self.axes.len(), at)?;
        self.axes.iter().position(|axis| axis.path == path).ok_or_else(|| {
            let cure = match self.axes {
                [] => "give it a list of values".into(),
                axes => suggest(path, axes.iter().map(|axis| axis.path.as_str())),
            };
            at.error(format!("`{path}` is not swept here; {cure}"))
        })
    }

    fn zip(&mut self, group: &Node, zipped: &mut BTreeSet<usize>) -> Result<(), InputError> {
        let mut members = Vec::new();
        for name in group.one_or_more()? {
            let axis = self.axis(&name.text()?, &name.place)?;
            if !zipped.insert(axis) {
                return Err(name
                    .place
                    .error("this key is zipped twice; list the keys that move together once"));
            }
            members.push(axis);
        }
        members.sort_unstable();
        let [leader, _, ..] = members[..] else {
            return Err(group.expected("two or more swept keys"));
        };
        for member in members {
            let [first, other] =
                [leader, member].map(|axis| (&self.axes[axis].path, self.axes[axis].values.len()));
            if first.1 != other.1 {
                return Err(group.place.error(format!(
                    "`{}` has {} values and `{}` has {}; give zipped keys equally many",
                    first.0, first.1, other.0, other.1
                )));
            }
            self.leaders[member] = leader;
        }
        Ok(())
    }

    fn rule(&self, node: &Node) -> Result<Rule, InputError> {
        let mut rule = Rule::new();
        for entry in node.entries()? {
            let axis = self.axis(&entry.key, &entry.place)?;
            let values = &self.axes[axis].values;
            let mut meant = vec![false; values.len()];
            for given in entry.value.one_or_more()? {
                self.budget.spend(values.iter().map(weight).sum(), &given.place)?;
                let (wanted, mut found) = (given.to_json(), false);
                for (index, meant) in meant.iter_mut().enumerate() {
                    if same_value(&self.axes[axis].shown(index), &wanted) {
                        (*meant, found) = (true, true);
                    }
                }
                if !found {
                    let some: Vec<String> = (0..values.len().min(12))
                        .map(|it| self.axes[axis].shown(it).to_string())
                        .collect();
                    let (key, some) = (&entry.key, some.join(", "));
                    return Err(given.place.error(format!(
                        "`{key}` is never {wanted}; name one of its values: {some}"
                    )));
                }
            }
            rule.push((axis, meant));
        }
        if rule.is_empty() {
            Err(node.expected("swept keys with the values to leave out"))
        } else {
            Ok(rule)
        }
    }

    /// The selected points, in order. `weight` is what the tree of one costs.
    pub(super) fn points(
        &self,
        seed: u64,
        weight: usize,
        at: &Place,
    ) -> Result<Vec<Vec<u32>>, InputError> {
        let free = (0..self.axes.len()).filter(|&axis| self.leaders[axis] == axis);
        let space =
            free.fold(1_usize, |space, axis| space.saturating_mul(self.axes[axis].values.len()));
        let points = match self.sample {
            Some(wanted) if space > MOST_POINTS => self.drawn(wanted, seed, at)?,
            None if space > MOST_POINTS => {
                let cure = "use fewer values, or draw some with `sweep: {sample: 1000}`";
                return Err(at.error(format!("the sweep has over {MOST_POINTS} points; {cure}")));
            }
            _ => self.listed(space, seed, at)?,
        };
        if points.is_empty() {
            return Err(at.error("the exclusions leave no point of this sweep; remove one"));
        }
        self.budget.spend(points.len().saturating_mul(weight), at)?;
        Ok(points)
    }

    /// The point whose index on each free axis is `choose` of that axis's length, last axis first.
    fn point(&self, mut choose: impl FnMut(u64) -> u64) -> Option<Vec<u32>> {
        let mut point = vec![0; self.axes.len()];
        for axis in (0..point.len()).rev().filter(|&axis| self.leaders[axis] == axis) {
            point[axis] = choose(self.axes[axis].values.len() as u64) as u32;
        }
        self.leaders.iter().enumerate().for_each(|(axis, &leader)| point[axis] = point[leader]);
        let excludes = |rule: &Rule| rule.iter().all(|(axis, meant)| meant[point[*axis] as usize]);
        (!self.rules.iter().any(excludes)).then_some(point)
    }

    /// Goes through the whole space. A sample is the points with the least hashes, so a larger one
    /// contains a smaller.
    fn listed(&self, space: usize, seed: u64, at: &Place) -> Result<Vec<Vec<u32>>, InputError> {
        self.budget.spend(space.saturating_mul(self.effort()), at)?;
        let numbered = |number: u64| {
            let mut rest = number;
            let point = self.point(|length| {
                let index = rest % length;
                rest /= length;
                index
            })?;
            Some((number, point))
        };
        let mut points: Vec<_> = (0..space as u64).filter_map(numbered).collect();
        if let Some(wanted) = self.sample {
            self.budget.spend(points.len() * DRAW_EFFORT, at)?;
            points.sort_by_cached_key(|(number, _)| random(seed, *number)());
            points.truncate(wanted);
            points.sort_unstable();
        }
        Ok(points.into_iter().map(|(_, point)| point).collect())
    }

    /// Draws from a space too large to go through. Here too a larger sample contains a smaller.
    fn drawn(&self, wanted: usize, seed: u64, at: &Place) -> Result<Vec<Vec<u32>>, InputError> {
        let mut points = BTreeSet::new();
        for draw in 0..wanted * DRAWS_A_POINT + SPARE_DRAWS {
            self.budget.spend(self.effort() + DRAW_EFFORT, at)?;
            let mut next = random(seed, draw as u64);
            points.extend(self.point(|length| next() % length));
            if points.len() == wanted {
                return Ok(points.into_iter().collect());
            }
        }
        Err(at.error(
            "the exclusions leave too little of this sweep to draw from; take values out of \
                its lists instead",
        ))
    }

    /// What it costs to look at one point.
    fn effort(&self) -> usize {
        4 + self.axes.len() + self.rules.len() / 8
    }
}

/// A stream of numbers that no release and no platform changes.
fn random(seed: u64, stream: u64) -> impl FnMut() -> u64 {
    let mut bytes = blake3::Hasher::new()
        .update([seed, stream].map(u64::to_le_bytes).as_flattened())
        .finalize_xof();
    move || {
        let mut word = [0; 8];
        bytes.fill(&mut word);
        u64::from_le_bytes(word)
    }
}
