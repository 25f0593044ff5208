//! Backends by name, with their types erased.

use std::any::{Any, TypeId};
use std::sync::Arc;

use nearmiss_results::QueryDescription;

use crate::foreign::{Absent, Adopted, Foreign};
use crate::pass::Answers;
use crate::question::{QueryEntry, Question, scene_of};
use crate::recipe::{Problem, ProblemEntry};
use crate::samples;
use crate::scene::SceneData;
use crate::{
    About, Backend, Built, Device, Guarantee, Param, ParamError, Params, Query, Scene, SceneKind,
    Settings, Unsupported,
};

type Building = Result<Box<dyn Built>, Unsupported>;
type Builder<B> = Box<dyn Fn(&B, &Scene, u64) -> Building>;
type Offer<B> = Box<dyn Fn(&B) -> Box<dyn Any>>;

/// The queries that a backend claims. Each method here exists only for backends with the matching
/// trait.
pub struct Capabilities<B> {
    builders: Vec<(Query, SceneKind, Builder<B>)>,
    /// The ways in which it can work inside another backend.
    offers: Vec<((Query, TypeId), Offer<B>)>,
}

impl<B: Backend> Capabilities<B> {
    /// What `B` claims.
    #[doc(hidden)]
    pub fn claimed() -> Self {
        let mut capabilities = Self { builders: Vec::new(), offers: Vec::new() };
        B::capabilities(&mut capabilities);
        capabilities
    }

    /// Whether this query is among the claims.
    #[doc(hidden)]
    pub fn includes(&self, query: Query) -> bool {
        self.builders.iter().any(|&(claimed, ..)| claimed == query)
    }

    /// Claims a query of any problem.
    pub fn answers<Q: Question>(&mut self) -> &mut Self
    where
        B: Answers<Q>,
    {
        self.claim::<Q>(samples::build::<B, Q>)
    }

    /// The same, with passes that `build` makes.
    #[doc(hidden)]
    pub fn claim<Q: Question>(&mut self, build: fn(&B, Q::Scene, u64) -> Building) -> &mut Self {
        self.builders.push((
            Q::QUERY,
            Q::Scene::kind(),
            Box::new(move |backend, scene, seed| build(backend, scene_of::<Q>(scene)?, seed)),
        ));
        self
    }

    /// Makes a `T` known to [`Configured::offered`].
    pub(crate) fn offer<T: Any>(&mut self, query: Query, make: fn(&B) -> T) -> &mut Self {
        self.offers
            .push(((query, TypeId::of::<T>()), Box::new(move |backend| Box::new(make(backend)))));
        self
    }
}

pub(crate) trait Erased: Any + Send + Sync {
    fn answers(&self, query: Query) -> bool;
    fn offered(&self, query: Query, wanted: TypeId) -> Option<Box<dyn Any>>;
    fn guarantee(&self, query: Query, scene: Option<&Scene>) -> Guarantee;
    fn reads_the_clock(&self) -> bool;
    fn is_program(&self) -> bool {
        false
    }
    fn device(&self) -> Result<Option<Device>, Unsupported>;
    fn build(&self, query: Query, scene: &Scene, seed: u64) -> Result<Box<dyn Built>, Unsupported>;
}

impl<B: Backend> Erased for B {
    fn answers(&self, query: Query) -> bool {
        Capabilities::<B>::claimed().includes(query)
    }

    fn offered(&self, query: Query, wanted: TypeId) -> Option<Box<dyn Any>> {
        Capabilities::<B>::claimed()
            .offers
            .iter()
            .find(|(key, _)| *key == (query, wanted))
            .map(|(_, make)| make(self))
    }

    fn guarantee(&self, query: Query, scene: Option<&Scene>) -> Guarantee {
        Backend::guarantee(self, query, scene)
    }

    fn reads_the_clock(&self) -> bool {
        Backend::reads_the_clock(self)
    }

    fn device(&self) -> Result<Option<Device>, Unsupported> {
        Backend::device(self)
    }

    fn build(&self, query: Query, scene: &Scene, seed: u64) -> Result<Box<dyn Built>, Unsupported> {
        let claims = Capabilities::<B>::claimed();
        match claims
            .builders
            .iter()
            .find(|&&(claimed, kind, _)| (claimed, kind) == (query, scene.kind()))
        {
            Some((.., builder)) => Backend::device(self).and_then(|_| builder(self, scene, seed)),
            None if claims.includes(query) => Err(Unsupported::because(format!(
                "{} does not answer {query} on a {} scene",
                B::ABOUT.name,
                scene.kind()
            ))),
            None => Err(Unsupported::not_answered(B::ABOUT.name, query)),
        }
    }
}

