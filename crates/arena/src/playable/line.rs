//! A position with the moves that led to it, to and from text.

use super::Playable;
use bitply_core::Rng;
use bitply_core::text::{ParseError, Span, lines};
use bitply_search::{Turn, Values, replace_pending};

/// The legal moves that an error lists.
const MOVES_SHOWN: usize = 12;
/// The text of a pending move for those who must not see it.
pub const HIDDEN_MOVE: &str = "?";

/// A game so far. As text it is its moves, such as `44 33`, where spaces or commas may be left out if the moves can be
/// told apart. Another start comes before a semicolon: `seed 7; 44 33`, or the game's own text for a position, which may
/// also stand alone. Lines that start with `#` are comments.
pub struct Line<G: Playable> {
    /// How to write the start, unless it is the usual one.
    start: Option<String>,
    /// The position before the moves.
    pub origin: G::Position,
    /// The moves and the outcomes of chance.
    pub moves: Vec<G::Move>,
    /// The position after them.
    pub position: G::Position,
    /// The sum of their rewards.
    pub rewards: G::Values,
    /// The player who made the last move, if there was one.
    pub last_mover: Option<usize>,
}

impl<G: Playable> Clone for Line<G> {
    fn clone(&self) -> Self {
        Self { start: self.start.clone(), moves: self.moves.clone(), ..*self }
    }
}

impl<G: Playable> Line<G> {
    /// The start that a seed gives.
    pub fn new(game: &G, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let position = game.start(&mut rng);
        let start = (rng != Rng::new(seed)).then(|| game.write_position(&position).unwrap_or(format!("seed {seed}")));
        Self { start, origin: position, moves: Vec::new(), position, rewards: Values::ZERO, last_mover: None }
    }

    /// A line that starts at any position. Its text shows that only if the game can write positions.
    pub fn from_position(game: &G, position: G::Position) -> Self {
        Self {
            start: game.write_position(&position),
            origin: position,
            moves: Vec::new(),
            position,
            rewards: Values::ZERO,
            last_mover: None,
        }
    }

    /// Reads a line. Without a start of its own, it has that of `seed`.
    pub fn read(game: &G, text: &str, seed: u64) -> Result<Self, ParseError> {
        let (mut line, mut rows) = (Self::new(game, seed), lines(text, '#').peekable());
        let mut first = None;
        if let Some(row) = rows.next_if(|row| row.text().contains(';')) {
            let head = row.split(';').next().unwrap_or(row);
            line = match head.words() {
                Some([word, number]) if word.text() == "seed" => {
                    Self::new(game, number.text().parse().map_err(|_| number.error("the seed must be a whole number"))?)
                }
                _ => Self::at(game, head.text())
                    .unwrap_or_else(|| Err(head.error("write seed N before the semicolon")))?,
            };
            first = row.text().find(';').map(|place| row.after(place + 1));
        }
        match first.into_iter().chain(rows).try_for_each(|row| line.read_moves(game, row)) {
            Err(error) if first.is_none() => match Self::at(game, text.trim_start_matches('\u{feff}').trim()) {
                Some(Ok(line)) => Ok(line),
                Some(Err(other)) if line.moves.is_empty() => Err(other),
                _ => Err(error),
            },
            outcome => outcome.map(|()| line),
        }
    }

    /// Also reads the text of [`write_masked`](Self::write_masked). A hidden move becomes its player's first legal one.
    pub fn read_masked(game: &G, text: &str, seed: u64) -> Result<Self, ParseError> {
        let is_trailing = |letter: char| HIDDEN_MOVE.contains(letter) || letter == ',' || letter.is_whitespace();
        let ends_in_comment = text.trim_end().lines().last().is_some_and(|row| row.trim_start().starts_with('#'));
        let known = if G::SIMULTANEOUS && !ends_in_comment { text.trim_end_matches(is_trailing) } else { text };
        let mut line = Self::read(game, known, seed)?;
        for (place, _) in text[known.len()..].match_indices(HIDDEN_MOVE) {
            let first = line.legal(game).first().copied();
            let Some(mv) = first.filter(|&mv| game.round_start(&game.play(&line.position, mv)).is_some()) else {
                let rows = text[..=known.len() + place].lines();
                let column = rows.clone().last().map_or(1, |row| row.chars().count());
                return Err(ParseError::new(rows.count(), column, "'?' stands only for a move that is still pending"));
            };
            line.play(game, mv);
        }
        Ok(line)
    }

    fn at(game: &G, text: &str) -> Option<Result<Self, ParseError>> {
        Some(game.read_position(text)?.map(|position| Self::from_position(game, position)))
    }

