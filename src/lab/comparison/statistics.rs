//! Paired tests and effect sizes on plain numbers. Every p-value is two-sided.

use rand::Rng as _;

use crate::model::seeded;

/// The `fraction` quantile of sorted values, interpolated between neighbours.
pub(crate) fn quantile(sorted: &[f64], fraction: f64) -> Option<f64> {
    let at = fraction * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[at.floor() as usize], sorted[at.ceil() as usize]);
    Some(if below == above { below } else { below + (above - below) * at.fract() })
}

/// The median, where `None` is a failure and larger than any number. It exists only if more
/// than half of the values do.
pub(crate) fn censored_median(values: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().map(|value| value.unwrap_or(f64::INFINITY)).collect();
    values.sort_unstable_by(f64::total_cmp);
    quantile(&values, 0.5).filter(|median| median.is_finite())
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// The exact test that wins and losses are equally likely. On the instances that just one of
/// two solvers finished, it is McNemar's exact test.
pub(crate) fn sign_test(wins: usize, losses: usize) -> f64 {
    if wins.abs_diff(losses) <= 1 {
        return 1.0;
    }
    let trials = wins + losses;
    let log_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    let log_common = log_factorial(trials) - trials as f64 * std::f64::consts::LN_2;
    let chance = |k: usize| (log_common - log_factorial(k) - log_factorial(trials - k)).exp();
    (2.0 * (0..=wins.min(losses)).map(chance).sum::<f64>()).min(1.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SignedRanks {
    pub p: f64,
    /// Whether the negative differences hold more of the ranks.
    pub leans_negative: bool,
}

/// Wilcoxon's signed-rank test. Zeros are dropped and ties share their rank. It is exact or
/// approximate just where SciPy's default is.
pub(crate) fn wilcoxon(differences: &[f64]) -> SignedRanks {
    let mut kept: Vec<f64> = differences.iter().copied().filter(|difference| *difference != 0.0).collect();
    kept.sort_unstable_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Doubled, so that a shared rank is whole.
    let mut ranks = Vec::with_capacity(kept.len());
    let mut has_ties = kept.len() < differences.len();
    for tied in kept.chunk_by(|a, b| a.abs() == b.abs()) {
        has_ties |= tied.len() > 1;
        ranks.extend(std::iter::repeat_n(2 * ranks.len() + tied.len() + 1, tied.len()));
    }
    let total: usize = ranks.iter().sum();
    let positive: usize =
        ranks.iter().zip(&kept).filter(|(_, value)| **value > 0.0).map(|(rank, _)| rank).sum();
    let smaller = positive.min(total - positive);
    let p = if kept.is_empty() {
        1.0
    } else if differences.len() <= if has_ties { 13 } else { 50 } {
        2.0 * chance_of_sum_at_most(&ranks, smaller)
    } else {
        let deviation = ranks.iter().map(|rank| (*rank as f64).powi(2)).sum::<f64>().sqrt() / 2.0;
        libm::erfc((total as f64 / 2.0 - smaller as f64) / deviation / std::f64::consts::SQRT_2)
    };
    SignedRanks { p: p.min(1.0), leans_negative: 2 * positive < total }
}

/// The chance that a random subset of `ranks` sums to `bound` or less.
fn chance_of_sum_at_most(ranks: &[usize], bound: usize) -> f64 {
    let mut chances = vec![0.0; bound + 1];
    chances[0] = 1.0;
    for rank in ranks {
        for sum in (0..=bound).rev() {
            chances[sum] = (chances[sum] + sum.checked_sub(*rank).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    chances.iter().sum()
}

/// Holm's step-down correction, in the order given.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let mut corrected = p_values.to_vec();
    let mut highest: f64 = 0.0;
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max((p_values.len() - rank) as f64 * p_values[index]);
        corrected[index] = highest.min(1.0);
    }
    corrected
}

/// A geometric mean of ratios.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ratio {
    pub mean: f64,
    /// The 95% percentile bootstrap interval. One ratio gives none.
    pub interval: Option<[f64; 2]>,
    pub instances: usize,
}

impl Ratio {
    /// The seed is fixed, so that the same results always give the same report.
    pub fn of_logs(logs: &[f64], resamples: usize) -> Option<Self> {
        let mean_log = mean(logs.iter().copied())?;
        let (mut rng, count) = (seeded(0), logs.len() as u32);
        let mut resample = |_| (0..count).map(|_| logs[rng.random_range(0..count) as usize]).sum::<f64>();
        let mut sums: Vec<f64> = (0..if count > 1 { resamples } else { 0 }).map(&mut resample).collect();
        sums.sort_unstable_by(f64::total_cmp);
        let bound = |fraction| quantile(&sums, fraction).map(|sum| (sum / f64::from(count)).exp());
        let interval = bound(0.025).zip(bound(0.975)).map(Into::into);
        Some(Self { mean: mean_log.exp(), interval, instances: logs.len() })
    }

    pub fn inverse(self) -> Self {
        let interval = self.interval.map(|[low, high]| [high.recip(), low.recip()]);
        Self { mean: self.mean.recip(), interval, ..self }
    }
}

/// The expected values are SciPy 1.17's: `wilcoxon`, `binomtest`, `gmean` and `bootstrap`.
#[cfg(test)]
mod tests {
    use super::*;

    fn sawtooth(count: u32, modulus: u32, shift: f64) -> Vec<f64> {
        (1..=count).map(|index| f64::from(index * 37 % modulus) - shift).collect()
    }

    #[track_caller]
    fn assert_close(found: f64, expected: f64, tolerance: f64) {
        assert!((found / expected - 1.0).abs() < tolerance, "{found} is not {expected}");
    }

    #[test]
    fn wilcoxon_matches_scipy_with_and_without_ties_and_zeros() {
        for (count, modulus, shift, p) in [
            (10, 101, 30.25, 0.064453125),
            (30, 101, 38.25, 0.029325857758522034),
            (50, 101, 42.25, 0.056738698656332076),
            (51, 101, 42.25, 0.04290137994401204),
            (12, 7, 2.0, 0.109375),
            (13, 5, 1.5, 0.2509765625),
            (14, 5, 1.5, 0.12625969805232576),
            (40, 11, 4.0, 0.05628422869397054),
            (2000, 1009, 480.0, 0.0006443152304797277),
        ] {
            let test = wilcoxon(&sawtooth(count, modulus, shift));
            assert_close(test.p, p, 1e-9);
            assert!(!test.leans_negative);
        }
    }

    #[test]
    fn the_sign_test_matches_scipy() {
        for (wins, losses, p) in [
            (0, 5, 0.0625),
            (9, 1, 0.021484375),
            (7, 13, 0.26317596435546875),
            (10, 10, 1.0),
            (40, 61, 0.046044066929342785),
            (4900, 5100, 0.04658552770494645),
            (3, 200, 2.1693555718929497e-55),
        ] {
            assert_close(sign_test(wins, losses), p, 1e-9);
        }
    }

    #[test]
    fn the_ratio_matches_scipy_to_within_resampling_noise() {
        let logs: Vec<f64> = sawtooth(60, 101, 30.25).iter().map(|value| value / 50.0).collect();
        let ratio = Ratio::of_logs(&logs, 5_000).unwrap();
        assert_close(ratio.mean, 1.5194270656875661, 1e-12);
        assert_close(ratio.interval.unwrap()[0], 1.3117, 0.01);
        assert_close(ratio.interval.unwrap()[1], 1.7594, 0.01);
    }

    #[test]
    fn holm_steps_down_and_never_decreases() {
        assert_eq!(holm(&[0.125, 0.03125, 0.75, 0.15625]), [0.375, 0.125, 0.75, 0.375]);
    }

    #[test]
    fn a_median_needs_more_than_half_to_finish() {
        assert_eq!(censored_median([Some(3.0), None, Some(1.0)]), Some(3.0));
        assert_eq!(censored_median([Some(3.0), None, Some(1.0), Some(2.0)]), Some(2.5));
        assert_eq!(censored_median([Some(3.0), None]), None);
        assert_eq!(censored_median([None, None]), None);
    }

    #[test]
    fn empty_and_tied_samples_give_no_nan() {
        assert_eq!([wilcoxon(&[]).p, wilcoxon(&[0.0; 99]).p, wilcoxon(&[1.0]).p, sign_test(0, 0)], [1.0; 4]);
        assert_eq!((Ratio::of_logs(&[], 9), mean([]), censored_median([])), (None, None, None));
        assert_eq!(Ratio::of_logs(&[0.0], 9), Some(Ratio { mean: 1.0, interval: None, instances: 1 }));
    }
}
