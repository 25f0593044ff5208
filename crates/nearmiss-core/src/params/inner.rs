//! A parameter that is itself a backend.

use super::{Domain, Param, ParamError, Params, Settings, Value};
use crate::registry::Peers;
use crate::{Configured, Entry, Query, Unsupported, suggest};

impl Params {
    /// Names the backends that [`backend`](Self::backend) may choose from.
    pub(crate) fn among(&mut self, peers: &Peers) -> &mut Self {
        self.peers = peers.clone();
        self
    }

    /// Another registered backend, which must answer `query`. There is none if the registry lacks
    /// the default.
    #[doc(hidden)]
    pub fn backend(
        &mut self,
        name: &'static str,
        default: &'static str,
        query: Query,
        help: &'static str,
    ) -> Result<Configured, Unsupported> {
        self.backend_among(name, default, (&[query], false), help)
    }

    /// The same for one that answers any of some queries. With `true` it may be a plug-in.
    #[doc(hidden)]
    pub fn backend_among(
        &mut self,
        name: &'static str,
        default: &'static str,
        able: (&[Query], bool),
        help: &'static str,
    ) -> Result<Configured, Unsupported> {
        let given = self.given.remove(name).map(|given| match given {
            Value::Backend(backend) => self.configure(&backend.0, &backend.1, able),
            other => self.configure(&other.to_string(), &Settings::new(), able),
        });
        if let Some(Err(fault)) = &given {
            self.error.get_or_insert(ParamError { name: name.to_owned(), message: fault.clone() });
        }
        let chosen = given
            .and_then(Result::ok)
            .map_or_else(|| self.configure(default, &Settings::new(), able), Ok);
        let (value, inner) = match &chosen {
            Ok((value, backend)) => (value.clone(), backend.params().to_vec()),
            Err(_) => (Value::Backend(Box::new((default.into(), Settings::new()))), Vec::new()),
        };
        let domain = Domain::Backend(able.0.into());
        self.declared.push(Param {
            name,
            help,
            domain,
            value,
            queries: None,
            query_time: false,
            inner,
        });
        chosen.map(|(_, backend)| backend).map_err(Unsupported::because)
    }

    fn configure(
        &self,
        name: &str,
        settings: &Settings,
        (queries, takes_programs): (&[Query], bool),
    ) -> Result<(Value, Configured), String> {
        let answers = |entry: &Entry| queries.iter().any(|query| entry.queries().contains(query));
        let able =
            || self.peers.iter().filter(|it| (takes_programs || !it.is_program) && answers(it));
        let Some(entry) = able().find(|entry| entry.about().name == name) else {
            let cure = match self.peers.iter().any(|it| it.is_program && it.about().name == name)
                && !takes_programs
            {
                true => {
                    format!("a plug-in serves only on robots, as `{{links: {{narrow: {name}}}}}`")
                }
                false => suggest(name, able().map(|entry| entry.about().name)),
            };
            let domain = Domain::Backend(queries.into()).to_string().replacen(
                "a backend",
                "backend of this program",
                1,
            );
            return Err(format!("`{name}` is no {domain}; {cure}"));
        };
        let entry = entry.among(&self.peers);
        let configured = entry.configure(settings).map_err(|error| error.message)?;
        let changed: Settings =
            queries.iter().flat_map(|&query| entry.changes(&configured, query)).collect();
        let backend = entry.configure(&changed).map_err(|error| error.message)?;
        Ok((Value::Backend(Box::new((name.to_owned(), changed))), backend))
    }
}
