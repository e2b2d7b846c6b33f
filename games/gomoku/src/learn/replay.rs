//! The replay buffer: whole games with their training targets, and the file that keeps them between runs.

use crate::protocol::rule_numbered;
use crate::protocol::settings::RULE_NUMBERS;
use crate::selfplay::game::{Game, Ply, Target};
use crate::{Point, Rule, Size};
use bitply_core::{BitGrid, Rng};
use bitply_learn::tensors::{Dtype, Reader, damaged, write_header, write_words};
use serde_json::json;
use std::collections::VecDeque;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

const FORMAT: &str = "bitply-gomoku-replay 1";
/// The oldest games are dropped past this, which takes about 400 MB.
const MOST_PLIES: u64 = 40_000_000;
/// In a file: no point, or no target.
const NONE: u16 = u16::MAX;

/// The games that a [`Learner`](crate::Learner) has played, which it goes on learning from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    pub(crate) games: VecDeque<Game>,
    /// For each game, the samples of all games up to and including it, dropped ones too.
    ends: VecDeque<u64>,
    plies: u64,
    games_seen: u64,
    samples_seen: u64,
    pub(crate) boards: Vec<(Rule, Size)>,
    /// The first run started from weights that these games did not teach.
    pub(crate) is_fine_tuning: bool,
}

impl Replay {
    /// The games played, with those that have since been dropped.
    pub fn games(&self) -> u64 {
        self.games_seen
    }

    /// Their positions that have a training target.
    pub fn positions(&self) -> u64 {
        self.samples_seen
    }

    /// The rules and boards of the latest run, for one that goes on as it did.
    pub fn latest_boards(&self) -> &[(Rule, Size)] {
        &self.boards
    }

    /// Those positions that are still kept.
    pub(crate) fn kept(&self) -> u64 {
        self.games.front().map_or(0, |first| self.samples_seen - self.ends[0] + first.samples().count() as u64)
    }

    pub(crate) fn add(&mut self, game: Game) {
        self.games_seen += 1;
        self.samples_seen += game.samples().count() as u64;
        self.plies += game.plies.len() as u64;
        self.ends.push_back(self.samples_seen);
        self.games.push_back(game);
        while self.plies > MOST_PLIES {
            self.ends.pop_front();
            self.plies -= self.games.pop_front().map_or(0, |game| game.plies.len() as u64);
        }
    }

    /// The last so many games.
    pub(crate) fn newest(&self, count: usize) -> impl DoubleEndedIterator<Item = &Game> {
        self.games.range(self.games.len().saturating_sub(count)..)
    }

    /// A game and a ply of it, uniformly from the `newest` samples. There must be some.
    pub(crate) fn draw(&self, newest: u64, rng: &mut Rng) -> (&Game, usize) {
        let sample = self.samples_seen - 1 - u64::from(rng.below(newest.min(self.kept()) as u32));
        let index = self.ends.partition_point(|&end| end <= sample);
        let game = &self.games[index];
        (game, game.samples().nth_back((self.ends[index] - 1 - sample) as usize).expect("it was counted"))
    }

