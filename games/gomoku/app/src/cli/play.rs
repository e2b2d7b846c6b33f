//! `gomoku play`.

use super::analyse::line_texts;
use super::position::{PartArgs, Source};
use super::{BoardArgs, names};
use anyhow::Context;
use bitply_arena::{Output, PlayerSpec, Replace};
use bitply_cli::options::Options;
use bitply_cli::terminal::{self, Screen, Thinker, arrow, ink};
use bitply_cli::{Status, files};
use bitply_core::Rng;
use bitply_gomoku::{Colour, DEFAULT_PLAYER, Gomoku, Player, Point, Position, Record, RecordFormat, Rule};
use bitply_search::{Analysis, Observer};
use ratatui::crossterm::event::KeyCode;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use std::path::PathBuf;

const PERSON: &str = "person";
const ENGINE: &str = "alphabeta:ms=1000";
const LINES: usize = 3;
const MOVES_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Moves or a record to start from
    #[arg(value_name = "POSITION", default_value = "", hide_default_value = true)]
    position: String,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    part: PartArgs,
    /// Who has Black: person, or a player [default: person, unless White is]
    #[arg(long, value_name = "PLAYER")]
    black: Option<String>,
    /// Who has White
    #[arg(long, value_name = "PLAYER", default_value = ENGINE)]
    white: String,
    /// At the end, write every game as SGF if FILE ends in .sgf, or else the last game as .psq
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace FILE if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

/// A search's move so far, and the panel's lines about it.
struct Thought {
    best: Point,
    panel: Vec<String>,
    is_final: bool,
}

impl Thought {
    fn of(analysis: &Analysis<Point>, mover: Colour, is_final: bool) -> Self {
        let mut panel = vec![format!("Lines of {mover}, depth {}", analysis.depth)];
        panel.extend(line_texts(analysis, LINES, MOVES_SHOWN));
        Self { best: analysis.best, panel, is_final }
    }
}

struct Game {
    record: Record,
    /// After the record's last move.
    now: Position,
    names: [String; 2],
    /// The games before this one that had a move.
    earlier: Vec<Record>,
    cursor: Point,
    /// A person's side is advised by the default player.
    thinker: Thinker<Position, Option<Thought>>,
    is_thinking: bool,
    is_paused: bool,
    analysis: Vec<String>,
    remark: String,
}

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        let start = Source::open(&self.position, &self.board, &self.part, Rule::default())?.only()?;
        let size = start.position.size();
        let rule = start.position.rule();
        let format = self.out.as_deref().map_or(RecordFormat::Sgf, RecordFormat::of_path);
        // A game that cannot be written must be refused before it is played.
        start.record.write(format)?;
        let replace = Replace::Nothing.unless_forced(self.force);
        let output = self.out.as_ref().map(|out| files::claim(out, replace, [&self.position])).transpose()?;
        let black = self.black.as_deref().unwrap_or(if self.white == PERSON { ENGINE } else { PERSON });
        let (names, mut players) = ([black, &self.white].map(str::to_owned), Vec::new());
        for name in &names {
            let spec: PlayerSpec = if name == PERSON { DEFAULT_PLAYER } else { name }.parse()?;
            self.out.iter().try_for_each(|out| files::keep(out, spec.files()))?;
            players.push(Player::new(&Gomoku::on(size, rule, options.simd), &spec)?);
        }
        let mut rng = Rng::new(options.seed);
        let thinker = Thinker::new(move |position: Position, watcher, answer| {
            let (mover, should_stop) = (position.to_move(), || watcher.should_stop());
            let show = &mut |analysis: &Analysis<Point>| answer(Some(Thought::of(analysis, mover, false)));
            let observer = Observer::until(&should_stop).showing(show);
            let analysis = players[mover as usize].analyze(&position, LINES, &mut rng, observer);
            answer(analysis.map(|analysis| Thought::of(&analysis, mover, true)));
        });
        let mut game = Game {
            record: start.record,
            now: start.position,
            names,
            earlier: Vec::new(),
            cursor: size.centre(),
            thinker,
            is_thinking: false,
            is_paused: false,
            analysis: Vec::new(),
            remark: String::new(),
        };
        let outcome = terminal::run(&mut game, options);
        game.put_away();
        output.iter().try_for_each(|output| save(&game.earlier, format, output))?;
        outcome
    }
}

/// An SGF file holds all the games, and a `.psq` file one.
fn save(games: &[Record], format: RecordFormat, output: &Output) -> anyhow::Result<()> {
    let mut texts: Vec<String> = games.iter().map(|game| game.write(format)).collect::<Result<_, _>>()?;
    if format == RecordFormat::Sgf && !texts.is_empty() {
        texts = vec![texts.concat()];
    }
    files::write_games(output, &texts, "psq")
}

impl Game {
    fn now(&self) -> &Position {
        &self.now
    }

    fn move_count(&self) -> usize {
        self.record.moves.len()
    }

    /// Adds the game to the earlier ones, if it had a move, and empties the board.
    fn put_away(&mut self) {
        let mut empty = Record::new(self.record.size);
        empty.rule = self.record.rule;
        let mut record = std::mem::replace(&mut self.record, empty);
        record.names.get_or_insert_with(|| self.names.clone());
        self.earlier.extend((!record.moves.is_empty()).then_some(record));
        self.keep(0);
    }

    fn is_persons_turn(&self) -> bool {
        self.names[self.now().to_move() as usize] == PERSON
    }

