//! One step of every game: turn the board at random, slide it left, add a tile.
//!
//! Bit `i` of every plane belongs to game `i`, so a plane is also a set of games, and each
//! function here is a circuit with no branch. Numbers are arrays of planes, lowest bit first.

// Planes are walked by index, several arrays in step, and closures would not be inlined for sure.
#![allow(clippy::needless_range_loop)]

use super::gates::*;
use super::lanes::Lanes;
use bitply_core::simd::Vector;
use bitply_core::{VectorRng, logic};

/// Few enough that the low four bits of a move counter overflow at most once.
const STEPS_A_ROUND: usize = 16;

/// One vector's worth of the games, with `P` planes a cell.
struct Part<'a, V: Vector, const P: usize> {
    cpu: V::Cpu,
    lanes: &'a mut Lanes,
    part: usize,
}

/// Runs a round of steps, and then stops the games that have no move left. `words` has a bit for
/// each word of the blocks that must be played; parts with none of them are skipped.
#[inline(always)]
pub(super) fn round<V: Vector, const P: usize>(cpu: V::Cpu, lanes: &mut Lanes, words: u32) {
    for part in 0..V::PARTS {
        if words >> (part * V::WORDS) & ((1 << V::WORDS) - 1) != 0 {
            Part::<V, P> { cpu, lanes, part }.round();
        }
    }
}

