//! A file of positions with their search results. It is an `.npy` file, which `docs/gomoku-network.md` describes.
//!
//! The count in the header is raised only after a game's rows are written, so NumPy sees whole games at any moment.

use super::SelfPlay;
use super::game::Game;
use crate::{Colour, Gomoku, Point, Rule, Size};
use bitply_arena::Playable;
use bitply_arena::{Error, Output, UNCHECKED, player_hash};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

const VERSION: u8 = 1;
const HEADER_BYTES: usize = 512;
const RULE_BYTES: usize = 15;
/// The most moves in a row's policy target.
const POLICY_MOVES: usize = 16;
/// What a row starts with: the version, the rule, the game and the rows of it that follow.
const LABEL_BYTES: usize = 1 + RULE_BYTES + 8 + 2;
const SHAPE: &str = "'shape': (";
/// In the comment of a file that was begun without one.
const UNCHECKED_MARK: &str = " unchecked";

/// The header is a Python literal, whose keys NumPy fixes. So who plays is said in a comment after it.
fn header(size: Size, rows: u64, comment: &str) -> Vec<u8> {
    let (width, height) = (size.width(), size.height());
    let text = format!(
        "{{'descr': [('version', '|u1'), ('rule', '|S{RULE_BYTES}'), ('game', '<u8'), ('rows_left', '<u2'), \
         ('to_move', '|u1'), ('move', '<i2'), ('value', '<f4'), ('result', '<f4'), \
         ('points', '<i2', ({POLICY_MOVES},)), ('shares', '<f4', ({POLICY_MOVES},)), \
         ('stones', '|i1', ({height}, {width}))], 'fortran_order': False, {SHAPE}{rows},), }}{comment}"
    );
    let length = HEADER_BYTES - 10;
    [b"\x93NUMPY\x01\x00", &(length as u16).to_le_bytes()[..], format!("{text:0$}\n", length - 1).as_bytes()].concat()
}

fn row_bytes(size: Size) -> u64 {
    (LABEL_BYTES + 1 + 2 + 4 + 4 + POLICY_MOVES * (2 + 4) + size.area()) as u64
}

fn label(rule: Rule, game: u64, rows_left: u16) -> Vec<u8> {
    [&[VERSION], format!("{:\0<RULE_BYTES$}", rule.name()).as_bytes(), &game.to_le_bytes(), &rows_left.to_le_bytes()]
        .concat()
}

/// One game's rows, with the policy target of each sample. `black_result` is Black's share of the point.
pub(super) fn rows(number: u64, game: &Game, policies: &[Vec<(Point, f32)>], black_result: f32) -> Vec<u8> {
    let mut bytes = Vec::new();
    for ((ply, preferences), rows_left) in game.samples().zip(policies).zip((0..policies.len()).rev()) {
        let (position, target) = (game.position(ply), game.plies[ply].target.expect("a sample has one"));
        let (size, own) = (position.size(), position.to_move());
        let cell = |point: Option<Point>| point.map_or(-1, |point| (point.y() * size.width() + point.x()) as i16);
        let mut favourites = preferences.clone();
        favourites.sort_by(|a, b| b.1.total_cmp(&a.1));
        favourites.truncate(POLICY_MOVES);
        let (total, places) = (favourites.iter().map(|entry| entry.1).sum::<f32>(), 0..POLICY_MOVES);
        bytes.extend(label(position.rule(), number, rows_left as u16));
        bytes.push(own as u8);
        bytes.extend(cell(target.best).to_le_bytes());
        bytes.extend(target.share().to_le_bytes());
        bytes.extend(if own == Colour::Black { black_result } else { 1.0 - black_result }.to_le_bytes());
        bytes.extend(places.clone().flat_map(|at| cell(favourites.get(at).map(|entry| entry.0)).to_le_bytes()));
        bytes.extend(places.flat_map(|at| favourites.get(at).map_or(0.0, |entry| entry.1 / total).to_le_bytes()));
        bytes.extend(
            size.points().map(|point| position.at(point).map_or(0, |colour| [1, -1_i8][colour as usize]) as u8),
        );
    }
    bytes
}

/// A self-play file that is being written. Games may arrive in any order, and are written in theirs.
pub struct GameFile {
    file: File,
    output: Output,
    size: Size,
    /// The header's comment, with the seed and the player's hash.
    comment: String,
    positions: u64,
    games: u64,
    early: BTreeMap<u64, Vec<u8>>,
}

