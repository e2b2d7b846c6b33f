//! A program of several games. Its commands `GAME`, `match`, `league`, `tune` and `bench` and its pages follow from one list.

use crate::bench::{self, Ladders};
use crate::matches::referee::{self, RefereeArgs};
use crate::options::Options;
use crate::{Status, game, league, serve, tune};
use bitply_arena::Playable;
use bitply_arena::bench::Ladder;
use bitply_arena::matches::Host;
use bitply_web::Page;
use clap::{Arg, ArgMatches, FromArgMatches};

/// Parsed arguments that are a whole command.
pub trait Execute: FromArgMatches {
    /// Does what they ask.
    fn execute(self, options: &Options) -> anyhow::Result<Status>;
}

/// Parsed arguments that say where the games of a league or of tuning are played.
pub trait Hosting: clap::Args {
    /// Runs a command on that host.
    fn host(&self, options: &Options, run: &dyn Fn(&Host) -> anyhow::Result<Status>) -> anyhow::Result<Status>;
}

/// All that a program needs of one game.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Its page, whose name is also the game's name on the command line.
    pub page: Page,
    /// `PROGRAM GAME VERB`.
    pub verbs: Command,
    /// `PROGRAM match GAME`, for a game of two or more players.
    pub matches: Option<Command>,
    /// `PROGRAM league GAME` and `PROGRAM tune GAME`, for a game with players.
    pub workbench: Option<Workbench>,
    /// `PROGRAM bench GAME`.
    pub bench: Bench,
}

/// A command, with the type of its arguments erased.
#[derive(Clone, Copy)]
pub struct Command {
    about: &'static str,
    add_arguments: fn(clap::Command) -> clap::Command,
    run: fn(&ArgMatches, &Options) -> anyhow::Result<Status>,
}

impl Command {
    /// A command that takes one of these verbs. `about` is its line in the help.
    pub const fn with_verbs<Verb: clap::Subcommand + Execute>(about: &'static str) -> Self {
        Self { about, add_arguments: |command| needing_a_verb(Verb::augment_subcommands(command)), run: run::<Verb> }
    }

    /// A command that takes these arguments.
    pub const fn with_args<Args: clap::Args + Execute>(about: &'static str) -> Self {
        Self { about, add_arguments: Args::augment_args, run: run::<Args> }
    }

    /// A command that takes a game's own verbs, and under any other name [those of every game](crate::game).
    pub const fn of_game<G: Playable, Own: clap::Subcommand + Execute>(about: &'static str) -> Self {
        Self {
            about,
            add_arguments: |command| {
                let command = needing_a_verb(Own::augment_subcommands(command));
                let shared = game::catalog_verbs::<G>()
                    .into_iter()
                    .filter(|verb| command.find_subcommand(verb.get_name()).is_none());
                let shared = Vec::from_iter(shared);
                command.subcommands(shared)
            },
            run: |arguments, options| match arguments.subcommand_name() {
                Some(verb) if !Own::has_subcommand(verb) => game::run_catalog_verb::<G>(arguments, options),
                _ => run::<Own>(arguments, options),
            },
        }
    }

    fn named(&self, name: &'static str) -> clap::Command {
        (self.add_arguments)(clap::Command::new(name)).about(self.about)
    }
}

fn run<Args: Execute>(arguments: &ArgMatches, options: &Options) -> anyhow::Result<Status> {
    Args::from_arg_matches(arguments)?.execute(options)
}

fn needing_a_verb(command: clap::Command) -> clap::Command {
    command.subcommand_required(true).arg_required_else_help(true)
}

/// A game's `league` and `tune`.
#[derive(Clone, Copy)]
pub struct Workbench {
    league: Command,
    tune: Option<Command>,
}

impl Workbench {
    /// Both commands on the host that these arguments name. `about` is its line in the help.
    pub const fn of<H: Hosting>(about: &'static str) -> Self {
        Self { tune: Some(Command::with_args::<Hosted<H, tune::Args>>(about)), ..Self::league_of::<H>(about) }
    }

    /// Only `league`, for a game whose players have no constants.
    pub const fn league_of<H: Hosting>(about: &'static str) -> Self {
        Self { league: Command::with_args::<Hosted<H, league::Args>>(about), tune: None }
    }
}

#[derive(clap::Args)]
#[group(skip)]
struct Hosted<H: clap::Args, Args: clap::Args> {
    #[command(flatten)]
    hosting: H,
    #[command(flatten)]
    args: Args,
}

impl<H: Hosting> Execute for Hosted<H, league::Args> {
    fn execute(self, options: &Options) -> anyhow::Result<Status> {
        self.hosting.host(options, &|host| self.args.run(host, options))
    }
}

impl<H: Hosting> Execute for Hosted<H, tune::Args> {
    fn execute(self, options: &Options) -> anyhow::Result<Status> {
        self.hosting.host(options, &|host| self.args.run(host, options))
    }
}

/// It takes a game's place in `match`, `league` and `tune`.
const REFEREE: &str = "referee";
const REFEREE_ABOUT: &str = "Any bots, under a referee that speaks cg-brutaltester's protocol";

