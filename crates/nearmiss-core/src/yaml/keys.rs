//! The declaration of a key. Checking it, sweeping it, its JSON Schema and its line in the
//! reference all follow from that.

use crate::{Domain, Param, Params, Value};

/// What a key's value may be.
#[derive(Clone)]
pub enum Form {
    /// A name, or any other text.
    Text,
    /// `true` or `false`.
    Flag,
    /// A finite number.
    Number,
    /// A number above 0.
    Positive,
    /// A number that is no less than this.
    AtLeast(f64),
    /// A whole number from the first to the second.
    Whole(u64, u64),
    /// A number with a unit, such as this one.
    WithUnit(&'static str),
    /// One of these words, in any letter case.
    Word(fn() -> Vec<&'static str>),
    /// What a parameter may be.
    Param(Domain),
    /// A path, relative to the file in which it stands.
    File,
    /// Paths or patterns, or a list of them.
    Files,
    /// One value or a list of them, which is no sweep.
    List(&'static Form),
    /// A list of two or three numbers, which is no sweep.
    Vector,
    /// A map with keys of its own.
    Map(fn() -> Map),
    /// A map from names that the user chooses.
    ByName(&'static Form),
    /// Any of these.
    Either(&'static [Form]),
    /// No value at all.
    Nothing,
    /// What the registry decides, under this name in the JSON Schema.
    Registered(&'static str),
}

/// A key of an experiment.
#[derive(Clone)]
pub struct Key {
    /// How it is written.
    pub name: &'static str,
    /// What its value may be.
    pub form: Form,
    /// What it does.
    pub help: &'static str,
    /// Its value where it is left out.
    pub default: Option<Value>,
    /// A value to suggest, if it must be there.
    pub example: Option<&'static str>,
}

impl Key {
    /// One that may be left out.
    pub const fn new(name: &'static str, form: Form, help: &'static str) -> Self {
        Self { name, form, help, default: None, example: None }
    }

    /// One that has a default.
    pub const fn or(name: &'static str, form: Form, default: Value, help: &'static str) -> Self {
        Self { name, form, help, default: Some(default), example: None }
    }

    /// One that must be there. `example` is a value to suggest.
    pub const fn required(
        name: &'static str,
        form: Form,
        example: &'static str,
        help: &'static str,
    ) -> Self {
        Self { name, form, help, default: None, example: Some(example) }
    }

    /// A key for each parameter that `reader` declares.
    pub fn of_params<T>(reader: impl FnOnce(&mut Params) -> T) -> Vec<Self> {
        Params::defaults(reader).1.iter().map(Self::from).collect()
    }
}

impl From<&Param> for Key {
    fn from(param: &Param) -> Self {
        Self::or(param.name, Form::Param(param.domain.clone()), param.value.clone(), param.help)
    }
}

/// The keys of a map.
#[derive(Clone, Default)]
pub struct Map {
    /// What the reference and the JSON Schema call it.
    pub name: &'static str,
    /// Those that it may always have.
    pub keys: Vec<Key>,
    /// It has exactly one of these.
    pub one_of: Vec<&'static str>,
    /// Those that depend on the word under another.
    pub variants: Vec<Variant>,
    /// Keys that are a likely mistake, each with the cure.
    pub mistakes: Vec<(&'static str, &'static str)>,
}

/// The further keys of a map in which some key has a certain word, as a shape's parameters are.
#[derive(Clone)]
pub struct Variant {
    /// That key.
    pub key: &'static str,
    /// That word.
    pub word: &'static str,
    /// The further keys.
    pub keys: Vec<Key>,
}

impl Map {
    /// A map with these keys.
    pub fn new(name: &'static str, keys: impl Into<Vec<Key>>) -> Self {
        Self { name, keys: keys.into(), ..Self::default() }
    }

    /// Adds keys.
    pub fn with(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.keys.extend(keys);
        self
    }

    /// Adds alternatives, of which it must have exactly one.
    pub fn with_one_of(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        for key in keys {
            self.one_of.push(self.keys.push_mut(key).name);
        }
        self
    }

    /// Adds, for each word of a key, the parameters that `reader` declares for it.
    pub fn with_variants<T>(mut self, key: &Key, reader: impl Fn(&str, &mut Params) -> T) -> Self {
        let variant = |word| Variant {
            key: key.name,
            word,
            keys: Key::of_params(|params| reader(word, params)),
        };
        self.variants.extend(key.form.words().into_iter().map(variant));
        self
    }

    /// Every key that it may have. One that several variants share comes once for each.
    pub fn all_keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().chain(self.variants.iter().flat_map(|variant| &variant.keys))
    }

    /// Visits those, and the keys of every map below.
    pub fn walk(&self, visit: &mut dyn FnMut(&Key)) {
        for key in self.all_keys() {
            visit(key);
            key.form.maps().iter().for_each(|map| map.walk(visit));
        }
    }
}

impl Form {
    /// Itself, or its alternatives; and for a list or a map by name, those of an item too.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = if let Self::List(item) | Self::ByName(item) = self {
            item.parts()
        } else {
            Vec::new()
        };
        if let Self::Either(forms) = self {
            forms.iter().flat_map(Self::parts).collect()
        } else {
            [vec![self], inner].concat()
        }
    }

    /// The maps that it may be, or hold.
    pub fn maps(&self) -> Vec<Map> {
        self.parts()
            .into_iter()
            .filter_map(|part| if let Self::Map(map) = part { Some(map()) } else { None })
            .collect()
    }

    /// The words that it may be.
    pub fn words(&self) -> Vec<&'static str> {
        self.parts()
            .into_iter()
            .flat_map(|part| if let Self::Word(words) = part { words() } else { Vec::new() })
            .collect()
    }
}
