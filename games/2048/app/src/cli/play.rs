//! `2048 play`.

use super::analyse::values;
use super::{BOARD_HELP, read_board};
use bitply_2048::tables::Tables;
use bitply_2048::{Board, Game2048, Move, Player, Record};
use bitply_arena::{PlayerSpec, Replace};
use bitply_cli::options::Options;
use bitply_cli::output::{grouped, table};
use bitply_cli::terminal::{self, Pace, Screen, Thinker, arrow, ink};
use bitply_cli::{Status, files};
use bitply_core::Rng;
use bitply_search::Observer;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use std::path::PathBuf;

/// The backgrounds of the tiles from 2 up.
const SHADES: [u8; 12] = [255, 230, 223, 216, 209, 203, 229, 228, 227, 220, 214, 117];

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = BOARD_HELP)]
    board: Option<String>,
    /// Let this player play. Without it you play, with the hints of `2048 best`
    #[arg(long, short)]
    player: Option<String>,
    /// On the way out, write the last game's record here, and earlier games' as NAME.1.txt and so on
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let it replace that file
    #[arg(long, requires = "out")]
    force: bool,
}

#[derive(Clone)]
struct Moment {
    board: Board,
    score: u64,
    tiles: Rng,
}

#[derive(Clone, Copy, PartialEq)]
enum Asked {
    Nothing,
    Hint,
    Move,
}

/// The player's move, and a row for each move's value.
type Hint = (Move, [Vec<String>; 4]);

struct Game {
    now: Moment,
    past: Vec<Moment>,
    record: Record,
    /// The games before this one.
    earlier: Vec<Record>,
    name: String,
    thinker: Thinker<Board, Option<Hint>>,
    asked: Asked,
    hint: Option<Hint>,
    pace: Pace,
}

pub fn run(args: &Args, options: &Options) -> anyhow::Result<Status> {
    let name = args.player.clone().unwrap_or(Player::DEFAULT.to_owned());
    let spec: PlayerSpec = name.parse()?;
    let (mut player, tables) = (Player::new(&Game2048::new(options.simd), &spec)?, Tables::of_player(&spec)?);
    let replace = Replace::Nothing.unless_forced(args.force);
    let output = args.out.as_ref().map(|out| files::claim(out, replace, spec.files())).transpose()?;
    // The streams of game 0 of `2048 run`.
    let mut tiles = Rng::stream(options.seed, 0);
    let mut thoughts = tiles.split();
    let board = args.board.as_deref().map_or_else(|| Ok(Board::new_game(&mut tiles)), read_board)?;
    let thinker = Thinker::new(move |board: Board, watcher, answer| {
        let analysis = player.analyze(&board.into(), 1, &mut thoughts, Observer::until(&|| watcher.should_stop()));
        let probe = tables.as_ref().and_then(|tables| tables.probe(board));
        answer(analysis.and_then(|analysis| Some((analysis.best.slide()?, values(board, &analysis, probe)))));
    });
    let (now, pace) = (Moment { board, score: 0, tiles }, Pace::new(args.player.is_none()));
    let (record, earlier) = (Record::new(board), Vec::new());
    let mut game =
        Game { now, past: Vec::new(), record, earlier, name, thinker, asked: Asked::Nothing, hint: None, pace };
    let outcome = terminal::run(&mut game, options);
    let records = game.earlier.iter().chain([&game.record]).filter(|record| record.moves().len() > 0);
    let texts = Vec::from_iter(records.map(Record::to_string));
    output.iter().try_for_each(|output| files::write_games(output, &texts, "txt"))?;
    outcome
}

impl Game {
    fn show(&mut self, moment: Moment) -> Moment {
        self.thinker.cancel();
        (self.asked, self.hint) = (Asked::Nothing, None);
        std::mem::replace(&mut self.now, moment)
    }

    fn play(&mut self, mv: Move) {
        let mut tiles = self.now.tiles.clone();
        if let Some(points) = self.record.play(mv, &mut tiles) {
            let before =
                self.show(Moment { board: self.record.board(), score: self.now.score + u64::from(points), tiles });
            self.past.push(before);
        }
    }