/// A game's benchmark, with the type of its flags erased.
#[derive(Clone, Copy)]
pub struct Bench {
    add_flags: fn(clap::Command) -> clap::Command,
    ladders: fn(&ArgMatches, &Options) -> anyhow::Result<Vec<Ladder>>,
}

impl Bench {
    /// All games' flags join one command, so their names must differ and their types need `#[group(skip)]`.
    pub const fn of<Flags: clap::Args + Ladders>() -> Self {
        Self {
            add_flags: Flags::augment_args,
            ladders: |flags, options| Flags::from_arg_matches(flags)?.ladders(options),
        }
    }
}

/// The games in the order of the help, each with its place in the pages' menu.
#[derive(Clone, Copy)]
pub struct Catalog(pub &'static [(Entry, u8)]);

impl Catalog {
    fn entries(self) -> impl Iterator<Item = &'static Entry> {
        self.0.iter().map(|(entry, _)| entry)
    }

    fn find(self, name: &str) -> Option<&'static Entry> {
        self.entries().find(|entry| entry.page.name == name)
    }

    /// The pages, in the order of the menu.
    pub fn pages(self) -> Vec<Page> {
        let mut games = self.0.to_vec();
        games.sort_by_key(|&(_, place)| place);
        games.into_iter().map(|(entry, _)| entry.page).collect()
    }

    /// A program with a command for each game, and `match`, `league`, `tune`, `serve` and `bench`.
    pub fn program(self, name: &'static str) -> clap::Command {
        let games = self.entries().map(|entry| entry.verbs.named(entry.page.name));
        let others = [
            self.group("match", "Play a match between players or engines, and tell which is stronger"),
            self.group("league", league::ABOUT),
            self.group("tune", tune::ABOUT),
            serve::command(&self.pages()),
            self.bench_command(),
        ];
        needing_a_verb(clap::Command::new(name)).subcommands(games).subcommands(others)
    }

    /// The same for a command line that starts with this word. A game's name leaves all other commands out, since
    /// describing them takes longer than solving most puzzles.
    pub fn program_for(self, name: &'static str, first_word: &str) -> clap::Command {
        match self.find(first_word) {
            Some(entry) => needing_a_verb(clap::Command::new(name)).subcommand(entry.verbs.named(entry.page.name)),
            None => self.program(name),
        }
    }

    /// The games that have `match`, `league` or `tune`, and then the referee.
    fn members(self, verb: &str) -> impl Iterator<Item = (&'static str, Command)> {
        let games = self.entries().map(|entry| (entry.page.name, entry.matches, entry.workbench));
        let matches = Command::with_args::<referee::Args>(REFEREE_ABOUT);
        let referee = (REFEREE, Some(matches), Some(Workbench::of::<RefereeArgs>(REFEREE_ABOUT)));
        games.chain([referee]).filter_map(move |(name, matches, workbench)| match verb {
            "league" => Some((name, workbench?.league)),
            "tune" => Some((name, workbench?.tune?)),
            _ => Some((name, matches?)),
        })
    }

    fn group(self, verb: &'static str, about: &'static str) -> clap::Command {
        let members = self.members(verb).map(|(name, command)| command.named(name));
        needing_a_verb(clap::Command::new(verb)).subcommands(members).about(about)
    }

    fn bench_command(self) -> clap::Command {
        let names = Vec::from_iter(self.entries().map(|entry| entry.page.name));
        let game = Arg::new("game").value_name("GAME").value_parser(names).help("The game [default: all]");
        self.entries()
            .fold(clap::Command::new("bench").arg(game), |command, entry| (entry.bench.add_flags)(command))
            .about("Time every rung of every ladder on one thread, and check that they agree")
    }

    /// Runs the command that was parsed. `None` if it is not one of those of [`Self::program`].
    pub fn run(self, arguments: &ArgMatches, options: &Options) -> Option<anyhow::Result<Status>> {
        Some(match arguments.subcommand()? {
            (verb @ ("match" | "league" | "tune"), arguments) => {
                let (game, arguments) = arguments.subcommand()?;
                (self.members(verb).find(|(name, _)| *name == game)?.1.run)(arguments, options)
            }
            ("serve", arguments) => self.serve(arguments, options),
            ("bench", arguments) => self.bench(arguments, options),
            (game, arguments) => (self.find(game)?.verbs.run)(arguments, options),
        })
    }

    fn serve(self, arguments: &ArgMatches, options: &Options) -> anyhow::Result<Status> {
        serve::Args::from_arg_matches(arguments)?.run(self.pages(), "", options)
    }

    fn bench(self, arguments: &ArgMatches, options: &Options) -> anyhow::Result<Status> {
        let chosen = arguments.get_one::<String>("game");
        let mut status = Status::Done;
        for entry in self.entries().filter(|entry| chosen.is_none_or(|name| name == entry.page.name)) {
            let ladders = (entry.bench.ladders)(arguments, options)?;
            status = status.max(bench::report(entry.page.name, &ladders, options)?);
        }
        Ok(status)
    }
}
