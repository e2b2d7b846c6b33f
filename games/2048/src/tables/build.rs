//! Building a folder of tables. A table grows under another name, beside a checkpoint of the two layers that its next
//! one needs, so a build that is resumed writes the same bytes.

use super::file::{self, Table, bytes_of, words_of};
use super::formation::Formation;
use super::index::Ranges;
use super::induction::Induction;
use super::manifest::{Manifest, table_path, unusable};
use super::sizes::Recipe;
use super::{Size, TablesError, writing};
use bitply_arena::{MANIFEST, Output, Replace, Watcher};
use bitply_core::simd::Isa;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Three layers of codes, and the file's form of one.
const BYTES_PER_STATE: u64 = 9;

/// What to build, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Build {
    /// Where the tables go. It is made if it is missing.
    pub folder: PathBuf,
    /// Which tables.
    pub size: Size,
    /// Whether to replace the tables that are of another size or version, or damaged.
    pub force: bool,
    /// The instruction set. The files do not depend on it.
    pub isa: Isa,
    /// The threads. The files do not depend on them either.
    pub threads: usize,
    /// A kill loses at most this much work, and one layer.
    pub checkpoint_interval: Duration,
}

/// What the rest of a build will take, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Needs {
    pub memory: u64,
    pub disk: u64,
}

/// A finished table.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Built {
    /// Such as `corner6-512`: its walls, and the tile that it makes.
    pub table: String,
    /// The boards of its formation.
    pub states: u64,
    /// The size of its file.
    pub bytes: u64,
    /// How many of the boards this run valued.
    pub states_valued: u64,
    /// How long that took.
    pub seconds: f64,
}

/// A table of the build.
struct Job {
    recipe: Recipe,
    ranges: Ranges,
    /// The boards of each layer.
    states: Vec<u64>,
    path: PathBuf,
    is_finished: bool,
}

impl Job {
    fn part(&self) -> PathBuf {
        self.path.with_added_extension("part")
    }
}

