//! The names of queries and of kinds of scene. Each query's file, and each problem's folder,
//! defines its own constant.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

macro_rules! name {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $name(&'static str);

        impl $name {
            /// One of your own. The name is in lower case.
            pub const fn new(name: &'static str) -> Self {
                Self(name)
            }

            /// What an experiment calls it.
            pub const fn name(self) -> &'static str {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.0)
            }
        }

        /// The name stays in memory. Only a worker reads one, with a request.
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer).map(|name| Self(name.leak()))
            }
        }
    };
}

name! {
    /// A question that is put to every sample of a scene.
    Query
}

name! {
    /// The kind of a [`Scene`](crate::Scene), which decides the queries that it poses.
    SceneKind
}
