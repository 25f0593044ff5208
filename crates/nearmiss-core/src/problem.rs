//! A problem is a kind of scene, with its keys, its queries and its hard cases.
//!
//! A problem is a [`Problem`], whose scenes are a [`SceneData`], and whose queries are each a
//! [`Question`]. A backend [`Answers`] one. `examples/rays` is a whole problem.

pub use nearmiss_results::{
    Better, ErrorKind, Ink, QueryDescription, Record, Role, Score, Unit, scores,
};

pub use crate::answer::{Answer, AnswerList, Member, coordinates, finite, number};
pub use crate::diagram::{Diagram, Packer};
pub use crate::drawing::Sketch;
pub use crate::export::{Arrays, ExportedFiles};
pub use crate::lab::Lab;
pub use crate::meshes::{MESH, MeshSpec};
pub use crate::pass::Answers;
pub use crate::question::{Case, Done, Examined, QueryEntry, Question, question};
pub use crate::recipe::{MadeScene, Making, Problem, ProblemEntry};
pub use crate::scene::{SceneData, spread};
pub use crate::score::{Scores, Verdict};
pub use crate::yaml::{Fields, Files, Form, InputError, Key, Map, Node, Place};
