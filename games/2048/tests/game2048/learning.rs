//! Training, weight files and the player `ntuple`.

use crate::common::random_board;
use bitply_2048::ntuple::{Learner, Method, Network, NetworkError, NetworkEvaluator, Plan, Training};
use bitply_2048::{Board, Game2048, Move, Player};
use bitply_arena::SoloGame;
use bitply_core::simd::Isa;
use bitply_core::{Rng, Symmetry};
use safetensors::SafeTensors;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

fn plan(tuples: &str, stages: &str) -> Plan {
    let mut plan = Plan::default();
    (plan.tuples, plan.stages) = (tuples.parse().unwrap(), stages.parse().unwrap());
    plan
}

fn trained(plan: &Plan, training: &Training) -> Learner {
    let mut learner = Learner::new(plan, Method::default()).unwrap();
    learner.train(training, &(), |_| Ok(())).unwrap();
    learner
}

fn saved(learner: &Learner) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.safetensors");
    learner.save(&path).unwrap();
    (folder, path)
}

/// Every tensor, and so everything but the time.
fn tensors(learner: &Learner) -> Vec<u8> {
    let (_folder, path) = saved(learner);
    let bytes = fs::read(path).unwrap();
    bytes[8 + SafeTensors::read_metadata(&bytes).unwrap().0..].to_vec()
}

fn player(path: &Path, keys: &str) -> Player {
    Player::new(&Game2048::default(), &format!("ntuple:weights={},{keys}", path.display()).parse().unwrap()).unwrap()
}

#[test]
fn learning_pays_on_two_threads_and_search_pays_again() {
    let mut training = Training::games(1_500);
    training.threads = 2;
    let learner = trained(&plan("5x4", "none"), &training);
    assert_eq!(learner.record().games, 1_500);
    assert!(learner.record().mean_score() > Some(20_000.0) && learner.record().reached(2048) > Some(0.4));
    let (_folder, path) = saved(&learner);
    let mean = |keys: &str| {
        let (game, mut player) = (Game2048::default(), player(&path, keys));
        (0..40).map(|number| game.play(&mut player, 1, number, &()).unwrap().score).sum::<u32>() / 40
    };
    let greedy = mean("depth=1");
    assert!(greedy > 15_000 && mean("depth=2") > greedy);
}

#[test]
fn one_thread_learns_the_same_at_every_instruction_set_and_other_things_from_another_seed() {
    let learn = |isa, seed| {
        let mut training = Training::games(20);
        (training.isa, training.seed) = (isa, seed);
        tensors(&trained(&plan("012 456", "none"), &training))
    };
    let portable = learn(Isa::SCALAR, 1);
    assert!(Isa::available().all(|isa| learn(isa, 1) == portable) && learn(Isa::best(), 2) != portable);
}

#[test]
fn training_goes_on_from_a_file_as_it_would_from_memory() {
    let mut learner = trained(&plan("012 456 0145", "128 256 65536"), &Training::games(1_000));
    let (_folder, path) = saved(&learner);
    let mut resumed = Learner::resume(&path, |_, _| {}).unwrap();
    assert_eq!((resumed.method(), resumed.record().moves), (learner.method(), learner.record().moves));
    for learner in [&mut learner, &mut resumed] {
        learner.train(&Training::games(20), &(), |_| Ok(())).unwrap();
    }
    assert!(resumed.record().games == 1_020 && tensors(&resumed) == tensors(&learner));

    let refusal = |other: Plan| Learner::resume(&path, |plan, _| *plan = other).err().unwrap().to_string();
    assert!(refusal(plan("012 456", "128 256")).contains("cannot go on with others"));
    assert!(refusal(plan("012 456 0145", "256")).contains("must begin with those"));
}

#[test]
fn another_reader_finds_the_values_where_the_manual_says() {
    let learner = trained(&plan("012 0145", "128 65536"), &Training::games(1_500));
    let (_folder, path) = saved(&learner);
    let bytes = fs::read(&path).unwrap();
    let file = SafeTensors::deserialize(&bytes).unwrap();
    assert_eq!(file.tensor("weights.1").unwrap().shape(), [2, 16, 16, 16, 16], "only the stage that was reached opens");
    let weight = |name: &str, cells: &[usize], board: Board| {
        let stage = usize::from(board.largest_tile() >= 128);
        let index = cells.iter().fold(stage, |index, &cell| 16 * index + usize::from(board.exponents()[cell]));
        f32::from_le_bytes(file.tensor(name).unwrap().data().as_chunks().0[index])
    };
    let mut evaluator = NetworkEvaluator::new(Arc::new(Network::load(&path).unwrap()), Isa::best());
    for board in ["2,4,8,0/0,2,16,0/0,0,4,0/0,0,0,0", "256,64,8,2/16,8,4,0/2,0,0,0/0,0,0,0"] {
        let board: Board = board.parse().unwrap();
        let turned = Symmetry::ALL.map(|symmetry| board.transformed(symmetry));
        let both = |board| weight("weights.0", &[0, 1, 2], board) + weight("weights.1", &[0, 1, 4, 5], board);
        let value: f32 = turned.map(both).iter().sum();
        assert!(value > 100.0 && (value - evaluator.value(board)).abs() < 0.1, "{board}");
    }
}

