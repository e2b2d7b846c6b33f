use crate::*;
use bitply_arena::matches::Match;
use bitply_arena::playable::{check, with_rules};
use bitply_core::simd::Isa;
use bitply_gomoku::{Contest, Engine, Gomoku, Player, best_lines};
use bitply_search::{Analysis, Budget, Mcts, MctsConfig, NoEvaluator, Observer};

fn player(text: &str) -> Player {
    Player::new(&Gomoku::new(Isa::best()), &text.parse().unwrap()).unwrap()
}

fn analysis<'a>(player: &'a mut Player, position: &Position) -> Analysis<'a, Point> {
    player.analyze(position, 1, &mut Rng::new(0), Observer::default()).unwrap()
}

#[test]
fn the_game_passes_the_shared_checks() {
    for rules in ["size=5x6", "size=6,rule=renju"] {
        let findings = check(&with_rules::<Gomoku>(rules, Isa::best()).unwrap(), 2, 0);
        assert!(findings.iter().all(|finding| finding.failure.is_none()), "{findings:?}");
    }
}

#[test]
fn every_player_makes_allowed_moves_to_the_end() {
    let rng = &mut Rng::new(5);
    for name in [
        "alphabeta:nodes=200,memory=0.1",
        "alphabeta:depth=2,threads=2,memory=0.1",
        "alphabeta:level=1,memory=0.1",
        "alphabeta:level=6,memory=0.1",
        "mcts:sims=20,memory=1",
        "random",
    ] {
        let mut player = player(name);
        for round in 0..25 {
            let mut position = sprinkled(Size::new(5 + round % 4, 9).unwrap(), Rule::ALL[round % 5], [0.2, 0.15], rng);
            while let Some(found) = player.analyze(&position, 2, rng, Observer::default()) {
                assert!(position.moves().any(|point| point == found.best), "{name} {position:?}");
                best_lines(&found, 2).iter().for_each(|entry| _ = winner_after(position, &entry.line));
                position = position.play(found.best).unwrap();
            }
            assert!(position.outcome().is_some());
        }
    }
}

#[test]
fn both_searches_win_and_block() {
    for name in ["alphabeta:depth=1", "mcts:sims=30000"] {
        let best = |moves| {
            player(name)
                .best_move(&Position::from_pos(moves, size(9), Rule::Freestyle).unwrap(), &mut Rng::new(1), &())
                .unwrap()
        };
        assert_eq!([best("b2a2c2a9d2c9e2i9"), best("b2a2c2a9d2c9e2")], ["f2".parse().unwrap(); 2], "{name}");
    }
}

#[test]
fn alphabeta_beats_mcts_which_beats_random() {
    for (a, b) in [("alphabeta:nodes=300", "mcts:sims=500"), ("mcts:sims=1000", "random")] {
        let mut contest = Contest::new(size(9), Rule::Freestyle);
        contest.openings = vec![Point::list("c3").unwrap()];
        let score = Match::new(a.parse().unwrap(), b.parse().unwrap(), 10).play(&contest, &()).unwrap();
        assert_eq!(score.tally(), [10, 0, 0], "{a}");
    }
}

#[test]
fn searches_allocate_nothing() {
    for rule in [Rule::Freestyle, Rule::Renju] {
        let position = pos("h8i9g10j7e5", rule);
        let mut mcts = Mcts::new(Gomoku::new(Isa::best()), NoEvaluator, MctsConfig::default()).unwrap();
        let (mut engine, mut budget) = (Engine::new(Engine::default_config(), Isa::best()).unwrap(), Budget::default());
        engine.prepare(rule);
        budget.count = Some(20_000);
        let allocations = allocation_counter::measure(|| {
            assert_eq!(mcts.search(&position, Budget::count(1_000), &mut Rng::new(1)).unwrap().nodes, 1_000);
            assert_eq!(engine.search(&position, budget).unwrap().nodes, 20_000);
        });
        assert_eq!(allocations.count_total, 0);
    }
}

/// A beginner's move: the point that lengthens or blocks the longest run, with no look ahead.
fn beginners_move(position: &Position, rng: &mut Rng) -> Point {
    let run = |point: Point, colour, (dx, dy): (isize, isize)| {
        let at = |n: isize| {
            position.size().point(point.x().checked_add_signed(dx * n)?, point.y().checked_add_signed(dy * n)?)
        };
        [1, -1]
            .map(|sign| (1..5).take_while(|n| at(sign * n).and_then(|it| position.at(it)) == Some(colour)).count())
            .iter()
            .sum::<usize>()
    };
    let worth = |point, colour| {
        [(1, 0), (0, 1), (1, 1), (1, -1)].map(|line| 8_u32.pow(run(point, colour, line) as u32)).iter().sum::<u32>()
    };
    let own = position.to_move();
    position.moves().map(|point| (2 * worth(point, own) + worth(point, !own), rng.below(1_000), point)).max().unwrap().2
}