impl<V: Vector, const P: usize> Part<'_, V, P> {
    #[inline(always)]
    fn cell(&self, cell: usize, plane: usize) -> V {
        V::load(self.cpu, &self.lanes.cells[Lanes::row_of(cell, plane)], self.part)
    }

    #[inline(always)]
    fn set_cell(&mut self, cell: usize, plane: usize, bits: V) {
        bits.store(&mut self.lanes.cells[Lanes::row_of(cell, plane)], self.part);
    }

    #[inline(always)]
    fn note(&self, plane: usize) -> V {
        V::load(self.cpu, &self.lanes.notes[plane], self.part)
    }

    #[inline(always)]
    fn set_note(&mut self, plane: usize, bits: V) {
        bits.store(&mut self.lanes.notes[plane], self.part);
    }

    #[inline(always)]
    fn round(&mut self) {
        let mut rng = self.lanes.rng.load::<V>(self.cpu, self.part);
        let mut running = V::load(self.cpu, &self.lanes.running, self.part);
        let mut owed_tile = V::load(self.cpu, &self.lanes.owed_tile, self.part);

        // A move counter runs out when all its bits overflow. Only the low four change each step.
        let mut on_last_lap = V::splat(self.cpu, u64::MAX);
        for plane in 4..Lanes::COUNTER_BITS {
            on_last_lap = on_last_lap & self.note(plane);
        }
        let mut lapped = V::splat(self.cpu, 0);

        for _ in 0..STEPS_A_ROUND {
            let free = running & !owed_tile;
            self.turn(free & rng.next_vector(), free & rng.next_vector());
            let mut gaps = [[free; 3]; 4];
            let mut due_tile = owed_tile;
            for row in 0..4 {
                gaps[row] = self.slide_left(row, running, free, &mut due_tile);
            }
            let spawned = self.spawn(&gaps, due_tile, &mut rng);
            owed_tile = due_tile ^ spawned;
            let overflow = self.count(0..4, spawned);
            lapped = lapped | overflow;
            running = logic!(|running, overflow, last| running & !(overflow & last), running, overflow, on_last_lap);
        }

        self.count(4..Lanes::COUNTER_BITS, lapped);
        (running & self.can_move()).store(&mut self.lanes.running, self.part);
        owed_tile.store(&mut self.lanes.owed_tile, self.part);
        self.lanes.rng.store(rng, self.part);
    }

    /// Adds `carry` to those planes of the move counter, and returns the carry out of them.
    #[inline(always)]
    fn count(&mut self, planes: std::ops::Range<usize>, mut carry: V) -> V {
        for plane in planes {
            let bit = self.note(plane);
            self.set_note(plane, bit ^ carry);
            carry = carry & bit;
        }
        carry
    }

    /// Transposes some games and then mirrors some, which brings each of the four edges to the
    /// left equally often. The rules are symmetric, so the turn is noted rather than undone.
    #[inline(always)]
    fn turn(&mut self, transpose: V, mirror: V) {
        let (mirrored, flipped) = transpose.swap(self.note(Lanes::MIRRORED), self.note(Lanes::FLIPPED));
        self.set_note(Lanes::TRANSPOSED, self.note(Lanes::TRANSPOSED) ^ transpose);
        self.set_note(Lanes::MIRRORED, mirrored ^ mirror);
        self.set_note(Lanes::FLIPPED, flipped);

        //  0  1  2  3    A cell only ever meets those of its own kind: corner, centre or edge.
        //  4  5  6  7    One kind at a time fits the registers of every instruction set.
        //  8  9 10 11
        // 12 13 14 15
        for plane in 0..P {
            for [top_left, top_right, bottom_left, bottom_right] in [[0, 3, 12, 15], [5, 6, 9, 10]] {
                let (right, left) = transpose.swap(self.cell(top_right, plane), self.cell(bottom_left, plane));
                self.set_pair([top_left, top_right], plane, mirror.swap(self.cell(top_left, plane), right));
                self.set_pair([bottom_left, bottom_right], plane, mirror.swap(left, self.cell(bottom_right, plane)));
            }
            let (c1, c4) = transpose.swap(self.cell(1, plane), self.cell(4, plane));
            let (c2, c8) = transpose.swap(self.cell(2, plane), self.cell(8, plane));
            self.set_pair([1, 2], plane, mirror.swap(c1, c2));
            let (c7, c13) = transpose.swap(self.cell(7, plane), self.cell(13, plane));
            self.set_pair([4, 7], plane, mirror.swap(c4, c7));
            let (c11, c14) = transpose.swap(self.cell(11, plane), self.cell(14, plane));
            self.set_pair([8, 11], plane, mirror.swap(c8, c11));
            self.set_pair([13, 14], plane, mirror.swap(c13, c14));
        }
    }

    #[inline(always)]
    fn set_pair(&mut self, cells: [usize; 2], plane: usize, bits: (V, V)) {
        self.set_cell(cells[0], plane, bits.0);
        self.set_cell(cells[1], plane, bits.1);
    }

    /// The games with a tile in this cell, and all of `also`.
    #[inline(always)]
    fn has_tile(&self, cell: usize, also: V) -> V {
        let some = or3(or3(also, self.cell(cell, 0), self.cell(cell, 1)), self.cell(cell, 2), self.cell(cell, 3));
        if P > 4 { some | self.cell(cell, 4) } else { some }
    }

    /// Slides one row, adds the games that it changed to `moved`, and returns how many of its
    /// cells are now empty. Only `free` games merge, and those not `running` stay as they are.
    #[inline(always)]
    fn slide_left(&mut self, row: usize, running: V, free: V, moved: &mut V) -> [V; 3] {
        let [a, b, c, d] = [4 * row, 4 * row + 1, 4 * row + 2, 4 * row + 3];
        // To a stopped game every cell looks full, so nothing closes up.
        let (has_a, has_b) = (self.has_tile(a, !running), self.has_tile(b, !running));
        let (has_c, has_d) = (self.has_tile(c, !running), self.has_tile(d, !running));
        *moved = or_and_not(or_and_not(or_and_not(*moved, has_b, has_a), has_c, has_b), has_d, has_c);

        // At least so many tiles in the row.
        let (one_of_three, two_of_three) = (or3(has_a, has_b, has_c), has_a.majority(has_b, has_c));
        let three_of_three = and3(has_a, has_b, has_c);
        let (one, two) = (one_of_three | has_d, or_and(two_of_three, one_of_three, has_d));
        let (three, four) = (or_and(three_of_three, two_of_three, has_d), three_of_three & has_d);

        // The first, second and third tile. Where a row has fewer, the last two hold rubbish, which
        // `two` and `three` mask below. A fourth tile is simply `d`.
        let (mut first, mut second, mut third) = ([free; P], [free; P], [free; P]);
        let mut differ = [!free; 3];
        for plane in 0..P {
            let (in_c, in_d) = (self.cell(c, plane), self.cell(d, plane));
            let from_c = or_and_not(in_c, in_d, has_c);
            let from_b = or_and_not(self.cell(b, plane), from_c, has_b);
            let second_from_b = has_b.select(from_c, in_d);
            first[plane] = or_and_not(self.cell(a, plane), from_b, has_a);
            second[plane] = has_a.select(from_b, second_from_b);
            third[plane] = has_a.select(second_from_b, in_d);
            differ[0] = or_xor(differ[0], first[plane], second[plane]);
            differ[1] = or_xor(differ[1], second[plane], third[plane]);
            differ[2] = or_xor(differ[2], in_c, in_d);
        }
        let merge_12 = two & !differ[0];
        let merge_23 = and_neither(three, differ[1], merge_12);
        let merge_34 = and_neither(four, differ[2], merge_23);
        let early_merge = merge_12 | merge_23;
        *moved = or3(*moved, early_merge, merge_34);

        // Which tile each cell receives, and where a merge doubles it.
        let (b_gets_second, b_gets_third) = (two & differ[0], three & merge_12);
        let (c_gets_third, c_gets_fourth) = (three & !early_merge, and_but_not(four, early_merge, merge_34));
        let d_stays = and_neither(four, early_merge, merge_34);
        let mut carry = [merge_12, or_and(merge_23, merge_12, merge_34), merge_34 & !merge_12];
        for plane in 0..P {
            let in_d = self.cell(d, plane);
            let landed = [
                first[plane],
                or_and(second[plane] & b_gets_second, third[plane], b_gets_third),
                or_and(third[plane] & c_gets_third, in_d, c_gets_fourth),
            ];
            for x in 0..3 {
                self.set_cell(a + x, plane, landed[x] ^ carry[x]);
                carry[x] = carry[x] & landed[x];
            }
            self.set_cell(d, plane, in_d & d_stays);
        }

        // The tiles lie to the left, so full cells 0000, 1000, 1100, 1110, 1111 leave 4, 3, 2, 1, 0.
        let (b_full, c_full) = (b_gets_second | b_gets_third, c_gets_third | c_gets_fourth);
        [(one ^ b_full).xor3(c_full, d_stays), one & !c_full, !one]
    }

    /// Tries to add a tile to the games that are `due` one, and returns those that got it.
    ///
    /// Cell and value are drawn by rejection, which makes them exact. A game whose draws were
    /// rejected is owed its tile: it holds still in the next step, and draws again.
    #[inline(always)]
    fn spawn(&mut self, gaps: &[[V; 3]; 4], due: V, rng: &mut VectorRng<V>) -> V {
        let (upper_gaps, lower_gaps) = (add_rows(gaps[0], gaps[1]), add_rows(gaps[2], gaps[3]));
        let (pick, picked) = draw_below(add(upper_gaps, lower_gaps), rng);
        let (is_four, decided) = draw_tenth(rng);
        let spawned = and3(due, picked, decided);

        // The empty cells are numbered row by row, each row from the right. Halve the board twice.
        let (past_upper, in_upper) = subtract(pick, upper_gaps);
        let (mut in_half, mut first_row_gaps) = ([due; 3], [due; 3]);
        for bit in 0..3 {
            in_half[bit] = in_upper.select(pick[bit], past_upper[bit]);
            first_row_gaps[bit] = in_upper.select(gaps[0][bit], gaps[2][bit]);
        }
        let (past_first, in_first) = subtract(in_half, first_row_gaps);
        let (odd, high) = (in_first.select(in_half[0], past_first[0]), in_first.select(in_half[1], past_first[1]));

        let rows = one_of_four(spawned, in_upper, in_first);
        for (plane, value) in [!is_four, is_four].into_iter().enumerate() {
            let columns = one_of_four(value, high, odd);
            for cell in 0..16 {
                self.set_cell(cell, plane, or_and(self.cell(cell, plane), rows[cell / 4], columns[cell % 4]));
            }
        }
        spawned
    }

    /// The games with an empty cell or two equal neighbours. A game owed a tile has an empty cell.
    #[inline(always)]
    fn can_move(&self) -> V {
        let none = V::splat(self.cpu, 0);
        let mut stuck = !none;
        for cell in 0..16 {
            stuck = stuck & self.has_tile(cell, none);
        }
        for line in 0..4 {
            for step in 0..3 {
                let (mut across, mut down) = (none, none);
                for plane in 0..P {
                    across = or_xor(across, self.cell(4 * line + step, plane), self.cell(4 * line + step + 1, plane));
                    down = or_xor(down, self.cell(4 * step + line, plane), self.cell(4 * step + line + 4, plane));
                }
                stuck = and3(stuck, across, down);
            }
        }
        !stuck
    }
}