#[test]
fn the_player_is_expectimax_by_the_book_and_allocates_nothing() {
    fn plain(evaluator: &mut NetworkEvaluator, board: Board, mv: Move, depth: u32) -> Option<f64> {
        let slide = Some(board.slide(mv)).filter(|slide| slide.moved)?;
        if depth == 1 {
            return Some(f64::from(slide.score) + f64::from(evaluator.value(slide.board).max(1.0)));
        }
        let mut mean = f64::from(slide.score);
        for cell in (0..16).filter(|&cell| slide.board.exponents()[cell] == 0) {
            for (tile, share) in [(2, 0.9), (4, 0.1)] {
                let mut tiles = slide.board.tiles();
                tiles[cell / 4][cell % 4] = tile;
                let replies = Move::ALL.map(|mv| plain(evaluator, Board::from_tiles(tiles).unwrap(), mv, depth - 1));
                let best = replies.into_iter().flatten().reduce(f64::max).unwrap_or(0.0);
                mean += best * share / f64::from(slide.board.empty_count());
            }
        }
        Some(mean)
    }
    let (learner, rng) = (trained(&plan("5x4", "none"), &Training::games(100)), &mut Rng::new(1));
    let (_folder, path) = saved(&learner);
    let evaluator = &mut NetworkEvaluator::new(Arc::new(learner.into_network()), Isa::best());
    for (depth, boards) in [(1, 300), (2, 200), (3, 10)] {
        let mut search = player(&path, &format!("depth={depth},cutoff=0,downgrade=off"));
        for board in Vec::from_iter((0..boards).map(|_| random_board(rng)).filter(|b| b.largest_tile() <= 16_384)) {
            let mut values = [None; 4];
            let counted = allocation_counter::measure(|| {
                values = crate::players::values(&mut search, board);
            });
            assert_eq!(counted.count_total, 0);
            for (value, plain) in values.into_iter().zip(Move::ALL.map(|mv| plain(evaluator, board, mv, depth))) {
                assert_eq!(value.is_some(), plain.is_some(), "{board}");
                assert!(value.zip(plain).is_none_or(|(a, b)| (a - b).abs() < 0.05), "{board}: {value:?} {plain:?}");
            }
        }
    }
    let values_of = |keys, board: &str| crate::players::values(&mut player(&path, keys), board.parse().unwrap());
    let [large, small] = ["16384,8,4,0/2,0,0,0/0,0,0,0/0,0,0,0", "8192,8,4,0/2,0,0,0/0,0,0,0/0,0,0,0"];
    assert_eq!(values_of("depth=2", large), values_of("depth=2", small));
}

#[test]
fn damaged_files_name_the_cause() {
    let (_folder, path) = saved(&trained(&plan("01 45", "none"), &Training::games(5)));
    let good = fs::read(&path).unwrap();
    let refusal = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Learner::resume(&path, |_, _| {}).err().map(|error| error.to_string())
    };
    let with = |at: usize, new: &[u8]| [&good[..at], new, &good[at + new.len()..]].concat();
    let replaced = |old: &str, new: &str| {
        with(good.windows(old.len()).position(|window| window == old.as_bytes()).unwrap(), new.as_bytes())
    };
    let data = 8 + SafeTensors::read_metadata(&good).unwrap().0;
    for (bytes, cause) in [
        (replaced(r#""version":"1""#, r#""version":"2""#), "format version \"2\""),
        (replaced("2048-ntuple", "2048-ladder"), "another kind"),
        (replaced("01 45", "01 44"), "repeats the cell 4"),
        (replaced("01 45", "01 4g"), "leaves the board"),
        (replaced("01 45", "014 5"), "weights.0 must be"),
        (replaced("01 45", "01   "), "no tuple for weights.1"),
        (with(data + 8, &f32::NAN.to_le_bytes()), "weights.0 holds NaN"),
        ([&good[..], b"\n"].concat(), "1 bytes after its last tensor"),
        (b"seconds,games\n1,2\n".to_vec(), "does not start as one"),
    ] {
        assert!(refusal(&bytes).is_some_and(|message| message.contains(cause)), "{cause}: {:?}", refusal(&bytes));
    }
    for length in (0..good.len()).step_by(37) {
        assert!(refusal(&good[..length]).unwrap().contains("cut short"), "{length}");
    }
    // Whatever one wrong byte in the header does, it is no panic.
    let refused = (0..data).filter(|&at| refusal(&with(at, b"9")).is_some()).count();
    assert!(refused > data / 2 && refusal(&good).is_none());
}

#[test]
fn a_network_is_refused_by_the_size_of_its_weights_and_their_rates() {
    let (mut plan, mut method) = (plan("0123456 0123457", "16384"), Method::default());
    assert!(matches!(Learner::new(&plan, method), Err(NetworkError::TooLarge { needed, .. }) if needed == 8 << 30));
    (plan.memory, method.coherence) = (1 << 30, false);
    assert!(matches!(Learner::new(&plan, method), Err(NetworkError::TooLarge { needed, .. }) if needed == 4 << 30));
}