#[test]
fn a_beginner_beats_the_lowest_level_and_the_levels_rise() {
    let rng = &mut Rng::new(7);
    let beginners_wins = [1, 5, 8].map(|level| {
        let mut player = player(&format!("alphabeta:level={level},memory=0.1"));
        let wins = (0..40).filter(|game| {
            let (beginner, mut position) = ([Colour::Black, Colour::White][game % 2], pos("h8", Rule::Freestyle));
            while position.outcome().is_none() {
                let is_beginners = position.to_move() == beginner;
                let point = if is_beginners {
                    beginners_move(&position, rng)
                } else {
                    player.best_move(&position, rng, &()).unwrap()
                };
                position = position.play(point).unwrap();
            }
            position.outcome().unwrap().winner() == Some(beginner)
        });
        wins.count()
    });
    assert!(beginners_wins[0] > 20 && beginners_wins[1] < 15 && beginners_wins[2] == 0, "{beginners_wins:?}");
}

#[test]
fn a_renju_match_game_is_drawn_at_200_stones() {
    // Pairs of stones that shift by two in each row, so that no three are in line.
    let colour = |point: &Point| (point.x() / 2 + point.y()) % 2;
    let [black, white] = [0, 1].map(|side| Vec::from_iter(size(20).points().filter(|point| colour(point) == side)));
    let moves = Vec::from_iter(black.into_iter().zip(white).flat_map(<[Point; 2]>::from).take(199));
    let stones = [Rule::Renju, Rule::Standard].map(|rule| {
        let (folder, mut contest) = (tempfile::tempdir().unwrap(), Contest::new(size(20), rule));
        contest.openings = vec![moves.clone()];
        let mut play = Match::new("random".parse().unwrap(), "random".parse().unwrap(), 2);
        play.out = Some(folder.path().join("games"));
        play.play(&contest, &()).unwrap();
        std::fs::read_to_string(folder.path().join("games")).unwrap().matches("a draw at 200 stones").count()
    });
    assert_eq!(stones, [2, 0]);
}

#[test]
fn the_engines_show_their_analysis_as_it_improves() {
    let position = Position::from_pos("e5f6", Size::new(9, 9).unwrap(), Rule::Freestyle).unwrap();
    for name in ["alphabeta:nodes=5000,memory=1", "puct:sims=600,leaf_nodes=0,memory=20"] {
        let (mut nodes, rng) = (Vec::new(), &mut Rng::new(0));
        let show = &mut |analysis: &Analysis<Point>| nodes.push(analysis.nodes);
        let last = player(name).analyze(&position, 2, rng, Observer::default().showing(show)).unwrap().nodes;
        nodes.push(last);
        assert!(nodes.len() >= 3 && nodes.is_sorted() && nodes[0] < nodes[1], "{name}: {nodes:?}");
    }
}

/// A change of speed keeps these. A change of strength alters them, is judged by a match, and raises `PLAY_VERSION`.
#[test]
fn the_fingerprints_of_the_searches_hold() {
    for (text, moves, rule, counts) in [
        ("alphabeta:depth=15", "j10k11m9k9", Rule::Freestyle, [69_887, 0]),
        ("alphabeta:depth=15", "c19d17f15", Rule::Freestyle, [31_470, 0]),
        ("alphabeta:depth=15", "h8i9g10j7e5", Rule::Renju, [182_583, 0]),
        ("alphabeta:depth=15", "d4e6g5f3", Rule::Caro, [55_060, 0]),
        ("alphabeta:depth=4,selective=off", "j10k11m9k9", Rule::Freestyle, [13_447, 0]),
        ("puct:sims=300,leaf_nodes=0", "j10k11m9k9", Rule::Freestyle, [300, 295]),
    ] {
        let position = Position::from_pos(moves, rule.usual_size(), rule).unwrap();
        let mut player = player(text);
        assert_eq!([analysis(&mut player, &position).nodes, player.evaluations()], counts, "{text} {moves}");
    }
    let position = Position::from_pos("j10k11m9k9", size(20), Rule::Freestyle).unwrap();
    for (text, value) in [("puct:sims=300,leaf_nodes=0", 0.898_439_072_1), ("mcts:sims=2000", 0.724_137_931_0)] {
        let found = analysis(&mut player(text), &position).chosen().value.unwrap();
        assert!((found - value).abs() < 1e-9, "{text}: {found}");
    }
    assert_eq!(bitply_gomoku::Solver::default().solve(&pos("h8a1i8a3j9a9j10o1", Rule::Renju)).nodes, 104_628);

    let nodes = |keys: &str| analysis(&mut player(&format!("alphabeta:depth=14{keys}")), &position).nodes;
    assert_eq!(nodes(",aspiration=30,futility=144,lmr_moves=1.33,killer=1,history=1.5"), nodes(""));
    let margins = "aspiration futility futility_per_ply razoring razoring_per_ply";
    let reductions = "lmr_prior lmr_prior_per_ply lmr_moves lmr_pv lmr_improving lmr_cut lmr_threat lmp threat_cost";
    let others = "fail_high iir singular after_alpha killer counter_move history";
    for key in [margins, reductions, others].iter().flat_map(|keys| keys.split(' ')) {
        let value = if margins.contains(key) { 1.0 } else { 0.1 };
        assert_ne!(nodes(&format!(",{key}={value}")), nodes(""), "{key}");
    }
}
