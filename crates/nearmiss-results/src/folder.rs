//! Reading and writing the folder of a run.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::table::{read_summary, read_table, write_summary, write_table};
use crate::{Contest, Manifest, Results, StoreError, assemble, edits, journal, packed};

impl Results {
    /// Reads a run's folder. Only the manifest and `summary.csv` must be there, since an older run
    /// lacks later tables.
    ///
    /// A run that is under way, or was killed, is read from its journal, since its tables may lag
    /// behind.
    pub fn load(folder: &Path) -> Result<Self, StoreError> {
        let manifest = Manifest::load(folder)?;
        if !manifest.complete
            && let Some(contents) = journal::read(folder)?
        {
            return Ok(assemble(&manifest, contents.records.iter()));
        }
        Ok(Self {
            trials: read_summary(&folder.join("summary.csv"), &manifest.scores())?,
            manifest,
            gaps: read_if_there(&folder.join("gaps.csv"))?,
            speeds: read_if_there(&folder.join("speeds.csv"))?,
            frames: read_if_there(&folder.join("frames.csv"))?,
            repeats: read_if_there(&folder.join("repeats.csv"))?,
            sections: packed::load(&folder.join("slices.bin"))?,
            pictures: packed::load(&folder.join("pictures.bin"))?,
            films: packed::load(&folder.join("films.bin"))?,
            portraits: packed::load(&folder.join("scenes.bin"))?,
            trees: packed::load(&folder.join("trees.bin"))?,
            failures: packed::load(&folder.join("failures.bin"))?,
            surfaces: packed::load(&folder.join("surfaces.bin"))?,
        })
    }

    /// Writes the manifest and the tables into an existing folder.
    pub fn save(&self, folder: &Path) -> Result<(), StoreError> {
        edits::keeping_edits(
            folder,
            &["summary.csv", "gaps.csv", "speeds.csv", "frames.csv", "repeats.csv", "overall.csv"],
            || {
                write_summary(&folder.join("summary.csv"), &self.trials, &self.manifest.scores())?;
                write_table(&folder.join("gaps.csv"), &self.gaps, &[])?;
                write_table(&folder.join("speeds.csv"), &self.speeds, &[["gap", "speed"]])?;
                write_table(&folder.join("frames.csv"), &self.frames, &[])?;
                write_table(&folder.join("repeats.csv"), &self.repeats, &[])?;
                let contests =
                    Contest::all(&self.trials).into_iter().filter(|it| it.scenes.len() > 1);
                let overall = Vec::from_iter(contests.flat_map(|contest| contest.rows()));
                write_table(&folder.join("overall.csv"), &overall, &[])
            },
        )?;
        packed::save(&folder.join("slices.bin"), &self.sections)?;
        packed::save(&folder.join("pictures.bin"), &self.pictures)?;
        packed::save(&folder.join("films.bin"), &self.films)?;
        packed::save(&folder.join("scenes.bin"), &self.portraits)?;
        packed::save(&folder.join("trees.bin"), &self.trees)?;
        packed::save(&folder.join("failures.bin"), &self.failures)?;
        packed::save(&folder.join("surfaces.bin"), &self.surfaces)?;
        // Last, since it says whether the tables are complete.
        self.manifest.save(folder)
    }
}

fn read_if_there<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, StoreError> {
    if matches!(path.try_exists(), Ok(false)) { Ok(Vec::new()) } else { read_table(path) }
}
