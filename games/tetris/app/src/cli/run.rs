//! `tetris run`.

use super::standings::{Standing, report};
use super::{LITERATURE, by_weights, read_program};
use anyhow::{Context, ensure};
use bitply_arena::{Replace, Watcher};
use bitply_cli::options::{self, Options};
use bitply_cli::output::warn;
use bitply_cli::progress::{self, Progress};
use bitply_cli::{Status, files, input};
use bitply_tetris::{
    Contest, Deal, HEIGHT, MAX_PIECES, Piece, Player, Program, SequenceReader, Session, Tally, TraceWriter, is_trace,
};
use std::path::PathBuf;

const DEFAULT_GAMES: u64 = 100;

#[derive(clap::Args)]
pub struct Args {
    /// Files, - for stdin, or starter, small or best
    #[arg(value_name = "PROGRAM", required_unless_present = "players")]
    programs: Vec<PathBuf>,
    /// The literature's players, in place of programs or beside them
    #[arg(long = "player", short, value_name = "PLAYER", num_args = 1.., value_parser = LITERATURE)]
    players: Vec<String>,
    /// Their field's height, from 4 to 24
    #[arg(long, value_name = "N", default_value_t = HEIGHT)]
    height: usize,
    /// Play this many games, on all threads [default: 100]
    #[arg(long, short, value_name = "N", value_parser = options::count, group = "length")]
    games: Option<u64>,
    /// Play this many pieces, in one game after another
    #[arg(long, value_name = "N", value_parser = options::count, group = "length")]
    pieces: Option<u64>,
    /// Play the pieces of this file, in one game after another
    #[arg(long, value_name = "FILE", group = "length")]
    sequence: Option<PathBuf>,
    /// Stop a game at this many pieces
    #[arg(long, value_name = "N", default_value_t = MAX_PIECES, value_parser = options::count)]
    max_pieces: u64,
    /// Which of a pattern's lowest matches to take
    #[arg(long, default_value = "left", value_parser = ["left", "random"])]
    ties: String,
    /// Record each placement of one player, for `tetris diff`
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Replace the trace's FILE even if it is not an earlier trace
    #[arg(long, requires = "trace")]
    force: bool,
    /// Append a line for each finished game. The same command resumes the file
    #[arg(long, short, value_name = "FILE", conflicts_with_all = ["pieces", "sequence", "trace"])]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        ensure!(
            self.programs.is_empty() || self.height == HEIGHT,
            "programs play on {HEIGHT} rows; --height is for --player alone"
        );
        let inputs = || self.programs.iter().chain(&self.sequence);
        ensure!(inputs().filter(|path| input::is_stdin(path)).count() < 2, "only one file can be stdin");
        ensure!(!self.out.as_deref().is_some_and(input::is_stdin), "--out needs a file to resume from");
        self.out.iter().try_for_each(|out| files::keep(out, inputs()))?;
        let replace = Replace::Earlier("trace", is_trace).unless_forced(self.force);
        let trace = self.trace.as_ref().map(|trace| files::claim(trace, replace, inputs())).transpose()?;
        let programs: Vec<Program> = self.programs.iter().map(|path| read_program(path)).collect::<Result<_, _>>()?;
        let players = self.players(&programs, options)?;
        let names =
            Vec::from_iter(self.programs.iter().map(|path| input::name(path)).chain(self.players.iter().cloned()));

        let is_in_a_row = self.pieces.is_some() || self.sequence.is_some();
        let progress = Progress::start(if is_in_a_row { "pieces" } else { "games" })?;
        let (mut differences, mut warnings) = (Vec::new(), Vec::new());
        let tallies = if let Some(trace) = trace {
            ensure!(players.len() == 1, "--trace records one player; run each alone, with the same seed");
            let mut outcome = Ok(Vec::new());
            let written = trace.write(|out| {
                let trace = TraceWriter::new(out, players[0].height())?;
                outcome = self.play_in_turn(
                    vec![Session::new(&players[0], options.seed, self.max_pieces, Some(trace))],
                    options,
                    &progress,
                );
                if outcome.is_ok() { Ok(()) } else { Err(std::io::ErrorKind::Other.into()) }
            });
            outcome.and_then(|tallies| Ok(written.map(|()| tallies)?))?
        } else if is_in_a_row {
            let sessions = players.iter().map(|player| Session::new(player, options.seed, self.max_pieces, None));
            self.play_in_turn(sessions.collect(), options, &progress)?
        } else {
            let contest = Contest::new(&players, self.max_pieces);
            let mut run = contest.run(self.games.unwrap_or(DEFAULT_GAMES));
            (run.seed, run.threads, run.out) = (options.seed, options.threads(), self.out.clone());
            run.names.clone_from(&names);
            let (results, tallies) = contest.play(&run, &progress)?;
            let of = |player| bitply_tetris::differences(&results, player, |other| names[other].clone());
            warnings = results.warnings();
            differences.extend((0..players.len()).map(of));
            tallies
        };
        let is_complete = !progress.should_stop();
        drop(progress);
        differences.resize_with(players.len(), Vec::new);
        let standings = tallies.into_iter().zip(differences).enumerate();
        let standing = |(number, (tally, differences)): (usize, _)| Standing {
            name: &names[number],
            program: programs.get(number),
            tally,
            differences,
            warnings: &warnings,
        };
        report(&Vec::from_iter(standings.map(standing)), self.max_pieces, options)?;
        warn(&warnings);
        Ok(progress::status_saying(is_complete, "the figures are of what was played"))
    }

    fn players(&self, programs: &[Program], options: &Options) -> anyhow::Result<Vec<Player>> {
        let by_program = programs.iter().map(|program| Player::program(program, options.simd));
        let by_program =
            by_program.map(|player| Ok(if self.ties == "random" { player.with_random_ties() } else { player }));
        by_program.chain(self.players.iter().map(|name| by_weights(name, self.height, options))).collect()
    }

    /// Plays one game after another on this thread.
    fn play_in_turn(
        &self,
        mut sessions: Vec<Session>,
        options: &Options,
        progress: &Progress,
    ) -> anyhow::Result<Vec<Tally>> {
        let mut feed = |pieces: &[Piece]| {
            sessions.iter_mut().try_for_each(|session| session.feed(pieces)).context("cannot write the trace")
        };
        let mut pieces = Vec::new();
        if let Some(path) = &self.sequence {
            let mut reader = SequenceReader::new(input::open_until_stopped(path)?);
            while !progress.should_stop() && reader.read(&mut pieces).with_context(|| input::name(path))? {
                feed(&pieces)?;
            }
        } else if let Some(total) = self.pieces {
            let (mut deal, mut done) = (Deal::new(options.seed, 0), 0);
            while done < total && !progress.should_stop() {
                progress.progress(done, total);
                pieces.resize((total - done).min(4_096) as usize, Piece::I);
                deal.fill(&mut pieces);
                feed(&pieces)?;
                done += pieces.len() as u64;
            }
        } else {
            let games = self.games.unwrap_or(DEFAULT_GAMES);
            for number in (0..games).take_while(|_| !progress.should_stop()) {
                progress.progress(number, games);
                sessions[0].play_game(options.seed, number, &Piece::ALL, progress).context("cannot write the trace")?;
            }
        }
        Ok(sessions.iter().map(|session| session.tally().clone()).collect())
    }
}
