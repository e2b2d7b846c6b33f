//! Small formations against the layered solver of `2048 solve`, on the plainest rules.

use super::file::Table;
use super::fillings::FILLINGS;
use super::formation::{Formation, WALL, layer_of, skeleton_of};
use super::index::{Index, Ranges};
use super::manifest::{Manifest, table_path};
use super::sizes::{Recipe, corner};
use super::slides::{GOAL, afterstates};
use super::{Build, Size, Tables};
use crate::layered::{Process, Solved};
use crate::rules::{CELLS, nonzero};
use crate::{Board, Move};
use bitply_arena::Watcher;
use bitply_core::simd::{Block, Isa};
use bitply_core::{Rng, Symmetry};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Real tiles in place of the walls: all different, and larger than any other.
fn unmasked(board: u64) -> Board {
    let (mut cells, mut next) = (Board { low: board, high: 0 }.exponents(), 19);
    for cell in cells.iter_mut().filter(|cell| **cell == WALL) {
        next -= 1;
        *cell = next;
    }
    Board::from_exponents(cells)
}

/// `None` for a move that is illegal or shifts a wall.
fn slid(formation: &Formation, board: u64, mv: Move) -> Option<u64> {
    let (before, walls) = (unmasked(board), formation.walls());
    let after = Some(before.slide(mv)).filter(|slide| slide.moved)?.board;
    ((after.low & walls, after.high) == (before.low & walls, before.high)).then_some(after.low | walls)
}

impl Process for Formation {
    fn layer(&self, board: u64) -> usize {
        layer_of(board)
    }

    fn key(&self, board: u64) -> u64 {
        board
    }

    fn slide(&self, board: u64, mv: Move) -> Option<(u64, u32)> {
        let after = slid(self, board, mv).filter(|_| self.holds(board))?;
        Some((after, self.has_goal(after).into()))
    }

    fn spawn_cells(&self, after: u64) -> u64 {
        if self.holds(after) && !self.has_goal(after) { nonzero(after) ^ CELLS } else { 0 }
    }
}

/// Six or seven free cells. Between them, every limit binds.
fn recipes() -> Vec<Recipe> {
    let mut tight = corner(0xfff7_fff6_fff5_7656, 8, 0, 0);
    (tight.formation.goal, tight.formation.goal_cells) = (7, 1 << 28 | 1 << 52);
    (tight.formation.most_filling, tight.formation.most_excess) = (40, 30);
    vec![tight, corner(0xffff_ffff_ff66_6666, 6, 30, 0)]
}

/// A folder that is removed with its value.
struct Folder(PathBuf);

impl Folder {
    fn new() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(std::env::temp_dir().join(format!("bitply-tables-{}-{}", std::process::id(), COUNT.fetch_add(1, Relaxed))))
    }

    fn files(&self) -> Vec<Vec<u8>> {
        recipes().iter().map(|recipe| std::fs::read(table_path(&self.0, &recipe.formation)).unwrap()).collect()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
    }
}

fn built(change: impl Fn(&mut Build)) -> Folder {
    let folder = Folder::new();
    let mut build = Build::new(&folder.0, Size::Tiny);
    change(&mut build);
    build.run_recipes(recipes(), &()).unwrap().unwrap();
    folder
}

pub(crate) fn tables_have_the_values_of_the_layered_solver() {
    let folder = built(|_| ());
    let tables = Tables::open(&folder.0).unwrap();
    for Recipe { formation, .. } in recipes() {
        let table = Table::open_as(&table_path(&folder.0, &formation), &formation).unwrap();
        let solved = Solved::new(formation, [formation.walls() | 0x1211 << 48].into_iter(), 1, &()).unwrap();
        let (floor, mut uncertain, mut probed) = (f64::from(formation.floor_percent) / 100.0, 0, 0);
        for (number, board) in solved.keys().enumerate() {
            let exact = solved.move_values(board).unwrap();
            for (mv, exact) in Move::ALL.into_iter().filter_map(|mv| Some((mv, exact[mv as usize]?))) {
                let after = slid(&formation, board, mv).unwrap();
                match table.risk(after).map(|risk| 1.0 - f64::from(risk)) {
                    Some(chance) => assert!((chance - exact).abs() < 1e-3, "{after:x}: {chance} {exact}"),
                    None => assert!(exact < floor + 1e-3 || formation.has_goal(after), "{after:x}: {exact}"),
                }
                uncertain += usize::from((0.35..0.95).contains(&exact));
            }
            let best = solved.value(board).unwrap();
            let symmetry = Symmetry::ALL[number / 7 % 8];
            if number % 7 == 0 && best > floor + 1e-3 {
                let probe = tables.probe(unmasked(board).transformed(symmetry)).unwrap();
                assert!((probe.best_chance() - best).abs() < 1e-3 && probe.is_exact(), "{board:x}");
                // On the board as it is, the moves can be compared one by one.
                let probe = tables.probe(unmasked(board)).unwrap();
                for (mv, exact) in Move::ALL.into_iter().filter_map(|mv| Some((mv, exact[mv as usize]?))) {
                    assert!(probe.most_chance(mv).map_or(exact == 0.0, |most| exact < most + 1e-3), "{board:x} {mv}");
                }
                probed += 1;
            }
        }
        assert!(uncertain > 500 && probed > 100, "{uncertain} {probed}");
    }
}

