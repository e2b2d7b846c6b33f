//! Games from the command line: moves, a file, or stones that are set up.

use super::BoardArgs;
use anyhow::{Context, ensure};
use bitply_cli::output::{complain, is_closed};
use bitply_cli::{Status, input};
use bitply_core::text::ParseError;
use bitply_gomoku::{Collection, Colour, NodeKind, Point, Position, ReadOptions, Record, Rule, Setup};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};
use std::path::Path;

#[derive(clap::Args)]
pub struct PositionArgs {
    /// Moves, such as h8h9i8 or "1. h8 h9 2. i8"; a file of them; an SGF, .rif, .psq or .rec file; or - for stdin
    #[arg(value_name = "POSITION", required_unless_present_any = ["black", "white"])]
    text: Option<String>,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    part: PartArgs,
    /// In place of POSITION: Black's stones, in any number and order
    #[arg(long, value_name = "POINTS", conflicts_with_all = ["text", "moves", "game"])]
    black: Option<String>,
    /// In place of POSITION: White's stones
    #[arg(long, value_name = "POINTS", conflicts_with_all = ["text", "moves", "game"])]
    white: Option<String>,
    /// Whose turn it is [default: white if Black has one stone more, else black]
    #[arg(long, value_name = "COLOUR", ignore_case = true, value_parser = PossibleValuesParser::new(["black", "white"]).map(colour))]
    to_move: Option<Colour>,
}

#[derive(clap::Args)]
pub struct RecordArgs {
    /// An SGF, .rif, .psq or .rec file; moves, such as h8h9i8; a file of them; or - for stdin
    #[arg(value_name = "RECORD")]
    text: String,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    part: PartArgs,
}

#[derive(clap::Args)]
pub struct PartArgs {
    /// Take only the first N moves
    #[arg(long, value_name = "N")]
    moves: Option<usize>,
    /// Of a file with several games, take only the Nth, from 1
    #[arg(long, value_name = "N")]
    game: Option<usize>,
}

fn colour(name: String) -> Colour {
    if name.eq_ignore_ascii_case("black") { Colour::Black } else { Colour::White }
}

/// A game to work on.
pub struct Game {
    pub record: Record,
    /// After its last move.
    pub position: Position,
    /// In its file, from 1.
    pub number: usize,
    /// Whether it is more than a position, and so needs a line about itself.
    has_heading: bool,
}

impl Game {
    fn result(&self) -> Option<&'static str> {
        self.record.result.map(|winner| winner.map_or("draw", Colour::name))
    }

    /// An answer's JSON, with the keys that tell which game it is about.
    pub fn object(&self, mut answer: Value) -> Value {
        answer["game"] = json!(self.number);
        answer["rule"] = json!(self.position.rule().name());
        answer["result"] = json!(self.result());
        answer
    }

    /// The board, below what the record says of the game.
    pub fn diagram(&self) -> String {
        if !self.has_heading {
            return self.position.to_string();
        }
        let names = self.record.names.as_ref().map(|[black, white]| format!(": {black} against {white}"));
        let names = names.unwrap_or_default().replace(char::is_control, " ");
        let result = match self.record.result {
            Some(Some(winner)) => format!(", won by {winner}"),
            Some(None) => ", drawn".to_owned(),
            None => String::new(),
        };
        format!("Game {}, {}{result}{names}\n\n{}", self.number, self.position.rule(), self.position)
    }
}

/// The games of POSITION, which are checked one by one.
pub struct Source {
    name: String,
    games: Collection,
    options: ReadOptions,
    chosen: Option<usize>,
}

/// Whether text that is neither a file nor moves was more likely meant as a file.
fn is_like_a_path(text: &str) -> bool {
    let has_extension =
        text.rsplit_once('.').is_some_and(|(_, end)| !end.is_empty() && end.chars().all(char::is_alphabetic));
    let is_numbered = text.trim_start().starts_with(|letter: char| letter.is_ascii_digit());
    let is_record = text.trim_start().starts_with(['(', '<']);
    !is_record && (has_extension || (!is_numbered && text.contains(['.', '/', '\\'])))
}

impl Source {
    pub fn open(text: &str, board: &BoardArgs, part: &PartArgs, default_rule: Rule) -> anyhow::Result<Self> {
        let mut options = ReadOptions::default();
        options.rule = board.rule;
        options.default_rule = default_rule;
        options.size = board.size;
        options.moves = part.moves;
        let path = Path::new(text);
        let typed = Collection::parse(text);
        let is_readable = typed.as_ref().is_ok_and(|games| games.game(1, &options).is_ok());
        let is_file = input::is_stdin(path) || path.is_file() || (!is_readable && is_like_a_path(text));
        let name = if is_file { input::name(path) } else { "the position".to_owned() };
        let games = match is_file {
            true => Collection::read(&input::read_bytes(path, Collection::MOST_BYTES as u64)?, text),
            false => typed,
        };
        Ok(Self { games: games.context(name.clone())?, name, options, chosen: part.game })
    }