/// A backend with a value for each parameter.
#[derive(Clone)]
pub struct Configured {
    name: &'static str,
    backend: Arc<dyn Erased>,
    params: Vec<Param>,
}

impl Configured {
    /// Every parameter with its value, in the order of declaration.
    #[doc(hidden)]
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The same values by name. They configure the same backend again.
    #[doc(hidden)]
    pub fn settings(&self) -> Settings {
        self.params.iter().map(|param| (param.name.to_owned(), param.value.clone())).collect()
    }

    /// Whether it answers a query.
    pub fn answers(&self, query: Query) -> bool {
        self.backend.answers(query)
    }

    /// The way in which it answers a query inside another backend.
    pub(crate) fn offered<T: Any>(&self, query: Query) -> Result<T, Unsupported> {
        self.device()?;
        let offer =
            self.backend.offered(query, TypeId::of::<T>()).and_then(|offer| offer.downcast().ok());
        offer.map(|offer| *offer).ok_or_else(|| Unsupported::not_answered(self.name, query))
    }

    /// Whether it is a plug-in, which makes only whole passes.
    pub(crate) fn is_program(&self) -> bool {
        self.backend.is_program()
    }

    /// See [`Backend::guarantee`].
    pub fn guarantee(&self, query: Query, scene: Option<&Scene>) -> Guarantee {
        self.backend.guarantee(query, scene)
    }

    /// See [`Backend::reads_the_clock`].
    pub fn reads_the_clock(&self) -> bool {
        self.backend.reads_the_clock()
    }

    /// See [`Backend::device`].
    pub fn device(&self) -> Result<Option<Device>, Unsupported> {
        self.backend.device()
    }

    /// Builds the structure that answers `query` on `scene`.
    #[doc(hidden)]
    pub fn build(
        &self,
        query: Query,
        scene: &Scene,
        seed: u64,
    ) -> Result<Box<dyn Built>, Unsupported> {
        self.backend.build(query, scene, seed)
    }

    /// Answers from the structure of `built`, if that can be shared. It must have been built by
    /// this backend, with settings that differ only in [query-time](Params::at_query_time)
    /// parameters.
    #[doc(hidden)]
    pub fn reuse(&self, built: &dyn Built) -> Option<Box<dyn Built>> {
        built.share(&*self.backend as &dyn Any)
    }
}

/// The backends that a parameter may name. They have no peers of their own, which would make a
/// cycle.
pub(crate) type Peers = Arc<[Entry]>;

type Constructor = dyn Fn(&mut Params) -> Arc<dyn Erased> + Send + Sync;

/// A registered backend.
#[derive(Clone)]
pub struct Entry {
    about: About,
    queries: Vec<Query>,
    /// The same, each with a kind of scene on which it does.
    claims: Vec<(Query, SceneKind)>,
    new: Arc<Constructor>,
    pub(crate) is_program: bool,
    peers: Peers,
}

impl Entry {
    /// The name and the origin of the method.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// The queries that it answers.
    pub fn queries(&self) -> &[Query] {
        &self.queries
    }

    /// Whether it answers a query on a kind of scene.
    pub fn answers_on(&self, kind: SceneKind, query: Query) -> bool {
        self.claims.contains(&(query, kind))
    }

    /// The backend with some parameters set, and the rest at their defaults.
    pub fn configure(&self, settings: &Settings) -> Result<Configured, ParamError> {
        let read = Params::read(settings, |params| (self.new)(params.among(&self.peers)));
        read.map(|(backend, params)| Configured { name: self.about.name, backend, params })
    }

    /// The backend with every parameter at its default.
    pub fn with_defaults(&self) -> Configured {
        let (backend, params) = Params::defaults(|params| (self.new)(params.among(&self.peers)));
        Configured { name: self.about.name, backend, params }
    }

    /// The parameters of a configuration of this backend that bear on `query` and are not at their
    /// default.
    #[doc(hidden)]
    pub fn changes(&self, configured: &Configured, query: Query) -> Settings {
        (configured.params().iter().zip(self.with_defaults().params()))
            .filter(|(param, default)| {
                param.value != default.value
                    && param.queries.is_none_or(|queries| queries.contains(&query))
            })
            .map(|(param, _)| (param.name.to_owned(), param.value.clone()))
            .collect()
    }

    pub(crate) fn among(&self, peers: &Peers) -> Self {
        Self { peers: peers.clone(), ..self.clone() }
    }
}

