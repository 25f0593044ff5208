//! Other people's libraries as backends. None declares a guarantee, so their errors are only
//! counted.
//!
//! parry is a crate. The others are plug-ins, whose sources are in `plugins/`, and which
//! [`install`] builds.

mod install;
#[cfg(feature = "parry")]
mod parry;

use nearmiss_core::{About, Family, Registry};

pub use install::install;

const PARRY: About = About::new(
    "parry",
    Family::Peer,
    "parry3d-f64: trees of axis-aligned boxes, and GJK between triangles",
)
.citing("S. Crozet: parry, a library of collision detection in Rust. Software, 2021");

const FCL: About = About::new("fcl", Family::Peer, "the Flexible Collision Library").citing(
    "J. Pan, S. Chitta and D. Manocha: FCL: a general purpose library for collision and proximity \
     queries. Proc. IEEE ICRA, 2012",
);

const COAL: About =
    About::new("coal", Family::Peer, "Coal, once HPP-FCL: FCL's trees, with GJK between triangles")
        .citing(
            "J. Pan, S. Chitta, D. Manocha, F. Lamiraux, J. Mirabel, J. Carpentier, L. Montaut and \
         others: Coal: an extension of the Flexible Collision Library. Software, 2024",
        );

const TIGHT_INCLUSION: About =
    About::new("tight-inclusion", Family::Peer, "Tight-Inclusion, called through ipctk").citing(
        "B. Wang, Z. Ferguson, T. Schneider, X. Jiang, M. Attene and D. Panozzo: A large-scale \
         benchmark and an inclusion-based algorithm for continuous collision detection. ACM \
         Transactions on Graphics, 2021",
    );

const LIBCCD: About = About::new(
    "libccd",
    Family::Peer,
    "libccd: GJK or MPR, on support functions that the caller gives",
)
.citing(
    "D. Fiser: libccd, a library for collision detection between convex shapes. Software, 2018",
);

/// Adds parry, and makes the names of the others known.
pub fn register(registry: &mut Registry) {
    #[cfg(feature = "parry")]
    registry.add::<parry::Parry>();
    #[cfg(not(feature = "parry"))]
    registry.add_absent(PARRY, "build nearmiss with its feature `parry`, which is on by default");
    registry.add_absent(FCL, "install FCL, such as Debian's libfcl-dev, and run `nearmiss peers`");
    registry.add_absent(
        LIBCCD,
        "install libccd, such as Debian's libccd-dev, and run `nearmiss peers`",
    );
    registry.add_absent(
        COAL,
        "install conda-forge's libcoal, eigen and libboost-headers, and in their environment run \
         `nearmiss peers`",
    );
    registry.add_absent(
        TIGHT_INCLUSION,
        "run `pip install ipctk`, and with that Python `nearmiss peers`",
    );
}