pub(crate) fn a_layer_s_boards_are_numbered_without_gaps() {
    let formation = corner(0xfff6_ff66_6665_5444, 7, 0, 0).formation;
    let ranges = Ranges::new(&formation);
    for layer in [0, 1, 9, 70] {
        let (slots, mut number) = (ranges.slots(layer), 0);
        for range in ranges.of(layer).filter(|range| range.len < 100_000) {
            number = Index::new(&slots).start(range.skeleton).unwrap();
            let end = number + range.len;
            FILLINGS.each(range.skeleton, range.sum, |upper, bottoms| {
                for board in bottoms.iter().map(|&bottom| upper | u64::from(bottom) << 48) {
                    assert!(skeleton_of(board) == range.skeleton && layer_of(board) == layer);
                    assert_eq!(Index::new(&slots).number(board), Some(number));
                    number += 1;
                }
            });
            assert_eq!(number, end);
        }
        assert!(number > 0 && number <= ranges.states(layer));
    }
}

pub(crate) fn vector_slides_with_walls_are_those_of_the_rules() {
    let rng = &mut Rng::new(1);
    for Recipe { formation, .. } in [recipes(), Size::Small.recipes()].concat() {
        let mut random = |_| {
            let (lowest, band) = (rng.below(formation.goal.into()), 1 + rng.below(4));
            let tile = |cell| {
                u64::from((lowest + rng.below(band)).min(formation.goal.into()) * rng.below(4).min(1)) << (4 * cell)
            };
            (0..16).map(tile).sum::<u64>() | formation.walls()
        };
        let boards = Vec::from_iter((0..300).map(|_| Block(std::array::from_fn(&mut random))));
        for isa in Isa::available() {
            let mut results = vec![[Block::ZERO; 4]; boards.len()];
            afterstates(isa, &formation, &boards, &mut results);
            for (block, result) in boards.iter().zip(&results) {
                for (mv, result) in Move::ALL.into_iter().zip(result) {
                    let outcome = |board| {
                        slid(&formation, board, mv).map_or(0, |it| if formation.has_goal(it) { GOAL } else { it })
                    };
                    assert_eq!(result.0, block.0.map(outcome), "{isa} {mv} {block:x?}");
                }
            }
        }
    }
}

/// Stops a build, or with `is_kill` ends it as a kill would, after so many layers.
struct After {
    layers: AtomicU64,
    is_kill: bool,
}

impl Watcher for After {
    fn should_stop(&self) -> bool {
        let is_due = self.layers.fetch_sub(1, Relaxed) == 0;
        if is_due && self.is_kill {
            std::panic::resume_unwind(Box::new(()));
        }
        is_due
    }
}

pub(crate) fn files_are_the_same_however_they_were_built() {
    let expected = built(|build| (build.isa, build.threads) = (Isa::SCALAR, 1)).files();
    assert!(Isa::available().all(|isa| built(|build| (build.isa, build.threads) = (isa, 3)).files() == expected));

    let (folder, mut runs) = (Folder::new(), 0);
    let mut build = Build::new(&folder.0, Size::Tiny);
    loop {
        runs += 1;
        // Without checkpoints, a kill leaves the file ahead of the last one.
        build.checkpoint_interval = if runs % 3 == 0 { Duration::ZERO } else { Duration::MAX };
        let watcher = After { layers: 17.into(), is_kill: runs % 3 != 1 };
        if let Ok(Some(_)) = std::panic::catch_unwind(|| build.run_recipes(recipes(), &watcher).unwrap()) {
            break;
        }
        let error = Tables::open(&folder.0).err().unwrap().to_string();
        assert!(
            error.contains(".table is unfinished; `bitply 2048 tables --out ") || error.contains("is missing"),
            "{error}"
        );
    }
    assert!(runs > 8 && folder.files() == expected, "{runs}");
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 3);
}

pub(crate) fn a_releases_unfinished_table_goes_on_from_its_checkpoint() {
    let fixtures = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/0.2");
    let (manifest, folder) = (Manifest::read(&fixtures.join("tables")).unwrap(), Folder::new());
    std::fs::create_dir(&folder.0).unwrap();
    for file in std::fs::read_dir(fixtures.join("unfinished-tables")).unwrap().flatten() {
        std::fs::copy(file.path(), folder.0.join(file.file_name())).unwrap();
    }
    let formation = manifest.tables[0];
    let recipes = vec![Recipe { formation, megabytes: 1 }];
    let built = Build::new(&folder.0, manifest.size).run_recipes(recipes, &()).unwrap().unwrap();
    assert!((1..built[0].states).contains(&built[0].states_valued));
    let table = |folder: &std::path::Path| std::fs::read(table_path(folder, &formation)).unwrap();
    assert!(table(&folder.0) == table(&fixtures.join("tables")));
}

pub(crate) fn a_board_is_downgraded_only_where_no_merge_changes() {
    for (top, expected) in [
        ("65536,8192,4096,2", "32768,8192,4096,2"),
        ("131072,65536,2048,2", "32768,16384,2048,2"),
        ("65536,16384,16384,2", "65536,16384,16384,2"),
        ("65536,32768,8192,8192", "65536,32768,8192,8192"),
    ] {
        let [board, expected] =
            [top, expected].map(|row| format!("{row}/4,2,0,0/0,0,0,0/0,0,0,0").parse::<Board>().unwrap());
        assert_eq!(board.downgraded_exactly(15), expected);
    }
}
