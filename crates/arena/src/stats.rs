//! Means and fractions with their 95% intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::{Data, Median, Statistics};

/// The normal distribution's two-sided 95% point.
const Z: f64 = 1.959_963_984_540_054;

/// The middle and the spread of a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The size of the sample.
    pub count: usize,
    /// Its mean.
    pub mean: f64,
    /// Its median.
    pub median: f64,
    /// Its sample standard deviation; 0 for a single value.
    pub sd: f64,
    /// Half the width of the mean's 95% interval, by Student's t. A single value has none.
    pub margin: Option<f64>,
}

impl Summary {
    /// `None` for an empty sample.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let (count, size) = (values.len(), values.len() as f64);
        let sd = if count > 1 { values.iter().std_dev() } else { 0.0 };
        (count > 0).then(|| Self {
            count,
            mean: values.iter().sum::<f64>() / size,
            sd,
            margin: student(size - 1.0).map(|t| t * sd / size.sqrt()),
            median: Data::new(values).median(),
        })
    }

    /// The 95% interval of the mean.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.margin.map(|margin| [self.mean - margin, self.mean + margin])
    }
}

/// The mean and the range of a sample that is too large to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Running {
    count: u64,
    sum: f64,
    /// Of the distances from the mean, by Welford's update.
    squares: f64,
    range: Option<[f64; 2]>,
}

impl Running {
    /// Takes in a value.
    pub fn add(&mut self, value: f64) {
        let before = self.mean().unwrap_or(value);
        (self.count, self.sum) = (self.count + 1, self.sum + value);
        self.squares += (value - before) * (value - self.sum / self.count as f64);
        self.range = Some(self.range.map_or([value; 2], |[least, most]| [least.min(value), most.max(value)]));
    }

    /// How many values there were.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// The least and the greatest.
    pub fn range(&self) -> Option<[f64; 2]> {
        self.range
    }

    /// The 95% interval of the mean, by Student's t. A single value has none.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let (mean, size) = (self.mean()?, self.count as f64);
        let margin = student(size - 1.0)? * (self.squares / (size - 1.0) / size).sqrt();
        Some([mean - margin, mean + margin])
    }
}

fn student(freedom: f64) -> Option<f64> {
    // Far out, the inverse beta function loses digits, and the first term of the series is exact enough.
    if freedom > 1_000.0 {
        return Some(Z + (Z.powi(3) + Z) / (4.0 * freedom));
    }
    StudentsT::new(0.0, 1.0, freedom).ok().map(|t| t.inverse_cdf(0.975))
}

/// Wilson's 95% interval for a fraction, which holds up at none and at all.
pub fn fraction_interval(hits: usize, tries: usize) -> [f64; 2] {
    if tries == 0 {
        return [0.0, 1.0];
    }
    let lower = |hits: usize| {
        let (hits, tries) = (hits as f64, tries as f64);
        let reach = Z * (hits * (tries - hits) / tries + Z * Z / 4.0).sqrt();
        if hits == 0.0 { 0.0 } else { (hits + Z * Z / 2.0 - reach) / (tries + Z * Z) }
    };
    [lower(hits), 1.0 - lower(tries.saturating_sub(hits))]
}