    fn ask(&mut self, asked: Asked) {
        self.asked = asked;
        self.thinker.ask(self.now.board);
    }

    fn tally(&self) -> String {
        format!("score {}, moves {}", grouped(self.now.score as f64, 0), grouped(self.past.len() as f64, 0))
    }
}

impl Screen for Game {
    const KEYS: &[(&str, &str)] = &[
        ("arrows", "slide"),
        ("?", "hint"),
        ("u", "undo"),
        ("space", "let the player play, or pause"),
        ("+ -", "speed"),
        ("n", "new game"),
    ];

    fn board(&self) -> Text<'_> {
        let cell = |tile: u32, has_number: bool| match tile.checked_ilog2() {
            None => Span::raw(format!("{:^8}", if has_number { "·" } else { "" })),
            Some(exponent) => {
                let (number, shade) =
                    (if has_number { tile.to_string() } else { String::new() }, exponent as usize - 1);
                Span::styled(format!("{number:^8}"), ink(16, Some(SHADES[shade.min(SHADES.len() - 1)])).bold())
            }
        };
        let rule = |ends: [&str; 3]| Line::raw(format!("{}{}{}", ends[0], ["────────"; 4].join(ends[1]), ends[2]));
        let mut lines = vec![rule(["┌", "┬", "┐"])];
        for (y, row) in self.now.board.tiles().into_iter().enumerate() {
            for has_numbers in [false, true, false] {
                let cells = row.into_iter().flat_map(|tile| [cell(tile, has_numbers), "│".into()]);
                lines.push(Line::from_iter([Span::raw("│")].into_iter().chain(cells)));
            }
            lines.push(rule(if y < 3 { ["├", "┼", "┤"] } else { ["└", "┴", "┘"] }));
        }
        lines.into()
    }

    fn panel(&self) -> Vec<Line<'_>> {
        let state = match self.asked {
            _ if self.now.board.is_over() => "The game is over.".to_owned(),
            Asked::Hint => format!("{} is thinking", self.name),
            _ if self.pace.is_paused => "Your move.".to_owned(),
            _ => format!("{} plays, {}", self.name, self.pace),
        };
        let hint = self.hint.as_ref().map(|(best, rows)| format!("\nhint: {best}\n{}", table(rows)));
        let hint = Vec::from_iter(hint.iter().flat_map(|text| text.lines()).map(|line| Line::raw(line.to_owned())));
        [vec![self.tally().bold().into(), state.into()], hint].concat()
    }

    fn press(&mut self, key: KeyCode) {
        self.pace.press(key);
        let mv = Move::ALL.into_iter().find(|mv| Some(mv.direction().offset()) == arrow(key));
        self.pace.is_paused |= mv.is_some() || matches!(key, KeyCode::Char('u' | '?'));
        if self.pace.is_paused && self.asked == Asked::Move {
            self.show(self.now.clone());
        }
        match key {
            KeyCode::Char('?') => self.ask(Asked::Hint),
            KeyCode::Char('u') => {
                self.record.undo();
                self.past.pop().into_iter().for_each(|moment| _ = self.show(moment));
            }
            KeyCode::Char('n') => {
                let mut tiles = self.now.tiles.split();
                self.show(Moment { board: Board::new_game(&mut tiles), score: 0, tiles });
                self.past.clear();
                self.earlier.push(std::mem::replace(&mut self.record, Record::new(self.now.board)));
            }
            _ => mv.into_iter().for_each(|mv| self.play(mv)),
        }
    }

    fn advance(&mut self) -> anyhow::Result<bool> {
        if self.asked == Asked::Nothing && !self.now.board.is_over() && self.pace.take_turn() {
            self.ask(Asked::Move);
        }
        let Some(hint) = (self.asked != Asked::Nothing).then(|| self.thinker.answer()).flatten() else {
            return Ok(false);
        };
        match (std::mem::replace(&mut self.asked, Asked::Nothing), hint) {
            (Asked::Move, Some((best, _))) => self.play(best),
            (_, hint) => self.hint = hint,
        }
        Ok(true)
    }

    fn parting_words(&self) -> String {
        format!("{}\n{}", self.now.board, self.tally())
    }
}
