//! Cells, the eight directions and the eight symmetries. `(0, 0)` is top left and north is up.

/// A place on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column, from the left.
    pub x: usize,
    /// The row, from the top.
    pub y: usize,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: usize, y: usize) -> Self {
        Self { x, y }
    }
}

/// A step to one of the eight neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Direction {
    /// All eight, clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// North, east, south and west.
    pub const ORTHOGONAL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// What a step adds to `x` and to `y`.
    #[inline]
    pub const fn offset(self) -> (isize, isize) {
        match self {
            Self::North => (0, -1),
            Self::NorthEast => (1, -1),
            Self::East => (1, 0),
            Self::SouthEast => (1, 1),
            Self::South => (0, 1),
            Self::SouthWest => (-1, 1),
            Self::West => (-1, 0),
            Self::NorthWest => (-1, -1),
        }
    }

    /// The step back.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 4) % 8]
    }
}

/// A way to turn or reflect a board: transpose, then mirror, then flip, each or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// Rows become columns.
    pub transpose: bool,
    /// Left and right change places.
    pub mirror: bool,
    /// Top and bottom change places.
    pub flip: bool,
}

impl Symmetry {
    /// Leaves the board as it is.
    pub const IDENTITY: Self = Self::numbered(0);
    /// A quarter turn clockwise.
    pub const CLOCKWISE: Self = Self { transpose: true, mirror: true, flip: false };

    /// The symmetries of a square. The first four are those of any rectangle.
    pub const ALL: [Self; 8] = {
        let mut all = [Self::IDENTITY; 8];
        let mut number = 0;
        while number < 8 {
            all[number] = Self::numbered(number);
            number += 1;
        }
        all
    };

    const fn numbered(number: usize) -> Self {
        Self { mirror: number & 1 != 0, flip: number & 2 != 0, transpose: number & 4 != 0 }
    }

    /// The symmetry that undoes this one.
    #[inline]
    pub const fn inverse(self) -> Self {
        if self.transpose { Self { transpose: true, mirror: self.flip, flip: self.mirror } } else { self }
    }

    /// Where a cell of a `width` by `height` board goes.
    #[inline]
    pub const fn cell(self, cell: Cell, width: usize, height: usize) -> Cell {
        let (x, y, width, height) =
            if self.transpose { (cell.y, cell.x, height, width) } else { (cell.x, cell.y, width, height) };
        Cell::new(if self.mirror { width - 1 - x } else { x }, if self.flip { height - 1 - y } else { y })
    }

    /// Where a direction points afterwards.
    #[inline]
    pub const fn direction(self, direction: Direction) -> Direction {
        // Directions are eighths of a turn, and a reflection in the axis `a` takes `d` to `2a - d`.
        let mut eighths = direction as usize;
        if self.transpose {
            eighths = (14 - eighths) % 8;
        }
        if self.mirror {
            eighths = (8 - eighths) % 8;
        }
        if self.flip {
            eighths = (12 - eighths) % 8;
        }
        Direction::ALL[eighths]
    }
}