impl Build {
    /// On the best instruction set and all cores.
    pub fn new(folder: &Path, size: Size) -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let checkpoint_interval = Duration::from_secs(15);
        Self { folder: folder.to_owned(), size, force: false, isa: Isa::best(), threads, checkpoint_interval }
    }

    /// Looks at the folder, and changes nothing.
    pub fn needs(&self) -> Result<Needs, TablesError> {
        let (mut needs, mut checkpoints) = (Needs::default(), 0);
        for job in self.jobs(self.size.recipes())?.iter().filter(|job| !job.is_finished) {
            let widest = job.states.iter().copied().max().unwrap_or(0);
            needs.memory = needs.memory.max(BYTES_PER_STATE * widest);
            needs.disk += (1_000_000 * job.recipe.megabytes).saturating_sub(length(&job.part()));
            // Two layers of two bytes, in the old checkpoint and the new.
            checkpoints = checkpoints.max(8 * widest);
        }
        Ok(Needs { disk: needs.disk + checkpoints, ..needs })
    }

    /// Builds what is missing. `None` if the watcher stops it, which loses nothing. Progress is in boards.
    pub fn run(&self, watcher: &dyn Watcher) -> Result<Option<Vec<Built>>, TablesError> {
        self.run_recipes(self.size.recipes(), watcher)
    }

    pub(super) fn run_recipes(
        &self,
        recipes: Vec<Recipe>,
        watcher: &dyn Watcher,
    ) -> Result<Option<Vec<Built>>, TablesError> {
        fs::create_dir_all(&self.folder).map_err(writing(&self.folder))?;
        // This claim keeps a second build out of the folder.
        let output = Output::claim(&self.folder.join(MANIFEST), Replace::Anything)?;
        let manifest = Manifest::new(self.size, recipes.iter().map(|recipe| recipe.formation).collect());
        let jobs = self.jobs(recipes)?;
        if Manifest::read(&self.folder).ok().as_ref() != Some(&manifest) {
            if output.has_contents() {
                self.remove_others(&jobs);
            }
            output.write(|out| writeln!(out, "{:#}", serde_json::to_value(&manifest)?))?;
        }
        let total = jobs.iter().filter(|job| !job.is_finished).flat_map(|job| &job.states).sum();
        let (mut done, mut built) = (0, Vec::new());
        for job in &jobs {
            let (started, states) = (Instant::now(), job.states.iter().sum());
            let mut states_valued = 0;
            if !job.is_finished {
                let report = |layers_left: usize| {
                    watcher.progress(done + job.states[layers_left..].iter().sum::<u64>(), total);
                    watcher.should_stop()
                };
                let Some(layers) = self.build(job, report)? else { return Ok(None) };
                states_valued = job.states[..layers].iter().sum();
                done += states;
            }
            let (table, seconds) = (job.recipe.formation.name(), started.elapsed().as_secs_f64());
            built.push(Built { table, states, bytes: length(&job.path), states_valued, seconds });
        }
        Ok(Some(built))
    }

    /// Removes the tables of an earlier set that this one does not have, finished or not.
    fn remove_others(&self, jobs: &[Job]) {
        for path in fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let is_unfinished = path.extension().is_some_and(|ending| ending == "part" || ending == "checkpoint");
            let table = if is_unfinished { path.with_extension("") } else { path.clone() };
            if jobs.iter().all(|job| job.path != table)
                && table.extension() == Some("table".as_ref())
                && file::is_ours(&path)
            {
                _ = fs::remove_file(path);
            }
        }
    }

    fn jobs(&self, recipes: Vec<Recipe>) -> Result<Vec<Job>, TablesError> {
        match Manifest::read(&self.folder) {
            Ok(Manifest { size: found, .. }) if found != self.size && !self.force => {
                return Err(TablesError::OtherSize { path: self.folder.clone(), found });
            }
            Err(TablesError::Unusable { path, .. }) if self.force || !path.exists() => {}
            read => drop(read?),
        }
        let job = |recipe: Recipe| {
            let (path, ranges) = (table_path(&self.folder, &recipe.formation), Ranges::new(&recipe.formation));
            let is_finished = match Table::open_as(&path, &recipe.formation) {
                Err(cause) if path.exists() && !self.force => {
                    return Err(unusable(&self.folder, Some(self.size), path, cause));
                }
                table => table.is_ok(),
            };
            let states = (0..recipe.formation.layers()).map(|layer| ranges.states(layer) as u64).collect();
            Ok(Job { recipe, ranges, states, path, is_finished })
        };
        recipes.into_iter().map(job).collect()
    }

    /// Returns how many layers it valued. `report` is told how many are left, and says whether to stop.
    fn build(&self, job: &Job, report: impl Fn(usize) -> bool) -> Result<Option<usize>, bitply_arena::Error> {
        let (formation, part) = (&job.recipe.formation, job.part());
        let checkpoint = Output::claim(&job.path.with_added_extension("checkpoint"), Replace::Anything)?;
        let claim = Output::claim(&part, Replace::Anything)?;
        let (mut file, failed) = (claim.open_in_place()?, writing(&part));
        let mut induction = Induction::new(formation, &job.ranges, self.isa, self.threads);
        let resumed = restore(checkpoint.path(), &file, formation, &mut induction);
        if resumed.is_none() {
            file::start(&mut file, formation).map_err(&failed)?;
        }
        let (layers, mut saved_at) = (resumed.unwrap_or(formation.layers()), Instant::now());
        for layer in (0..layers).rev() {
            let is_stopping = report(layer + 1);
            if is_stopping || saved_at.elapsed() >= self.checkpoint_interval {
                // The checkpoint must never be ahead of the table on the disk.
                file.sync_data().map_err(&failed)?;
                let place = bytes_of([layer as u64 + 1, file.metadata().map_err(&failed)?.len()]);
                checkpoint.write(|out| {
                    out.write_all(&[file::header(formation), place].concat())?;
                    induction.save(out)
                })?;
                saved_at = Instant::now();
            }
            if is_stopping {
                return Ok(None);
            }
            induction.value_afterstates(layer)?;
            file::append(&mut file, formation, &job.ranges, layer, &induction.afterstates).map_err(&failed)?;
            induction.value_positions(layer)?;
        }
        file.sync_all().map_err(&failed)?;
        drop(file);
        fs::rename(&part, &job.path).map_err(writing(&job.path))?;
        _ = fs::remove_file(checkpoint.path());
        report(0);
        Ok(Some(layers))
    }
}

fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// Goes back to a checkpoint, and returns the layers left. With `None` the table starts again.
fn restore(checkpoint: &Path, mut part: &File, formation: &Formation, induction: &mut Induction) -> Option<usize> {
    let (header, saved) = (file::header(formation), fs::read(checkpoint).ok()?);
    let (place, codes) = saved.strip_prefix(&header[..])?.split_at_checked(16)?;
    let ([layers, length], mut found) = (words_of(place)?, vec![0; header.len()]);
    part.read_exact(&mut found).ok()?;
    let is_whole = found == header && length <= part.metadata().ok()?.len() && layers <= formation.layers() as u64;
    is_whole.then(|| part.set_len(length).ok())??;
    induction.restore(layers as usize, codes)?;
    Some(layers as usize)
}
