use crate::game;
use bitply_arena::Watcher;
use bitply_arena::matches::Match;
use bitply_arena::playable::check;
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Cell, Rng};
use bitply_knights::{Contest, Knights, Player};
use bitply_search::Observer;
use std::collections::BTreeSet;

fn player(text: &str) -> Player {
    Player::new(&Knights::new(Isa::best()), &text.parse().unwrap()).unwrap()
}

fn settings(sides: &[&str], games: u64) -> Match {
    Match::between(sides.iter().map(|side| side.parse().unwrap()).collect(), games)
}

#[test]
fn the_game_passes_the_shared_checks() {
    let findings = check(&Knights::new(Isa::best()), 30, 0);
    assert!(findings.iter().all(|finding| finding.failure.is_none()), "{findings:?}");
}

#[test]
fn every_player_lists_every_move_with_its_choice_first() {
    for text in ["random", "mobility", "mcts:sims=1", "mcts:sims=30,playouts=1,transpositions=on,threads=2"] {
        let mut player = player(text);
        for position in (0..3).flat_map(game) {
            let analysis = player.analyze_seeded(&position, 1, 1, &());
            let listed = Vec::from_iter(analysis.iter().flat_map(|analysis| analysis.moves).map(|entry| entry.mv));
            assert_eq!(listed.first(), analysis.as_ref().map(|analysis| &analysis.best));
            assert!(BTreeSet::from_iter(listed).into_iter().eq(position.moves()), "{text}: {position}");
        }
    }
}

#[test]
fn mobility_takes_any_move_with_the_most_onward_jumps() {
    let (mut player, mut rng) = (player("mobility"), Rng::new(1));
    for position in (0..5).flat_map(game) {
        let onward = |from: Cell| {
            position.free().cells().filter(|to| from.x.abs_diff(to.x) * from.y.abs_diff(to.y) == 2).count()
        };
        let most = position.moves().map(|to| onward(to.cell())).max();
        let chosen = BTreeSet::from_iter((0..150).filter_map(|_| player.best_move(&position, &mut rng, &())));
        assert!(position.moves().filter(|to| Some(onward(to.cell())) == most).eq(chosen), "{position}");
    }
}

#[test]
fn a_watcher_stops_a_search() {
    struct Stop;
    impl Watcher for Stop {
        fn should_stop(&self) -> bool {
            true
        }
    }
    assert_eq!(player("mcts:sims=1000000000").analyze_seeded(&game(1)[0], 1, 1, &Stop).unwrap().nodes, 1);
}

#[test]
fn search_beats_mobility_which_beats_chance() {
    for sides in [["mcts:sims=50,habits=off", "mobility", "mobility"], ["mobility", "random", "random"]] {
        let [wins, draws, losses] = settings(&sides, 90).play(&Contest::new(Isa::best()), &()).unwrap().tally();
        assert!(wins > 45 && (draws, wins + losses) == (0, 90), "{sides:?}: {wins}");
    }
}

#[test]
fn reading_habits_wins_more_against_mobility() {
    let wins =
        |side| settings(&[side, "mobility", "mobility"], 120).play(&Contest::new(Isa::best()), &()).unwrap().tally()[0];
    assert!(wins("mcts:sims=100,playouts=64") > wins("mcts:sims=100,playouts=64,habits=off") + 10);
}

#[test]
fn a_match_needs_three_sides_and_has_no_sequential_test() {
    let refusal = |settings: Match| settings.play(&Contest::new(Isa::best()), &()).unwrap_err().to_string();
    assert_eq!(refusal(settings(&["random"; 2], 3)), "knights is for 3 sides, not 2");
    let mut tested = settings(&["random"; 3], 3);
    tested.sprt = "0,10".parse().ok();
    assert_eq!(refusal(tested), "a sequential test is for 2 sides, not 3");
}

/// A change of speed keeps it. A change of strength alters it, is judged by a match, and raises `PLAY_VERSION`.
#[test]
fn the_fingerprint_of_the_search_holds() {
    let (mut player, start) = (player("mcts:sims=300"), bitply_knights::Position::seeded_start(0, 0));
    let analysis = player.analyze(&start, 1, &mut Rng::new(0), Observer::default()).unwrap();
    assert_eq!((analysis.best.to_string().as_str(), analysis.depth), ("a2", 4));
    assert!((analysis.moves[0].value.unwrap() - 1.005_063_657_4).abs() < 1e-9, "{analysis:?}");
}
