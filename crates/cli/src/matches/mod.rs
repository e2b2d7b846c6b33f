//! The command `match`: its arguments, and its report.

mod duel;
mod placings;
pub mod referee;
mod solo;

use crate::cluster::ClusterArgs;
use crate::options::{self, Options};
use crate::output::{print, warn};
use crate::progress::{self, Progress};
use crate::{Status, input};
use anyhow::ensure;
use bitply_arena::matches::{Clocks, Host, Match, MatchGame, Score, Sprt};
use std::path::PathBuf;
use std::time::Duration;

/// The faults that are told in full. The result file has them all.
const FAULTS_SHOWN: usize = 10;

/// The arguments of a match between two sides.
#[derive(clap::Args)]
pub struct Args {
    /// The side whose result is told: a player such as alphabeta:nodes=10000, or engine:path=PROGRAM
    a: String,
    /// Its opponent
    b: String,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    clocks: ClockArgs,
    #[command(flatten)]
    files: Files,
}

/// When a match ends.
#[derive(clap::Args)]
struct Length {
    /// How many games. Each opening is played twice [default: 100, or 100,000 with --sprt, but no opening repeats]
    #[arg(long, short, value_name = "N", value_parser = options::count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Stop when it is known whether A leads by ELO0 or by ELO1. Exits 3 if the games run out first
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
}

/// The clocks of a game of two or more.
#[derive(clap::Args)]
pub struct ClockArgs {
    /// The time for a move, for engines and for players with no limit of their own
    #[arg(long, value_name = "MS", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=3_600_000))]
    ms: u32,
    /// Each side's time for a whole game [default: no limit]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..=86_400_000))]
    game_ms: Option<u32>,
    /// How far an engine may overrun its time before it loses
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    margin: u32,
}

/// The files that a match writes, and where it is played.
#[derive(clap::Args)]
pub struct Files {
    /// Append a line for each finished game. The same command resumes the file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each game's record, and its engines' stderr, into this folder [default: FILE.records, with --out]
    #[arg(long, value_name = "FOLDER")]
    records: Option<PathBuf>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Length {
    fn settings<'a>(
        &self,
        host: &Host,
        sides: impl IntoIterator<Item = &'a String>,
        openings: Option<u64>,
    ) -> anyhow::Result<Match> {
        let sides = sides.into_iter().map(|side| host.player(side)).collect::<Result<_, _>>()?;
        let seats = host.seats() as u64;
        let usual = if self.sprt.is_some() { 100_000 } else { 100_u64.next_multiple_of(2 * seats) };
        let games = self.games.unwrap_or(openings.map_or(usual, |count| usual.min(seats * count)));
        let mut settings = Match::between(sides, games);
        settings.sprt = self.sprt;
        Ok(settings)
    }
}

impl ClockArgs {
    /// What they say.
    pub fn clocks(&self) -> Clocks {
        let (mut clocks, time) = (Clocks::default(), |ms: u32| Duration::from_millis(ms.into()));
        clocks.turn_time = time(self.ms);
        clocks.game_time = self.game_ms.map(time);
        clocks.margin = time(self.margin);
        clocks
    }
}

impl Files {
    /// Plays a match into these files, with the common options, and prints its result.
    pub fn play(&self, settings: Match, host: &Host, options: &Options) -> anyhow::Result<Status> {
        self.cluster.run(host, options, |host, threads| self.play_on(settings, host, threads, options))
    }

    fn play_on(&self, mut settings: Match, host: &Host, threads: usize, options: &Options) -> anyhow::Result<Status> {
        settings.seed = options.seed;
        settings.threads = threads;
        settings.out = resumable(&self.out)?;
        settings.records = self.records.clone().or_else(|| Some(self.out.as_ref()?.with_added_extension("records")));
        let score = settings.play_on(host, &Progress::start("games")?)?;
        if options.json { score.objects().into_iter().try_for_each(print) } else { print(text(&score, host)) }?;
        warn(&score.warnings());
        Ok(status(&score))
    }
}

impl Args {
    /// Plays the match and prints its result.
    pub fn run(&self, game: &impl MatchGame, options: &Options) -> anyhow::Result<Status> {
        self.run_with(&[], game, options)
    }

    /// The same with more sides after the first two.
    pub fn run_with(&self, others: &[String], game: &impl MatchGame, options: &Options) -> anyhow::Result<Status> {
        let host = Host::contest(game, self.clocks.clocks());
        let settings =
            self.length.settings(&host, [&self.a, &self.b].into_iter().chain(others), game.opening_count())?;
        self.files.play(settings, &host, options)
    }
}

/// The value of an `--out` that is resumed.
pub(crate) fn resumable(out: &Option<PathBuf>) -> anyhow::Result<Option<PathBuf>> {
    ensure!(!out.as_deref().is_some_and(input::is_stdin), "--out needs a file to resume from");
    Ok(out.clone())
}

pub(crate) fn status(score: &Score) -> Status {
    let is_undecided = score.sprt().is_some() && score.verdict().is_none() && score.is_complete();
    if is_undecided { Status::Limit } else { progress::status(score.is_complete()) }
}

/// The result of a match, for people.
pub(crate) fn text(score: &Score, host: &Host) -> String {
    // A referee's command would be too wide for a heading.
    let heading = if score.longest_ms(0).is_some() { host.conditions() } else { "bot" };
    let mut lines = match score.players().len() {
        _ if score.is_solo() => solo::lines(score),
        2 => duel::lines(score, heading),
        _ => placings::lines(score, heading),
    };
    lines.extend(score.sprt_line());
    lines.extend(score.faults().take(FAULTS_SHOWN).map(|played| format!("game {}: {}", played.game, played.reason)));
    let more = score.fault_count(None).checked_sub(FAULTS_SHOWN as u64).filter(|&more| more > 0);
    lines.extend(more.map(|more| format!("and {more} more")));
    let (first, what) = (&score.players()[0], if score.is_solo() { "the worst seed" } else { "a loss" });
    lines.extend(score.replay_of_loss(0).map(|command| format!("to replay {what} of {first}:\n  {command}")));
    let void = score.voids().next().and_then(|played| played.replay(played.first));
    lines.extend(void.map(|command| format!("to replay a failure of the referee:\n  {command}")));
    lines.join("\n").trim_end().to_owned()
}

/// A table's last column, which a referee does not tell: its heading, or with a side its cell.
fn longest_move(score: &Score, side: Option<usize>) -> Option<String> {
    let longest = score.longest_ms(side.unwrap_or(0))?;
    Some(side.map_or("longest move".to_owned(), |_| format!("{longest} ms")))
}
