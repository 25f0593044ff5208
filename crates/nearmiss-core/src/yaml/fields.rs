//! A map whose keys are declared.

use super::{Form, InputError, Key, Kind, Map, Node, Place, Variant};
use crate::{Value, suggest};

/// A map that holds no unknown key. Each value is read in the form that its key declares.
#[derive(Clone, Copy)]
pub struct Fields<'a>(&'a Node);

impl<'a> Fields<'a> {
    /// Checks the keys before any is read, so that a misspelt key is reported as such, not as a
    /// missing one.
    pub fn of(node: &'a Node, map: &Map) -> Result<Self, InputError> {
        let mut known: Vec<&str> = map.keys.iter().map(|key| key.name).collect();
        for key in
            map.keys.iter().filter(|key| map.variants.iter().any(|variant| variant.key == key.name))
        {
            let word = Self(node).word(key)?;
            let chosen = map
                .variants
                .iter()
                .filter(|variant| variant.key == key.name && Some(variant.word) == word);
            known.extend(chosen.flat_map(|variant| &variant.keys).map(|key| key.name));
        }
        for entry in node.entries()?.iter().filter(|entry| !known.contains(&entry.key.as_str())) {
            if let Some((_, cure)) = map.mistakes.iter().find(|(key, _)| *key == entry.key) {
                return Err(entry.place.error(cure));
            }
            let needs = |variant: &&Variant| {
                node.get(variant.key).is_none()
                    && variant.keys.iter().any(|it| it.name == entry.key)
            };
            if let Some(Variant { key, word, .. }) = map.variants.iter().find(needs) {
                return Err(entry.place.error(format!(
                    "`{}` needs a {key}; add one such as `{key}: {word}`, or remove it",
                    entry.key
                )));
            }
        }
        Self::among(node, &known)
    }

    /// The same for keys that are known by their names alone.
    pub fn among(node: &'a Node, known: &[&str]) -> Result<Self, InputError> {
        match node.entries()?.iter().find(|entry| !known.contains(&entry.key.as_str())) {
            Some(entry) => {
                let cure = suggest(&entry.key, known.iter().copied());
                Err(entry.place.error(format!("unknown key `{}`; {cure}", entry.key)))
            }
            None => Ok(Self(node)),
        }
    }

    /// The map itself.
    pub fn node(&self) -> &'a Node {
        self.0
    }

    /// Where it stands.
    pub fn place(&self) -> Place {
        self.0.place.clone()
    }

    /// The value under a key.
    pub fn get(&self, key: &Key) -> Option<&'a Node> {
        self.0.get(key.name)
    }

    /// That value as `read` takes it. `None` if the key is absent or left empty.
    pub fn read<T>(
        &self,
        key: &Key,
        read: impl FnOnce(&'a Node) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(key).filter(|node| !matches!(node.kind, Kind::Null)).map(read).transpose()
    }

    /// A key that must be there.
    pub fn require(&self, key: &Key) -> Result<&'a Node, InputError> {
        let example = key
            .example
            .map_or(String::new(), |example| format!(", such as `{}: {example}`", key.name));
        self.get(key).ok_or_else(|| {
            self.0.place.error(format!("`{}` is missing; add one{example}", key.name))
        })
    }

    /// The keys of the map under a key that must be there.
    pub fn map(&self, key: &Key) -> Result<Self, InputError> {
        key.map(self.require(key)?)
    }

    /// The only one of a map's alternatives that is given, with its value. `rule` opens the message
    /// if there is no such.
    pub fn one_of(&self, map: &Map, rule: &str) -> Result<(&'static str, &'a Node), InputError> {
        let given: Vec<_> =
            map.one_of.iter().filter_map(|&name| Some((name, self.0.get(name)?))).collect();
        let [only] = given[..] else {
            let names: Vec<String> = map.one_of.iter().map(|name| format!("`{name}`")).collect();
            let (last, others) =
                names.split_last().map_or(("", &[][..]), |(last, others)| (last, others));
            return Err(self
                .0
                .place
                .error(format!("{rule}; give one of {} and {last}", others.join(", "))));
        };
        Ok(only)
    }

    /// Refuses the first of these keys that is there.
    pub fn refuse(&self, keys: &[Key], reason: &str) -> Result<(), InputError> {
        match keys.iter().find_map(|key| Some((key.name, self.get(key)?))) {
            Some((name, value)) => Err(value.place.error(format!("{reason}; remove `{name}`"))),
            None => Ok(()),
        }
    }

    /// The value as `read` takes it, or else the default as that does.
    pub fn or_default<T>(
        &self,
        key: &Key,
        read: impl Fn(&Node) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        match (self.read(key, &read)?, &key.default) {
            (Some(value), _) => Ok(value),
            (None, Some(default)) => {
                read(&Node { kind: Kind::Scalar(Value::clone(default)), place: self.place() })
            }
            (None, None) => read(self.require(key)?),
        }
    }

    /// A switch.
    pub fn flag(&self, key: &Key) -> Result<bool, InputError> {
        self.or_default(key, Node::flag)
    }

    /// A number.
    pub fn number(&self, key: &Key) -> Result<f64, InputError> {
        self.or_default(key, |node| key.number(node))
    }

    /// One number, or a list of them.
    pub fn numbers(&self, key: &Key) -> Result<Vec<f64>, InputError> {
        self.or_default(key, |list| {
            list.one_or_more()?.iter().map(|node| key.number(node)).collect()
        })
    }

    /// A whole number.
    pub fn whole(&self, key: &Key) -> Result<u64, InputError> {
        self.or_default(key, |node| key.whole(node))
    }

    /// One of the key's words. `None` if the key is absent.
    pub fn word(&self, key: &Key) -> Result<Option<&'static str>, InputError> {
        self.read(key, |node| key.word(node))
    }
}

impl Key {
    /// Reads a number within the bound of this key's form.
    pub fn number(&self, node: &Node) -> Result<f64, InputError> {
        let parts = self.form.parts();
        if parts.iter().any(|part| matches!(part, Form::Positive)) {
            return node.positive();
        }
        let least = parts
            .iter()
            .find_map(|part| if let Form::AtLeast(least) = part { Some(*least) } else { None });
        let Some(least) = least else { return node.number() };
        node.number()
            .ok()
            .filter(|&value| value >= least)
            .ok_or_else(|| node.expected(&format!("a number, {least} or more")))
    }

    /// Reads a whole number within the range of its form.
    pub fn whole(&self, node: &Node) -> Result<u64, InputError> {
        let range = |part: &Form| {
            if let Form::Whole(least, most) = *part { Some(least..=most) } else { None }
        };
        node.whole(self.form.parts().into_iter().find_map(range).unwrap_or(0..=u64::MAX))
    }

    /// Reads one of its words.
    pub fn word(&self, node: &Node) -> Result<&'static str, InputError> {
        let (text, words) = (node.text()?, self.form.words());
        let unknown = || {
            node.place.error(format!(
                "unknown {} `{text}`; {}",
                self.name,
                suggest(&text, words.iter().copied())
            ))
        };
        words.iter().copied().find(|word| word.eq_ignore_ascii_case(&text)).ok_or_else(unknown)
    }

    /// Checks the keys of the map that its form declares.
    pub fn map<'a>(&self, node: &'a Node) -> Result<Fields<'a>, InputError> {
        Fields::of(node, &self.form.maps().into_iter().next().unwrap_or_default())
    }
}
