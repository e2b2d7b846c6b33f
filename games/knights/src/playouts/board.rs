//! Bit-sliced boards, and a barrel shifter that reads the squares around a knight.
//!
//! Each game is one bit of a vector, so a square is a vector, and so is each bit of a knight's file and rank. Moving the
//! board by 4, 2 and 1 in the games that have those bits brings every game's knight to the middle.
//!
//! A jump changes the shade of the square in all games alike, so each shade is an array of its own, by `y` and `x / 2`:
//!
//! ```text
//!   0 . 1 . 2 . 3 .        . 0 . 1 . 2 . 3
//!   . 0 . 1 . 2 . 3        0 . 1 . 2 . 3 .
//! ```
//!
//! The loops have constant bounds. Once they are unrolled, the compiler drops the padding and the squares that are not read.

use bitply_core::logic;
use bitply_core::simd::Vector;

/// The free squares of one shade.
pub(super) type Shade<V> = [[V; 4]; 8];

/// The `x` and `y` of each direction, in the order of the squares that they reach.
const JUMPS: [[isize; 2]; 8] = [[-1, -2], [1, -2], [-2, -1], [2, -1], [-2, 1], [2, 1], [-1, 2], [1, 2]];

/// An array of a value for each direction. A loop would be too long to be unrolled.
macro_rules! by_direction {
    (|$direction:ident| $value:expr) => { by_direction!($direction, $value, 0 1 2 3 4 5 6 7) };
    ($direction:ident, $value:expr, $($number:literal)*) => { [$({ let $direction = $number; $value }),*] };
}

/// A knight's `x` and `y` in binary, the lowest bit first.
#[derive(Clone, Copy)]
pub(super) struct Knight<V>(pub [[V; 3]; 2]);

/// `line[i + step]` in the games that have the bit, and `line[i]` in the others.
#[inline(always)]
fn shift_if<V: Vector, const N: usize>(bit: V, step: usize, mut line: [V; N]) -> [V; N] {
    for i in 0..N - step {
        line[i] = (bit & line[i + step]) | (!bit & line[i]);
    }
    line
}

impl<V: Vector> Knight<V> {
    /// One column of a shade, from 4 rows above the knight to 4 below.
    #[inline(always)]
    fn column(self, zero: V, shade: &Shade<V>, column: usize) -> [V; 16] {
        let (mut line, y) = ([zero; 16], self.0[1]);
        for row in 0..8 {
            line[4 + row] = shade[row][column];
        }
        shift_if(y[0], 1, shift_if(y[1], 2, shift_if(y[2], 4, line)))
    }

    /// The squares of a shade around the knight.
    #[inline(always)]
    fn window(self, zero: V, shade: &Shade<V>) -> Window<V> {
        let columns = [
            self.column(zero, shade, 0),
            self.column(zero, shade, 1),
            self.column(zero, shade, 2),
            self.column(zero, shade, 3),
        ];
        Window { zero, columns, x: self.0[0] }
    }

    /// The directions in which the square is free. `there` is the other shade than the knight's.
    #[inline(always)]
    pub(super) fn targets(self, zero: V, there: &Shade<V>) -> [V; 8] {
        self.window(zero, there).jumps_from([0, 0])
    }

    /// For each direction, the free squares a jump from its square, up to 4 and in binary. `here` is the knight's own shade.
    #[inline(always)]
    pub(super) fn exits(self, zero: V, here: &Shade<V>) -> [[V; 3]; 8] {
        let window = self.window(zero, here);
        by_direction!(|direction| window.exits_of(direction))
    }

    /// Jumps in each game that has a direction, and takes that square.
    #[inline(always)]
    pub(super) fn jump(&mut self, [a, b, c, d, e, f, g, h]: [V; 8], there: &mut Shade<V>) {
        // In two's complement, 1 is 001, 2 is 010, -2 is 110 and -1 is 111.
        let (left, up, tall, wide) = (a | c | e | g, a | b | c | d, a | b | g | h, c | d | e | f);
        for (bits, [one, two, four]) in self.0.iter_mut().zip([[tall, wide | left, left], [wide, tall | up, up]]) {
            let carry = bits[0] & one;
            *bits = [bits[0] ^ one, bits[1].xor3(two, carry), bits[2].xor3(four, bits[1].majority(two, carry))];
        }
        let ([x, y], has_moved) = (self.0, tall | wide);
        let columns = [!x[2] & !x[1], !x[2] & x[1], x[2] & !x[1], x[2] & x[1]];
        let in_half = [!y[1] & !y[0], !y[1] & y[0], y[1] & !y[0], y[1] & y[0]];
        let halves = [has_moved & !y[2], has_moved & y[2]];
        for (row, squares) in there.iter_mut().enumerate() {
            let is_row = halves[row / 4] & in_half[row % 4];
            for column in 0..4 {
                squares[column] = logic!(|a, b, c| a & !(b & c), squares[column], is_row, columns[column]);
            }
        }
    }
}

/// A shade that has been moved up by the knight's `y`.
struct Window<V> {
    zero: V,
    columns: [[V; 16]; 4],
    x: [V; 3],
}

impl<V: Vector> Window<V> {
    /// Whether the square so far from the knight is free. It must be of this shade.
    #[inline(always)]
    fn at(&self, dx: isize, dy: isize) -> V {
        let (mut line, x) = ([self.zero; 8], self.x);
        for column in 0..4 {
            line[2 + column] = self.columns[column][(4 + dy) as usize];
        }
        let line = shift_if(x[1], 1, shift_if(x[2], 2, line));
        // The square's column is `(x + dx) / 2`, which the lowest bit of `x` changes only if `dx` is odd.
        (if dx % 2 == 0 { line } else { shift_if(x[0], 1, line) })[(4 + dx) as usize / 2]
    }

    #[inline(always)]
    fn jumps_from(&self, [x, y]: [isize; 2]) -> [V; 8] {
        by_direction!(|direction| self.at(x + JUMPS[direction][0], y + JUMPS[direction][1]))
    }

    #[inline(always)]
    fn exits_of(&self, direction: usize) -> [V; 3] {
        // The way back is never free, which leaves seven bits for four full adders.
        let mut exits = self.jumps_from(JUMPS[direction]);
        exits[7 - direction] = exits[7];
        let [a, b, c, d, e, f, g, _] = exits;
        let (left, right) = (a.xor3(b, c), d.xor3(e, f));
        let pairs = [a.majority(b, c), d.majority(e, f), left.majority(right, g)];
        let four = pairs[0].majority(pairs[1], pairs[2]);
        [left.xor3(right, g) & !four, pairs[0].xor3(pairs[1], pairs[2]) & !four, four]
    }
}