    /// Goes back to after so many moves, and drops all thoughts of the position that is left.
    fn keep(&mut self, moves: usize) {
        self.record.truncate(moves);
        self.now = self.record.last_position().expect("the moves were legal when they were played");
        self.thinker.cancel();
        self.is_thinking = false;
    }

    fn play(&mut self, point: Point) {
        match self.now().play(point) {
            Ok(position) => {
                // The names and result of an opened record are not those of the game that goes on from it.
                self.record.moves.push((point, 0));
                self.record.names = None;
                self.record.result = position.outcome().map(|outcome| outcome.winner());
                self.keep(self.move_count());
            }
            Err(cause) => self.remark = cause.to_string(),
        }
    }

    fn undo(&mut self) {
        let has_person = self.names.iter().any(|name| name == PERSON);
        self.keep(self.move_count().saturating_sub(1));
        if has_person && !self.is_persons_turn() {
            self.keep(self.move_count().saturating_sub(1));
        }
        self.is_paused = !has_person;
        self.analysis.clear();
    }

    fn think(&mut self) {
        self.is_thinking = true;
        self.thinker.ask(*self.now());
    }

    fn glyph(&self, point: Point) -> Span<'_> {
        let glyph = match self.now().at(point) {
            Some(Colour::Black) => Span::styled("x", ink(33, None).bold()),
            Some(Colour::White) => Span::styled("o", ink(208, None).bold()),
            None if self.now().foul(point).is_some() => Span::styled("#", ink(160, None)),
            None => "·".dim(),
        };
        if self.record.moves.last().is_some_and(|last| last.0 == point) {
            glyph.patch_style(Style::new().reversed())
        } else {
            glyph
        }
    }
}

impl Screen for Game {
    const KEYS: &[(&str, &str)] = &[
        ("arrows", "choose a point"),
        ("enter", "play it"),
        ("?", "hint"),
        ("u", "undo"),
        ("space", "pause the players"),
        ("n", "new game"),
    ];

    fn board(&self) -> Text<'_> {
        let size = self.now().size();
        let letters = (b'a'..).take(size.width()).map(|letter| format!(" {}", char::from(letter)));
        let mut lines = Vec::new();
        for y in (0..size.height()).rev() {
            let mut line = Line::from(format!("{:2}", y + 1).dim());
            for x in 0..=size.width() {
                let bracket =
                    x.checked_sub(self.cursor.x()).filter(|_| y == self.cursor.y()).and_then(|gap| "[]".get(gap..=gap));
                line.push_span(bracket.unwrap_or(" "));
                line.extend(size.point(x, y).map(|point| self.glyph(point)));
            }
            lines.push(line);
        }
        lines.push(Line::raw(format!("  {}", String::from_iter(letters))).dim());
        lines.into()
    }

    fn panel(&self) -> Vec<Line<'_>> {
        let (now, [black, white]) = (self.now(), &self.names);
        let state = match now.outcome() {
            Some(outcome) => format!("The game is over: {outcome}."),
            None if self.is_thinking => format!("Thinking for {}.", now.to_move()),
            None if self.is_persons_turn() => format!("Your move, {}: {}", now.to_move(), self.cursor),
            None => "Paused.".to_owned(),
        };
        let mut lines = vec![format!("{}, move {}", now.rule(), self.move_count() + 1).bold().into()];
        lines.extend(
            [format!("x black: {black}"), format!("o white: {white}"), state, self.remark.clone()].map(Line::from),
        );
        lines.extend(self.analysis.iter().map(|text| Line::raw(text.as_str())));
        lines
    }

    fn press(&mut self, key: KeyCode) {
        self.remark.clear();
        let is_open = self.is_persons_turn() && self.now().outcome().is_none();
        match key {
            KeyCode::Enter if is_open => {
                match self.now().foul(self.cursor).filter(|_| self.now().to_move() == Colour::Black) {
                    Some(foul) => self.remark = format!("{} is forbidden: {foul}", self.cursor),
                    None => self.play(self.cursor),
                }
            }
            KeyCode::Char('?') if is_open => self.think(),
            KeyCode::Char('u') => self.undo(),
            KeyCode::Char(' ') => {
                self.keep(self.move_count());
                self.is_paused ^= true;
            }
            KeyCode::Char('n') => {
                self.put_away();
                self.analysis.clear();
            }
            _ => {
                let (dx, dy) = arrow(key).unwrap_or_default();
                let (x, y) = (self.cursor.x().wrapping_add_signed(dx), self.cursor.y().wrapping_add_signed(-dy));
                self.cursor = self.now().size().point(x, y).unwrap_or(self.cursor);
            }
        }
    }

    fn advance(&mut self) -> anyhow::Result<bool> {
        if !self.is_thinking {
            let is_due = !self.is_paused && !self.is_persons_turn() && self.now().outcome().is_none();
            return Ok(is_due.then(|| self.think()).is_some());
        }
        let Some(thought) = self.thinker.answer() else { return Ok(false) };
        let Thought { best, panel, is_final } = thought.context("the player has no move")?;
        self.analysis = panel;
        self.is_thinking = !is_final;
        match is_final {
            true if self.is_persons_turn() => self.cursor = best,
            true => self.play(best),
            false => {}
        }
        Ok(true)
    }

    fn parting_words(&self) -> String {
        let outcome = self.now().outcome().map_or(String::new(), |outcome| format!("\n{outcome}"));
        let moves = Vec::from_iter(self.record.moves.iter().map(|mv| mv.0));
        format!("moves: {}{outcome}", names(&moves).concat())
    }
}
