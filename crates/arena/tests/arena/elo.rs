//! Elo intervals and the sequential test, by simulation.

use bitply_arena::matches::{Hypothesis, Pentanomial, Sprt};
use bitply_core::Rng;

/// Adds a pair. Its opening favours one seat by `bias`, and up to `draws` of the games are drawn.
fn add_pair(pairs: &mut Pentanomial, elo: f64, [bias, draws]: [f64; 2], rng: &mut Rng) {
    let score = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
    let halves = [score + bias, score - bias].map(|score| {
        let (drawn, luck) = (draws * 2.0 * score.min(1.0 - score), rng.unit());
        usize::from(luck < score - drawn / 2.0) + usize::from(luck < score + drawn / 2.0)
    });
    pairs.0[halves[0] + halves[1]] += 1;
}

#[test]
fn the_sequential_test_errs_one_time_in_twenty() {
    let (sprt, rng) = (Sprt::new(0.0, 50.0).unwrap(), &mut Rng::new(1));
    for kind in [[0.0, 0.0], [0.35, 0.0], [0.1, 0.6]] {
        for (elo, wrong) in [(0.0, Hypothesis::H1), (50.0, Hypothesis::H0)] {
            let mut run = || {
                let mut pairs = Pentanomial::default();
                while sprt.verdict(&pairs).is_none() {
                    add_pair(&mut pairs, elo, kind, rng);
                }
                sprt.verdict(&pairs)
            };
            let errors = (0..1_000).filter(|_| run() == Some(wrong)).count();
            assert!((20..=68).contains(&errors), "{errors} errors in 1,000 at {elo} Elo, {kind:?}");
        }
    }
}

#[test]
fn the_interval_holds_the_truth_nineteen_times_in_twenty() {
    let rng = &mut Rng::new(2);
    for (elo, kind, count) in [(0.0, [0.0, 0.0], 50), (100.0, [0.3, 0.1], 100), (-300.0, [0.0, 0.3], 20)] {
        let mut covers = || {
            let mut pairs = Pentanomial::default();
            (0..count).for_each(|_| add_pair(&mut pairs, elo, kind, rng));
            pairs.interval().is_some_and(|[low, high]| (low..high).contains(&elo))
        };
        let hits = (0..1_000).filter(|_| covers()).count();
        assert!((925..=985).contains(&hits), "{hits} of 1,000 at {elo} Elo");
    }
}

#[test]
fn known_counts_give_known_figures() {
    // Its mean is 0.6, and its standard error 0.00255: 70.4 Elo, and 3.6 to each side.
    let pairs = Pentanomial([500, 1_000, 4_000, 3_000, 1_500]);
    let [low, high] = pairs.interval().unwrap();
    assert!((pairs.elo().unwrap() - 70.44).abs() < 0.01 && (low - 66.8).abs() < 0.1 && (high - 74.06).abs() < 0.1);
    let (sweep, level) = (Pentanomial([0, 0, 0, 0, 10]), Pentanomial([0, 0, 10, 0, 0]));
    let [low, high] = sweep.interval().unwrap();
    assert!(low > 200.0 && low < sweep.elo().unwrap() && sweep.elo().unwrap() < 1_000.0 && high == f64::INFINITY);
    assert!(level.elo() == Some(0.0) && level.interval().unwrap()[1] > 30.0);
    assert_eq!((Pentanomial::default().elo(), Pentanomial::default().interval()), (None, None));
    assert!(["5,0", "0,0", "0", "0,inf", "nan,1"].iter().all(|text| text.parse::<Sprt>().is_err()));
}
