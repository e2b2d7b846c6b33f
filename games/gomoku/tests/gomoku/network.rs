use crate::*;
use bitply_arena::matches::Match;
use bitply_arena::{Error, Output, Replace};
use bitply_core::simd::Isa;
use bitply_gomoku::{Contest, GameFile, Gomoku, LeafSearch, Network, NetworkEngine, Player, SelfPlay, serve_player};
use bitply_search::{Budget, MoveValue, Observer, PuctConfig};
use std::io::Cursor;
use std::path::Path;

fn player(text: &str, isa: Isa) -> Player {
    Player::new(&Gomoku::new(isa), &text.parse().unwrap()).unwrap()
}

/// The lines, the simulations and the network's evaluations.
fn search(player: &mut Player, position: &Position) -> (Vec<MoveValue<Point>>, u64, u64) {
    let analysis = player.analyze_seeded(position, 3, 0, &()).unwrap();
    (analysis.moves.to_vec(), analysis.nodes, player.evaluations())
}

fn quiet() -> Position {
    Position::from_pos("e5f6d7", size(9), Rule::Freestyle).unwrap()
}

#[test]
fn a_search_is_the_same_at_every_instruction_set_and_with_any_cache() {
    let (lines, nodes, evaluations) = search(&mut player("puct:sims=40,leaf_nodes=0", Isa::best()), &quiet());
    let with_leaves = search(&mut player("puct:sims=10,memory=9", Isa::best()), &quiet());
    assert!(nodes == 40 && (20..=40).contains(&evaluations), "{nodes} {evaluations}");
    for isa in Isa::available() {
        assert_eq!(search(&mut player("puct:sims=40,leaf_nodes=0,memory=0.5", isa), &quiet()).0, lines, "{isa}");
        assert_eq!(search(&mut player("puct:sims=10,memory=9", isa), &quiet()), with_leaves, "{isa}");
    }
}

#[test]
fn kept_activations_are_not_counted_as_evaluations() {
    let mut player = player("puct:sims=40,reuse=off,leaf_nodes=0", Isa::best());
    let [first, second] = [(); 2].map(|()| search(&mut player, &quiet()));
    assert!(first.0 == second.0 && second.2 < first.2 / 4);
    player.new_game();
    assert_eq!(search(&mut player, &quiet()), first);
}

#[test]
fn it_proves_wins_and_losses_and_stops_there() {
    let mut player = player("puct:sims=5000", Isa::best());
    let won = pos("h8a1i8a3j9a9j10o1", Rule::Freestyle);
    let (lines, nodes, _) = search(&mut player, &won);
    assert!(lines[0].value == Some(1.0) && nodes < 5_000, "{lines:?}");
    let (lost, ..) = search(&mut player, &won.play(lines[0].mv).unwrap());
    assert!(
        lost.iter().all(|entry| entry.value == Some(0.0) && entry.score.unwrap().plies_to_end().is_some()),
        "{lost:?}"
    );
}

#[test]
fn it_makes_allowed_moves_to_the_end_under_any_rule_if_told_to() {
    let rng = &mut Rng::new(6);
    let refusal = player("puct", Isa::best()).prepare(&pos("h8", Rule::Renju)).unwrap_err();
    assert!(refusal.to_string().contains("trained for freestyle, not for renju"));
    for threads in [1, 3] {
        let mut player =
            player(&format!("puct:sims=12,leaf_nodes=100,any_rule=on,memory=0.2,threads={threads}"), Isa::best());
        for round in 0..20 {
            let mut position = sprinkled(Size::new(5 + round % 3, 7).unwrap(), Rule::ALL[round % 5], [0.25, 0.2], rng);
            while let Some(analysis) = player.analyze(&position, 2, rng, Observer::default()) {
                assert!(position.moves().any(|point| point == analysis.best), "{position:?}");
                analysis.moves.iter().for_each(|entry| _ = winner_after(position, &entry.line));
                position = position.play(analysis.best).unwrap();
            }
            assert!(position.outcome().is_some());
        }
    }
}

