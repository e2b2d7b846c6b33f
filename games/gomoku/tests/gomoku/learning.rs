use crate::*;
use bitply_core::simd::Isa;
use bitply_gomoku::{Learned, Learner, Replay, Weights};

fn learner(games: u64) -> Learner {
    let mut learner = Learner::new(Rule::Renju, games);
    learner.boards = vec![(Rule::Freestyle, Size::new(8, 10).unwrap()), (Rule::Renju, size(9))];
    learner.nodes = 30;
    learner
}

fn learn(learner: &Learner, replay: Replay) -> Learned {
    learner.learn(replay, &(), |_| Ok(())).unwrap()
}

fn bytes(replay: &Replay) -> Vec<u8> {
    let mut bytes = Vec::new();
    replay.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn learning_repeats_exactly_and_lowers_the_losses() {
    let with = |threads, isa| {
        let mut learner = learner(6);
        (learner.threads, learner.isa) = (threads, isa);
        learn(&learner, Replay::default())
    };
    let first = with(1, Isa::SCALAR);
    assert!(first.replay.games() == 6 && Isa::available().all(|isa| with(3, isa).weights == first.weights));
    let (mut learner, mut losses) = (learner(320), Vec::new());
    learner.threads = 2;
    let learned = learner.learn(Replay::default(), &(), |learned| {
        losses.extend(learned.policy_loss);
        Ok(())
    });
    assert!(learned.unwrap().policy_loss.unwrap() < losses[0] - 0.1, "{losses:?}");
}

#[test]
fn games_survive_writing_and_a_run_goes_on_from_them() {
    let mut learner = learner(4);
    learner.from = Some(Weights::shipped());
    let first = learn(&learner, Replay::default());
    let read = Replay::from_bytes(&bytes(&first.replay)).unwrap();
    assert!(read == first.replay && read.latest_boards() == learner.boards);
    let more = learn(&learner, read).replay;
    assert!(more.games() == 8 && more.positions() != 2 * first.replay.positions());

    let retrained = learner.retrain(more.clone(), 2, &(), |_| ()).unwrap().unwrap();
    assert!(retrained.replay == more && retrained.weights != Weights::shipped());
}

#[test]
fn damaged_games_are_refused() {
    let whole = bytes(&learn(&learner(2), Replay::default()).replay);
    let last_move = |point: [u8; 2]| [&whole[..whole.len() - 8], &point, &whole[whole.len() - 6..]].concat();
    let taken = [whole[whole.len() - 16], whole[whole.len() - 15]];
    for (bytes, cause) in [
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (Weights::shipped().to_bytes(), "not the learner's games"),
        (last_move([31, 0]), "game 2 is damaged"),
        (last_move(taken), "game 2 is damaged"),
    ] {
        assert!(Replay::from_bytes(&bytes).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_run_that_is_resumed_early_learns_nearly_as_much_as_a_whole_one() {
    let (first, mut rest) = (learn(&learner(8), Replay::default()), learner(248));
    rest.from = Some(first.weights);
    let runs = [learn(&learner(256), Replay::default()), learn(&rest, first.replay), learn(&rest, Replay::default())];
    let [whole, resumed, fine_tuned] = runs.map(|learned| learned.policy_loss.unwrap());
    assert!((resumed - whole).abs() < (fine_tuned - whole) / 2.0, "{whole} {resumed} {fine_tuned}");
}

#[test]
fn retraining_that_is_stopped_gives_no_weights() {
    struct Stop;
    impl bitply_arena::Watcher for Stop {
        fn should_stop(&self) -> bool {
            true
        }
    }
    let replay = learn(&learner(2), Replay::default()).replay;
    assert!(learner(0).retrain(replay, 1, &Stop, |_| ()).unwrap().is_none());
}