impl GameFile {
    /// Opens a file to go on after its last whole game, or starts one if there is none or `replace` is set.
    /// A file with games of another player or seed is refused.
    pub fn open(output: Output, players: &SelfPlay, replace: bool) -> Result<Self, Error> {
        let (&SelfPlay { size, rule, seed, .. }, path) = (players, output.path().to_owned());
        let comment = format!(" # seed {seed} player {:016x}", player_hash(&players.spec, Gomoku::PLAY_VERSION)?);
        if replace || !output.has_contents() {
            output.write(|out| out.write_all(&header(size, 0, &comment)))?;
        }
        let file = output.open_in_place()?;
        let mut opened = Self { file, output, size, comment, positions: 0, games: 0, early: BTreeMap::new() };
        let found = opened.find_end(rule).map_err(|cause| Error::Read { path: path.clone(), cause })?;
        if opened.games > 0 {
            opened
                .compare(&found, seed)
                .map_err(|difference| Error::OtherSettings { path: path.clone(), difference })?;
        }
        // A kill may have left rows that the header does not count, and a cut copy may lack some that it does.
        let tidy = |mut file: &File| {
            file.rewind()?;
            file.write_all(&header(size, opened.positions, if opened.games > 0 { &found } else { &opened.comment }))?;
            file.set_len(opened.start_of(opened.positions))
        };
        tidy(&opened.file).map_err(|cause| Error::Write { path, cause })?;
        Ok(opened)
    }

    fn compare(&mut self, found: &str, seed: u64) -> Result<(), String> {
        if found.is_empty() || found.ends_with(UNCHECKED_MARK) {
            self.comment += UNCHECKED_MARK;
        }
        match found.split(' ').nth(3) {
            Some(other) if other != seed.to_string() => Err(format!("its seed is {other}, not {seed}")),
            Some(_) if found != self.comment => Err("its player has another name, keys or weights".to_owned()),
            _ => Ok(()),
        }
    }

    /// What a user of the file must know.
    pub fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.comment.ends_with(UNCHECKED_MARK).then(|| UNCHECKED.to_owned()))
    }

    fn start_of(&self, row: u64) -> u64 {
        HEADER_BYTES as u64 + row * row_bytes(self.size)
    }

    /// Returns the header's comment.
    fn find_end(&mut self, rule: Rule) -> io::Result<String> {
        let refusal =
            || io::Error::other(format!("it is no self-play file of version {VERSION} for {rule} on {}", self.size));
        let (mut found, length) = (Vec::new(), self.file.metadata()?.len());
        (&self.file).take(HEADER_BYTES as u64).read_to_end(&mut found)?;
        let text = String::from_utf8_lossy(&found);
        let comment = text.rsplit_once('}').map_or("", |(_, comment)| comment.trim_end()).to_owned();
        let count = text.split_once(SHAPE).and_then(|(_, rest)| rest.split_once(',')?.0.parse().ok());
        let count: u64 = count.filter(|&count| found == header(self.size, count, &comment)).ok_or_else(refusal)?;
        for row in (0..count.min(length.saturating_sub(HEADER_BYTES as u64) / row_bytes(self.size))).rev() {
            let mut found = [0; LABEL_BYTES];
            (&self.file).seek(SeekFrom::Start(self.start_of(row)))?;
            (&self.file).read_exact(&mut found)?;
            let game = u64::from_le_bytes(std::array::from_fn(|at| found[1 + RULE_BYTES + at]));
            let last_row = label(rule, game, 0);
            if found[..=RULE_BYTES] != last_row[..=RULE_BYTES] {
                return Err(refusal());
            } else if found[..] == last_row {
                self.positions = row + 1;
                self.games = game.saturating_add(1);
                break;
            }
        }
        Ok(comment)
    }

    fn append(&mut self, rows: &[u8]) -> io::Result<()> {
        let positions = self.positions + rows.len() as u64 / row_bytes(self.size);
        self.file.seek(SeekFrom::Start(self.start_of(self.positions)))?;
        self.file.write_all(rows)?;
        self.file.rewind()?;
        self.file.write_all(&header(self.size, positions, &self.comment))?;
        self.positions = positions;
        Ok(())
    }

    /// Takes a game's rows from [`SelfPlay::play`](crate::SelfPlay::play). One that it already has is passed over.
    pub fn add(&mut self, game: u64, rows: Vec<u8>) -> Result<(), Error> {
        if game >= self.games {
            self.early.insert(game, rows);
        }
        while let Some(rows) = self.early.remove(&self.games) {
            self.append(&rows).map_err(|cause| Error::Write { path: self.output.path().to_owned(), cause })?;
            self.games += 1;
        }
        Ok(())
    }

    /// The games in it, which are those numbered below this.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The positions in it.
    pub fn positions(&self) -> u64 {
        self.positions
    }
}
