//! A search allocates when it is made, within its limit, and never while it runs.

use crate::games::{Dice, Throw};
use crate::sampling::every_config;
use allocation_counter::measure;
use bitply_core::Rng;
use bitply_search::{Budget, Expectimax, ExpectimaxConfig, Game, Mcts, MonteCarlo, MonteCarloConfig, NoEvaluator};

const GAME: Dice<3> = Dice { rerolls: 3 };
/// Far less than the searches below would fill.
const MEMORY: usize = 120_000;

fn made_within_the_limit<T>(make: impl FnOnce() -> T) -> T {
    let mut made = None;
    let bytes = measure(|| made = Some(make())).bytes_current;
    assert!((MEMORY as i64 / 2..=MEMORY as i64).contains(&bytes), "{bytes} bytes");
    made.unwrap()
}

#[test]
fn mcts_plays_on_in_a_full_tree_without_allocating() {
    for mut config in every_config().into_iter().filter(|config| config.threads == 1) {
        config.memory = MEMORY;
        let mut search = made_within_the_limit(|| Mcts::new(GAME, NoEvaluator, config).unwrap());
        let (rng, mut position) = (&mut Rng::new(1), GAME.after_rolling(6));
        let whole_game = measure(|| {
            assert_eq!(search.search(&position, Budget::count(20_000), rng).unwrap().best, Throw::Keep, "{config:?}");
            while let Some(random) = GAME.random_move(&position, rng) {
                let searched = search.search(&position, Budget::count(5_000), rng);
                assert!(searched.is_none_or(|report| report.nodes == 5_000));
                position = GAME.play(&position, searched.map_or(random, |report| report.best));
            }
        });
        assert_eq!(whole_game.count_total, 0, "{config:?}");
    }
}

#[test]
#[cfg(feature = "threads")]
fn threads_allocate_only_to_hand_out_their_jobs() {
    let config = every_config().into_iter().find(|config| config.threads == 3).unwrap();
    let mut search = Mcts::new(GAME, NoEvaluator, config).unwrap();
    let counted = measure(|| _ = search.search(&GAME.after_rolling(1), Budget::count(50_000), &mut Rng::new(2)));
    assert!(counted.count_total <= 4, "{counted:?}");
}

#[test]
fn expectimax_and_flat_monte_carlo_do_not_allocate() {
    let mut config = ExpectimaxConfig::default();
    config.memory = MEMORY;
    let mut expectimax = made_within_the_limit(|| Expectimax::new(GAME, NoEvaluator, config).unwrap());
    let mut flat = MonteCarlo::new(GAME, MonteCarloConfig::default()).unwrap();
    let searches = measure(|| {
        assert_eq!(expectimax.search(&GAME.after_rolling(1), Budget::count(20)).unwrap().best, Throw::Again);
        assert_eq!(
            flat.search(&GAME.after_rolling(1), Budget::count(999), &mut Rng::new(3)).unwrap().best,
            Throw::Again
        );
    });
    assert_eq!(searches.count_total, 0);
}