    /// Writes a safetensors file, which `docs/gomoku-nnue.md` describes.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (games, positions) = (self.games_seen.to_string(), self.samples_seen.to_string());
        let tensors = [("games", self.games.len(), 4), ("plies", self.plies as usize, 4)];
        let tensors = tensors.map(|(name, rows, columns)| (name.to_owned(), Dtype::U16, vec![rows, columns]));
        let boards = Vec::from_iter(self.boards.iter().map(|(rule, size)| format!("{rule} {size}"))).join(",");
        let start = if self.is_fine_tuning { "given" } else { "random" };
        let labels =
            json!({ "format": FORMAT, "games": games, "positions": positions, "boards": boards, "start": start });
        write_header(out, labels, &tensors)?;
        let heads = self.games.iter().map(|game| {
            let rule = RULE_NUMBERS.iter().find(|number| number.1 == game.rule).map_or(0, |number| number.0);
            [rule as usize, game.size.width(), game.size.height(), game.plies.len()].map(|number| number as u16)
        });
        let plies = self.games.iter().flat_map(|game| &game.plies).map(|ply| {
            let best = ply.target.and_then(|target| target.best).map_or(NONE, |best| best.number() as u16);
            let value = ply.target.map_or(NONE, |target| target.value);
            [ply.point.number() as u16, best, value, 0]
        });
        let pair = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
        write_words(out, heads.chain(plies).flat_map(|[a, b, c, d]| [pair(a, b), pair(c, d)]))
    }

    /// Reads such a file.
    pub fn read(path: &Path) -> io::Result<Self> {
        Self::from_reader(Reader::open(path)?)
    }

    /// The same from memory.
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        Self::from_reader(Reader::from_bytes(bytes)?)
    }

    fn from_reader<R: Read + Seek>(mut file: Reader<R>) -> io::Result<Self> {
        if file.metadata("format") != Some(FORMAT) {
            return Err(damaged(format!("these are not the learner's games: their format is not {FORMAT}")));
        }
        let count =
            |key: &str| file.metadata(key).and_then(|count| count.parse::<u64>().ok()).filter(|&count| count < 1 << 60);
        let (games, positions) =
            count("games").zip(count("positions")).ok_or_else(|| damaged("its counts are missing"))?;
        let boards = file.metadata("boards").unwrap_or_default().split_terminator(',').map(|board| {
            let (rule, size) = board.split_once(' ')?;
            rule.parse().ok().zip(size.parse().ok())
        });
        let boards = boards.collect::<Option<_>>().ok_or_else(|| damaged("its list of boards is damaged"))?;
        let mut replay = Self { boards, is_fine_tuning: file.metadata("start") != Some("random"), ..Self::default() };
        let [game_rows, ply_rows] = ["games", "plies"].map(|name| file.rows(name).unwrap_or(0));
        file.seek("games", Dtype::U16, &[game_rows, 4])?;
        let heads: Vec<_> = (0..game_rows).map(|_| read_row(&mut file)).collect::<Result<_, _>>()?;
        if heads.iter().map(|head| usize::from(head[3])).sum::<usize>() != ply_rows {
            return Err(damaged("its games' lengths do not add up to its plies"));
        }
        file.seek("plies", Dtype::U16, &[ply_rows, 4])?;
        for (number, head) in (1..).zip(heads) {
            let rows: Vec<_> = (0..head[3]).map(|_| read_row(&mut file)).collect::<Result<_, _>>()?;
            replay.add(game_of(head, &rows).ok_or_else(|| damaged(format!("its game {number} is damaged")))?);
        }
        let dropped = positions.saturating_sub(replay.samples_seen);
        replay.ends.iter_mut().for_each(|end| *end += dropped);
        replay.samples_seen += dropped;
        replay.games_seen = replay.games_seen.max(games);
        Ok(replay)
    }
}

fn read_row<R: Read + Seek>(file: &mut Reader<R>) -> io::Result<[u16; 4]> {
    let bytes = file.read::<8>()?;
    Ok(std::array::from_fn(|column| u16::from_le_bytes([bytes[2 * column], bytes[2 * column + 1]])))
}

/// `None` unless each move, and each best move, is an empty point of the board.
fn game_of([rule, width, height, _]: [u16; 4], rows: &[[u16; 4]]) -> Option<Game> {
    let (size, mut taken) = (Size::new(width.into(), height.into()).ok()?, crate::geometry::Points::EMPTY);
    let plies = rows.iter().map(|&[point, best, value, _]| {
        let free = |number: u16| {
            Some(Point::numbered(number.into())).filter(|&point| size.contains(point) && !taken.contains(point.cell()))
        };
        let (point, best) = (free(point)?, if best == NONE { None } else { Some(free(best)?) });
        taken.insert(point.cell());
        Some(Ply { point, target: (value != NONE).then_some(Target { best, value }) })
    });
    Some(Game { rule: rule_numbered(rule.into())?, size, plies: plies.collect::<Option<_>>()? })
}
