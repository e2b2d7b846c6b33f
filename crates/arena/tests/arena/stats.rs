//! Intervals against values from the tables.

use bitply_arena::stats::{Summary, fraction_interval};

fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

#[test]
fn a_small_sample_uses_students_t() {
    let summary = Summary::of([4.0, 1.0, 3.0, 12.0]).unwrap();
    assert_eq!((summary.count, summary.mean, summary.median), (4, 5.0, 3.5));
    assert_near(summary.sd, (70.0_f64 / 3.0).sqrt());
    assert_near(summary.margin.unwrap() / (summary.sd / 2.0), 3.18245);
}

#[test]
fn large_samples_approach_the_normal_interval() {
    for (count, t) in [(101, 1.98397), (1_001, 1.96234), (1_002, 1.96234), (1_000_000, 1.95997)] {
        let summary = Summary::of((0..count).map(|index| f64::from(index % 7))).unwrap();
        assert_near(summary.margin.unwrap() * f64::from(count).sqrt() / summary.sd, t);
    }
}

#[test]
fn one_value_has_no_interval_and_none_has_no_summary() {
    let summary = Summary::of([8.0]).unwrap();
    assert_eq!((summary.mean, summary.median, summary.sd, summary.interval()), (8.0, 8.0, 0.0, None));
    assert_eq!(Summary::of([]), None);
}

#[test]
fn fractions_use_wilsons_interval() {
    for (hits, tries, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (20, 20, 0.8389, 1.0)] {
        let [found_low, found_high] = fraction_interval(hits, tries);
        assert_near(found_low, low);
        assert_near(found_high, high);
    }
}

#[test]
fn a_running_sample_agrees_with_a_kept_one() {
    let (values, mut running) =
        ([1e9 + 4.0, 1e9 + 7.0, 1e9 - 13.0, 1e9 + 16.0], bitply_arena::stats::Running::default());
    assert_eq!((running.mean(), running.interval()), (None, None));
    values.into_iter().for_each(|value| running.add(value));
    let (kept, interval) = (Summary::of(values).unwrap(), running.interval().unwrap());
    assert_eq!((running.count(), running.mean(), running.range()), (4, Some(kept.mean), Some([values[2], values[3]])));
    assert!((interval[1] - kept.interval().unwrap()[1]).abs() < 1e-5, "{interval:?}");
}