    fn read_moves(&mut self, game: &G, mut rest: Span) -> Result<(), ParseError> {
        loop {
            let text = rest.text().trim_start_matches(|letter: char| letter == ',' || letter.is_whitespace());
            rest = rest.after(rest.text().len() - text.len());
            if text.is_empty() {
                return Ok(());
            }
            let legal = Vec::from_iter(self.legal(game).into_iter().map(|mv| (game.write_move(mv), mv)));
            let starts =
                |name: &str| !name.is_empty() && text.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
            let fitting = legal.iter().filter(|(name, _)| starts(name));
            let Some((name, mv)) = fitting.max_by_key(|(name, _)| (name.len(), text.starts_with(name))) else {
                let names = Vec::from_iter(legal.iter().take(MOVES_SHOWN).map(|(name, _)| name.as_str())).join(" ");
                let more = if legal.len() > MOVES_SHOWN { " ..." } else { "" };
                let why = if legal.is_empty() {
                    "the game is over".to_owned()
                } else {
                    format!("the legal ones are {names}{more}")
                };
                return Err(rest.error(format!("{} is no move here; {why}", rest.quoted())));
            };
            // `12` on a board of nine is a mistake, and not `1` and `2`, unless no move is longer than those.
            let is_glued = text[name.len()..].starts_with(|next: char| next.is_ascii_digit())
                && name.ends_with(|last: char| last.is_ascii_digit());
            if is_glued && legal.iter().any(|(other, _)| other.len() != name.len()) {
                return Err(rest.error(format!("{} is no move here; put spaces between moves", rest.quoted())));
            }
            self.play(game, *mv);
            rest = rest.after(name.len());
        }
    }

    /// The same line after one more move, given as text.
    pub fn after(&self, game: &G, text: &str) -> Result<Self, ParseError> {
        let (mut next, word) = (self.clone(), Span::of_line(1, text));
        next.read_moves(game, word)?;
        let is_one = next.moves.len() == self.moves.len() + 1;
        if is_one { Ok(next) } else { Err(word.error(format!("{} is not one move", word.quoted()))) }
    }

    /// The text that [`read`](Self::read) takes.
    pub fn write(&self, game: &G) -> String {
        let start = self.start.iter().map(|start| format!("{start};"));
        Vec::from_iter(start.chain(self.moves.iter().map(|&mv| game.write_move(mv)))).join(" ")
    }

    /// The text for a player, with `?` for each pending move.
    pub fn write_masked(&self, game: &G) -> String {
        let hidden = format!(" {HIDDEN_MOVE}").repeat(self.pending(game));
        format!("{}{hidden}", self.public(game).write(game)).trim_start().to_owned()
    }

    /// How many moves are [pending](bitply_search::Game::round_start).
    pub fn pending(&self, game: &G) -> usize {
        let mut count = 0;
        replace_pending(game, &self.position, |position| {
            count += 1;
            game.random_move(position, &mut Rng::new(0))
        });
        count
    }

    /// What every player may see: the line without its pending moves.
    pub fn public(&self, game: &G) -> Self {
        let Some(start) = game.round_start(&self.position) else { return self.clone() };
        let Some(known) = self.moves.len().checked_sub(self.pending(game)) else {
            return Self::from_position(game, start);
        };
        let mut line = Self { start: self.start.clone(), ..Self::from_position(game, self.origin) };
        self.moves[..known].iter().for_each(|&mv| line.play(game, mv));
        line
    }

    /// What a player may see on its turn: each pending move becomes its player's first legal one.
    #[must_use]
    pub fn masked(&self, game: &G) -> Self {
        let mut line = self.public(game);
        for _ in 0..self.pending(game) {
            line.legal(game).into_iter().take(1).for_each(|mv| line.play(game, mv));
        }
        line
    }

    /// Who acts next.
    pub fn turn(&self, game: &G) -> Turn {
        game.turn(&self.position)
    }

    /// The legal moves, or the outcomes of chance.
    pub fn legal(&self, game: &G) -> Vec<G::Move> {
        let mut moves = Vec::new();
        match self.turn(game) {
            Turn::Player(_) => game.moves(&self.position, |mv| moves.push(mv)),
            Turn::Chance => game.outcomes(&self.position, |outcome, _| moves.push(outcome)),
            Turn::Over => {}
        }
        moves
    }

    /// Plays a legal move or a possible outcome.
    pub fn play(&mut self, game: &G, mv: G::Move) {
        if let Turn::Player(player) = self.turn(game) {
            self.last_mover = Some(player);
        }
        self.rewards = self.rewards.plus(game.reward(&self.position, mv), 1.0);
        self.position = game.play(&self.position, mv);
        self.moves.push(mv);
    }

    /// Lets chance act until a player is to move or the game is over.
    pub fn roll(&mut self, game: &G, rng: &mut Rng) {
        while self.turn(game) == Turn::Chance
            && let Some(outcome) = game.random_move(&self.position, rng)
        {
            self.play(game, outcome);
        }
    }

    /// Each player's rewards and final value, once the game is over.
    pub fn totals(&self, game: &G) -> Option<Vec<f64>> {
        let totals =
            (self.turn(game) == Turn::Over).then(|| self.rewards.plus(game.final_values(&self.position), 1.0))?;
        Some((0..G::Values::PLAYERS).map(|player| totals[player]).collect())
    }

    /// The one of several players whose total is the greatest, once the game is over.
    pub fn winner(&self, game: &G) -> Option<usize> {
        let totals = self.totals(game).filter(|totals| totals.len() > 1)?;
        (0..totals.len()).find(|&player| totals.iter().filter(|&&other| other >= totals[player]).count() == 1)
    }
}