fn distinct(queries: impl Iterator<Item = Query>) -> Vec<Query> {
    let mut seen = std::collections::HashSet::new();
    queries.filter(|&query| seen.insert(query)).collect()
}

/// The problems and the backends that experiments can name.
#[derive(Clone, Default)]
pub struct Registry {
    entries: Vec<Entry>,
    absent: Vec<Absent>,
    problems: Vec<ProblemEntry>,
}

impl Registry {
    /// Adds a problem with its queries, unless one of that kind is there.
    ///
    /// # Panics
    /// If another problem has a query of the same name, whose errors are of another kind.
    pub fn add_problem<P: Problem>(&mut self) -> &mut Self {
        let problem = ProblemEntry::of::<P>();
        if self.problems.iter().all(|known| known.kind != problem.kind) {
            for new in problem.queries.iter().map(|question| question.describe()) {
                let is_at_odds =
                    |old: QueryDescription| old.name == new.name && old.error != new.error;
                assert!(
                    !self.descriptions().into_iter().any(is_at_odds),
                    "another problem means something else by `{}`",
                    new.name
                );
            }
            self.problems.push(problem);
        }
        self
    }

    /// Every problem, in the order of registration.
    #[doc(hidden)]
    pub fn problems(&self) -> &[ProblemEntry] {
        &self.problems
    }

    /// Every query of those. Several problems may pose one.
    pub fn queries(&self) -> Vec<Query> {
        distinct(self.questions().map(|question| question.query()))
    }

    /// What each says of itself, in all the problems that pose it.
    #[doc(hidden)]
    pub fn descriptions(&self) -> Vec<QueryDescription> {
        let of = |query| {
            self.questions()
                .filter(|it| it.query() == query)
                .map(|it| it.describe())
                .reduce(QueryDescription::and)
        };
        self.queries().into_iter().filter_map(of).collect()
    }

    /// The queries of each problem, with all that is known of them.
    #[doc(hidden)]
    pub fn questions(&self) -> impl Iterator<Item = QueryEntry> + Clone {
        self.problems.iter().flat_map(|problem| problem.queries.iter().copied())
    }

    /// One of those.
    #[doc(hidden)]
    pub fn question(&self, kind: SceneKind, query: Query) -> Option<QueryEntry> {
        self.questions().find(|question| (question.kind(), question.query()) == (kind, query))
    }

    /// Adds a backend. It replaces an earlier one of the same name.
    pub fn add<B: Backend>(&mut self) -> &mut Self {
        let claims: Vec<_> = Capabilities::<B>::claimed()
            .builders
            .iter()
            .map(|&(query, kind, _)| (query, kind))
            .collect();
        let queries = distinct(claims.iter().map(|&(query, _)| query));
        let new = Arc::new(|params: &mut Params| Arc::new(B::new(params)) as Arc<dyn Erased>);
        self.insert(Entry {
            about: B::ABOUT,
            queries,
            claims,
            new,
            is_program: false,
            peers: Peers::default(),
        })
    }

    /// The same for one that is known only at run time. `new` is its [`Backend::new`].
    #[doc(hidden)]
    pub fn add_foreign<F: Foreign>(
        &mut self,
        about: About,
        claims: Vec<(Query, SceneKind)>,
        new: impl Fn(&mut Params) -> F + Send + Sync + 'static,
    ) {
        let queries = distinct(claims.iter().map(|&(query, _)| query));
        let claimed = queries.clone();
        let new = Arc::new(move |params: &mut Params| {
            Arc::new(Adopted { backend: new(params), queries: claimed.clone() }) as Arc<dyn Erased>
        });
        self.insert(Entry {
            about,
            queries,
            claims,
            new,
            is_program: true,
            peers: Peers::default(),
        });
    }

    /// Makes a name known. Until that backend is installed, its trials are unsupported, and say how
    /// to install it.
    #[doc(hidden)]
    pub fn add_absent(&mut self, about: About, cure: &'static str) {
        self.absent.push(Absent { about, cure });
    }

    /// What [`add_absent`](Self::add_absent) has added.
    #[doc(hidden)]
    pub fn absent(&self) -> &[Absent] {
        &self.absent
    }

    fn insert(&mut self, entry: Entry) -> &mut Self {
        self.entries.retain(|other| other.about.name != entry.about.name);
        self.entries.push(entry);
        let none = Peers::default();
        let peers: Peers = self.entries.iter().map(|entry| entry.among(&none)).collect();
        self.entries.iter_mut().for_each(|entry| entry.peers = peers.clone());
        self
    }

    /// The backend of this name.
    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.about.name == name)
    }

    /// Every backend, in the order of registration.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }
}
