//! Random game trees with transpositions, and plain minimax.

use bitply_core::hash::{combine, mix};
use bitply_search::{Candidate, Duel, Score, Standing};

/// The players take numbers from 0 to 8 in turn. What each holds decides, by a hash, the value and the end.
pub struct Picks {
    seed: u64,
    held: [u64; 2],
    line: Vec<u16>,
}

impl Picks {
    pub fn new(seed: u64) -> Self {
        Self { seed, held: [0; 2], line: Vec::with_capacity(9) }
    }
}

impl Duel for Picks {
    type Position = u64;
    type Move = u16;
    const MOVE_NUMBERS: usize = 9;
    const MAX_MOVES: usize = 9;

    fn reset(&mut self, &seed: &u64) {
        (self.seed, self.held) = (seed, [0; 2]);
        self.line.clear();
    }

    fn play(&mut self, mv: u16) {
        self.held[self.line.len() % 2] ^= 1 << mv;
        self.line.push(mv);
    }

    fn undo(&mut self) {
        let mv = self.line.pop().unwrap();
        self.held[self.line.len() % 2] ^= 1 << mv;
    }

    fn key(&self) -> u64 {
        mix(self.seed << 18 | self.held[0] << 9 | self.held[1])
    }

    fn number(mv: u16) -> u16 {
        mv
    }

    fn numbered(&mut self, number: u16) -> Option<u16> {
        (number < 9 && !self.line.contains(&number)).then_some(number)
    }

    fn standing(&mut self) -> Standing {
        match mix(self.key()) % 4 {
            0 if self.line.len() > 2 => Standing::Decided(Score::loss_in(0)),
            _ if self.line.len() == 9 => Standing::Decided(Score::DRAW),
            _ => Standing::Free,
        }
    }

    fn moves(&mut self, list: &mut Vec<Candidate<u16>>) {
        let prior = |mv: u16| (combine(self.key(), mv.into()) % 3_000) as i16;
        list.extend((0..9).filter(|mv| !self.line.contains(mv)).map(|mv| Candidate { mv, prior: prior(mv) }));
    }

    fn likely_moves(&mut self, list: &mut Vec<Candidate<u16>>, gap: i32) -> bool {
        let start = list.len();
        self.moves(list);
        let (highest, all) = (list[start..].iter().map(|candidate| candidate.prior).max().unwrap(), list.len());
        for index in (start..all).rev() {
            if i32::from(highest - list[index].prior) > gap {
                list.remove(index);
            }
        }
        list.len() < all
    }

    fn evaluate(&mut self) -> Score {
        Score::estimate((self.key() % 1_001) as i32 - 500)
    }
}

pub fn minimax(board: &mut Picks, depth: u32) -> i32 {
    match board.standing() {
        Standing::Decided(Score::DRAW) => 0,
        Standing::Decided(_) => Score::loss_in(board.line.len() as u32).points(),
        _ if depth == 0 => board.evaluate().points(),
        _ => (0..9).filter_map(|mv| board.numbered(mv).map(|mv| after(board, mv, depth))).max().unwrap(),
    }
}

pub fn after(board: &mut Picks, mv: u16, depth: u32) -> i32 {
    board.play(mv);
    let score = -minimax(board, depth - 1);
    board.undo();
    score
}
