//! `kind: primitives`: queries of four moving vertices, from files or generated.

mod cases;
mod elementary;
mod file;
mod patterns;
mod scene_data;

use std::sync::Arc;

use nearmiss_formats::{FileKind, LabelColumn};
use nearmiss_geometry::moving::Pairing;

pub use self::elementary::Elementary;
use self::elementary::ElementaryQuery;
pub use self::file::{FeaturePairs, parse_feature_pairs};
pub use self::patterns::FeaturePattern;
use crate::Query;
use crate::problem::{
    AnswerList, Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Problem,
    QueryEntry, question,
};
use crate::yaml::{file_name, settings};

const PAIRINGS: [Pairing; 2] = [Pairing::VertexFace, Pairing::EdgeEdge];

const FILES: Key = Key::new(
    "files",
    Form::Files,
    "Files of queries, eight rows each, as paths or quoted patterns",
);
const PAIRING: Key = Key::new(
    "pairing",
    Form::Word(|| PAIRINGS.map(|it| Query::from(it).name()).into()),
    "What the four points make",
);

pub(super) struct PrimitivesSpec {
    source: Source,
    /// Without one, the experiment's query says what the files hold.
    pairing: Option<Pairing>,
}

enum Source {
    Files(Vec<(String, Arc<FeaturePairs>)>),
    Pattern(FeaturePattern, Pairing),
}

impl Problem for PrimitivesSpec {
    fn queries() -> Vec<QueryEntry> {
        vec![question::<ElementaryQuery<false>>(), question::<ElementaryQuery<true>>()]
    }

    fn keys() -> Map {
        let (pattern, others): (Vec<_>, Vec<_>) =
            Key::of_params(FeaturePattern::new).into_iter().partition(|key| key.name == "pattern");
        Map::new("primitives", [PAIRING]).with_one_of([FILES]).with_one_of(pattern).with(others)
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let word = fields.word(&PAIRING)?;
        let pairing = PAIRINGS.into_iter().find(|&it| Some(Query::from(it).name()) == word);
        let (key, list) =
            fields.one_of(&Self::keys(), "queries come from files or from a pattern")?;
        if key != FILES.name {
            let missing = || {
                fields
                    .place()
                    .error("`pairing` is missing; add one, such as `pairing: vertex-face`")
            };
            let source = Source::Pattern(
                settings::read(fields.node(), FeaturePattern::new)?,
                pairing.ok_or_else(missing)?,
            );
            return Ok(Self { source, pairing });
        }
        fields.refuse(&Key::of_params(FeaturePattern::new), "the files have all the queries")?;
        let mut read = Vec::new();
        for (path, place) in list.files()? {
            let parse = |path: &_, bytes: &_, _: &mut nearmiss_formats::Linked| {
                parse_feature_pairs(path, bytes)
            };
            read.push((
                file_name(&path),
                files.parsed((&path, place), (FileKind::Table, ""), parse)?,
            ));
        }
        let first_with = |truth: bool| {
            read.iter().find(|(_, file)| file.truth.is_some() == truth).map(|(name, _)| name)
        };
        if let Some((with, without)) = first_with(true).zip(first_with(false)) {
            return Err(list.place.error(format!(
                "{with} has the truth and {without} has not; make two scenes of them"
            )));
        }
        Ok(Self { source: Source::Files(read), pairing })
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn work(&self) -> &'static str {
        "placing points"
    }

    fn posed(&self, mut queries: Vec<Query>, listed: &[Query]) -> Result<Vec<Query>, String> {
        queries.retain(|query| {
            self.pairing.map_or(listed.contains(query), |own| *query == own.into())
        });
        let cure = "a file does not tell what its four points make; add `pairing: vertex-face` or \
            `pairing: edge-edge`";
        if queries.len() == 1 { Ok(queries) } else { Err(cure.into()) }
    }

    fn samples(&self) -> usize {
        match &self.source {
            Source::Files(files) => files.iter().map(|(_, file)| file.feature_pairs.len()).sum(),
            Source::Pattern(pattern, _) => pattern.samples(),
        }
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let files = match &self.source {
            Source::Files(files) => files,
            Source::Pattern(pattern, pairing) => {
                let scene: Arc<[_]> = pattern.make(*pairing, making.seed_of("queries")).into();
                return Ok(MadeScene::new(
                    scene,
                    format!("{} {} queries", self.samples(), pattern.name()),
                ));
            }
        };
        let origin = if let [(only, _)] = &files[..] {
            only.clone()
        } else {
            format!("{} files", files.len())
        };
        let scene: Arc<[_]> =
            files.iter().flat_map(|(_, file)| file.feature_pairs.iter().copied()).collect();
        let names = files
            .iter()
            .flat_map(|(name, file)| std::iter::repeat_n(name.clone(), file.feature_pairs.len()));
        let truth: Option<Vec<_>> = files.iter().map(|(_, file)| file.truth.as_deref()).collect();
        Ok(MadeScene {
            labels: vec![LabelColumn { name: "file".into(), values: names.collect() }],
            truths: truth
                .iter()
                .flat_map(|truth| PAIRINGS.map(|it| (it.into(), AnswerList::of(&truth.concat()))))
                .collect(),
            ..MadeScene::new(scene, format!("{} queries from {origin}", self.samples()))
        })
    }
}