    fn count(&self) -> usize {
        if self.chosen.is_some() { 1 } else { self.games.count() }
    }

    fn checked(&self, number: usize, record: Result<Record, ParseError>) -> anyhow::Result<Game> {
        let is_alone = self.games.count() == 1;
        let name = if is_alone { self.name.clone() } else { format!("{}, game {number}", self.name) };
        let record = record.context(name.clone())?;
        let count = record.moves.len();
        ensure!(self.options.moves.is_none_or(|wanted| wanted <= count), "{name} has only {count} moves");
        let has_heading = !is_alone || !self.games.is_move_list();
        Ok(Game { position: record.last_position()?, record, number, has_heading })
    }

    fn games(self, to_move: Option<Colour>) -> anyhow::Result<Games> {
        if self.count() > 1 {
            return Ok(Games::Many(Box::new(self), to_move));
        }
        Ok(Games::One(Box::new(with_turn(self.only()?, to_move)?)))
    }

    pub fn only(&self) -> anyhow::Result<Game> {
        ensure!(self.count() == 1, "{} has {} games; choose one with --game", self.name, self.count());
        let number = self.chosen.unwrap_or(1);
        self.checked(number, self.games.game(number, &self.options))
    }
}

/// What a command was given: one game, or the many of a file.
pub enum Games {
    One(Box<Game>),
    Many(Box<Source>, Option<Colour>),
}

impl Games {
    /// Works on each in turn, and gives the highest status. A bad game among many is reported, and the others go on.
    pub fn for_each(self, mut work: impl FnMut(&Game) -> anyhow::Result<Status>) -> anyhow::Result<Status> {
        let (source, to_move) = match self {
            Self::One(game) => return work(&game),
            Self::Many(source, to_move) => (source, to_move),
        };
        let mut status = Status::Done;
        for (number, record) in (1..).zip(source.games.games(&source.options)) {
            let game = source.checked(number, record).and_then(|game| with_turn(game, to_move));
            let place = || format!("{}, game {number}", source.name);
            status = status.max(game.and_then(|game| work(&game).with_context(place)).unwrap_or_else(|error| {
                complain(format!("error: {error:#}"));
                Status::BadInput
            }));
            if status == Status::Interrupted || is_closed() {
                break;
            }
        }
        Ok(status)
    }
}

fn with_turn(mut game: Game, to_move: Option<Colour>) -> anyhow::Result<Game> {
    if to_move.is_some_and(|colour| colour != game.position.to_move()) && game.position.outcome().is_none() {
        let mut setup = Setup::default();
        setup.after = game.record.moves.len();
        // One setup at most stands between two moves.
        let mut setup = game.record.setups.pop_if(|last| last.after == setup.after).unwrap_or(setup);
        setup.to_move = to_move;
        let nodes =
            game.record.annotations.iter_mut().filter(|it| it.after == setup.after && it.kind != NodeKind::Pass);
        if let Some(last_read) = nodes.filter_map(|it| it.setup.as_mut()).next_back() {
            last_read.to_move = to_move;
        }
        game.record.setups.push(setup);
        game.position = game.record.last_position()?;
    }
    Ok(game)
}

impl RecordArgs {
    pub fn read(&self, default_rule: Rule) -> anyhow::Result<Games> {
        Source::open(&self.text, &self.board, &self.part, default_rule)?.games(None)
    }
}

impl PositionArgs {
    pub fn read(&self, default_rule: Rule) -> anyhow::Result<Games> {
        match &self.text {
            None => Ok(Games::One(Box::new(self.set_up(default_rule)?))),
            Some(text) => Source::open(text, &self.board, &self.part, default_rule)?.games(self.to_move),
        }
    }

    fn set_up(&self, default_rule: Rule) -> anyhow::Result<Game> {
        let (size, rule) = self.board.size_and_rule(default_rule);
        let black = Point::list(self.black.as_deref().unwrap_or("")).context("--black")?;
        let white = Point::list(self.white.as_deref().unwrap_or("")).context("--white")?;
        let stones =
            black.iter().map(|&point| (point, Colour::Black)).chain(white.iter().map(|&point| (point, Colour::White)));
        // A setup would let a point's second stone replace its first.
        let checked = Position::set_up(size, rule, stones, Colour::Black)?;
        let mut setup = Setup::default();
        setup.stones = checked.stones().map(|(point, colour)| (point, Some(colour))).collect();
        setup.to_move = self.to_move;
        let mut record = Record::new(size);
        record.rule = Some(rule);
        record.setups.push(setup);
        let position = record.last_position()?;
        record.result = position.outcome().map(|outcome| outcome.winner());
        Ok(Game { record, position, number: 1, has_heading: false })
    }
}