#[test]
fn the_shipped_network_beats_mcts() {
    let mut contest = Contest::new(size(13), Rule::Freestyle);
    contest.openings = vec![Point::list("f6").unwrap()];
    let sides = ["puct:sims=20,leaf_nodes=0", "mcts:sims=1000"].map(|text| text.parse().unwrap());
    assert_eq!(
        Match::new(Clone::clone(&sides[0]), Clone::clone(&sides[1]), 4).play(&contest, &()).unwrap().tally(),
        [4, 0, 0]
    );
}

#[test]
fn a_search_allocates_nothing_even_when_its_memory_is_full() {
    let (mut config, mut budget) = (PuctConfig::default(), Budget::default());
    (config.memory, budget.count, budget.lines) = (200_000, Some(400), 5);
    let mut engine = NetworkEngine::new(Network::shipped(), config, Isa::best()).unwrap();
    let (position, mut leaves) = (quiet(), LeafSearch::default());
    leaves.nodes = 50;
    engine.set_leaf_search(leaves);
    engine.prepare(position.size(), position.rule()).unwrap();
    let counted = allocation_counter::measure(|| {
        let best = engine.search(&position, budget).unwrap().unwrap().best;
        assert_eq!(engine.search(&position.play(best).unwrap(), budget).unwrap().unwrap().nodes, 400);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn the_protocol_plays_by_the_network_and_says_what_it_cannot() {
    let requests = "START 9\nBEGIN\nINFO rule 4\nTURN 0,0\nINFO rule 0\nTURN 0,0\nINFO max_memory 20000000\nTURN 0,8\n";
    let mut output = Vec::new();
    serve_player(&"puct:sims=5".parse().unwrap(), Cursor::new(requests), &mut output, Isa::best(), 0).unwrap();
    let output = String::from_utf8(output).unwrap();
    for reply in ["nodes 5;", "\n4,4\nERROR the network was trained for freestyle", "ERROR max_memory must"] {
        assert!(output.contains(reply), "{output}");
    }
    assert!(serve_player(&"mcts".parse().unwrap(), Cursor::new(""), Vec::new(), Isa::best(), 0).is_err());
}

fn open(path: &Path, player: &str, side: usize, rule: Rule, seed: u64) -> Result<(SelfPlay, GameFile), Error> {
    let selfplay = SelfPlay::new(&player.parse()?, size(side), rule, seed, Isa::best())?;
    let file = GameFile::open(Output::claim(path, Replace::Anything)?, &selfplay, false)?;
    Ok((selfplay, file))
}

fn fill(path: &Path, player: &str, games: u64, threads: usize) -> Vec<u8> {
    let (selfplay, mut file) = open(path, player, 9, Rule::Freestyle, 3).unwrap();
    selfplay.fill(&mut file, games, threads, &()).unwrap();
    assert!(file.games() == games && file.positions() > games);
    std::fs::read(path).unwrap()
}

#[test]
fn self_play_gives_one_file_on_any_threads_and_after_any_cut() {
    for player in ["alphabeta:nodes=100,memory=0.1", "puct:sims=2,leaf_nodes=50,memory=2"] {
        let folder = tempfile::tempdir().unwrap();
        let (whole, path) = (fill(&folder.path().join("whole"), player, 4, 1), folder.path().join("cut"));
        // A kill leaves rows that the header does not count, and a copy that is cut short lacks some that it does.
        let killed = [fill(&path, player, 2, 2), vec![7; 999]].concat();
        for start in [&killed[..], &whole[..whole.len() / 2], &whole[..whole.len() - 1]] {
            std::fs::write(&path, start).unwrap();
            assert!(fill(&path, player, 4, 3) == whole, "{player}");
        }
        for (player, side, rule, seed, cause) in [
            (player, 10, Rule::Freestyle, 3, "no self-play file"),
            ("alphabeta:memory=1", 9, Rule::Caro, 3, "no self-play file"),
            (player, 9, Rule::Freestyle, 4, "its seed is 3, not 4"),
            ("alphabeta:nodes=101,memory=0.1", 9, Rule::Freestyle, 3, "another name, keys or weights"),
        ] {
            let refusal = open(&path, player, side, rule, seed).err().unwrap().to_string();
            assert!(refusal.contains(cause) && std::fs::read(&path).unwrap() == whole, "{refusal}");
        }
    }
}
