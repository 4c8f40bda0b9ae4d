//! Paired tests and effect sizes on plain numbers. Every p-value is two-sided.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, SQRT_2};

/// The level of every test. Intervals have the matching confidence, 95%.
pub(super) const SIGNIFICANCE: f64 = 0.05;
/// Fewer ratios than this get no interval.
const LEAST_FOR_INTERVAL: usize = 3;
/// Up to these sizes of sample Wilcoxon's test is exact, as SciPy's is by default.
const MOST_EXACT_WITHOUT_TIES: usize = 50;
const MOST_EXACT_WITH_TIES: usize = 13;
/// With more degrees of freedom, a short series gives Student's t to ten figures.
const MOST_EXACT_DEGREES: usize = 200;
/// The 97.5% quantile of the normal distribution.
const NORMAL_CRITICAL_VALUE: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PValue {
    pub raw: f64,
    /// After Holm's correction.
    pub corrected: f64,
}

impl PValue {
    /// That of a test which stands alone.
    pub(super) fn new(raw: f64) -> Self {
        Self { raw, corrected: raw }
    }

    pub(super) fn is_significant(self) -> bool {
        self.corrected < SIGNIFICANCE
    }
}

/// The middle value, or halfway between the middle two. Values may be infinite.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut sorted: Vec<f64> = values.into_iter().collect();
    sorted.sort_unstable_by(f64::total_cmp);

    let last = sorted.len().checked_sub(1)?;
    Some(f64::midpoint(sorted[last / 2], sorted[last.div_ceil(2)]))
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut count = 0_usize;
    let mut sum = 0.0;
    for value in values {
        count += 1;
        sum += value;
    }
    if count == 0 { None } else { Some(sum / count as f64) }
}

/// The exact test that wins and losses are equally likely. On the instances that just one of
/// two solvers finished, it is McNemar's exact test.
fn sign_test(wins: usize, losses: usize) -> f64 {
    if wins.abs_diff(losses) <= 1 {
        return 1.0;
    }

    // The binomial tail, in logarithms, since its factorials would overflow.
    let trials = wins + losses;
    let shared = log_factorial(trials) - trials as f64 * LN_2;
    let mut tail = 0.0;
    for successes in 0..=wins.min(losses) {
        tail += (shared - log_factorial(successes) - log_factorial(trials - successes)).exp();
    }
    (2.0 * tail).min(1.0)
}

fn log_factorial(number: usize) -> f64 {
    libm::lgamma(number as f64 + 1.0)
}

/// The largest p-value that the sign test can give a leader, whichever of its possible losses are real.
pub(super) fn lead_test(sure_wins: usize, possible_losses: usize) -> f64 {
    if sure_wins > possible_losses { sign_test(sure_wins, possible_losses) } else { 1.0 }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SignedRanks {
    pub p: f64,
    /// Whether the negative differences hold more of the ranks.
    pub leans_negative: bool,
}

/// Wilcoxon's signed-rank test. Zeros are dropped and ties share their rank.
pub(super) fn wilcoxon(differences: &[f64]) -> SignedRanks {
    let mut kept: Vec<f64> = differences.iter().copied().filter(|difference| *difference != 0.0).collect();
    if kept.is_empty() {
        return SignedRanks { p: 1.0, leans_negative: false };
    }
    kept.sort_unstable_by(|a, b| a.abs().total_cmp(&b.abs()));

    // Ranks are doubled, so that a shared one is whole.
    let mut ranks: Vec<usize> = Vec::with_capacity(kept.len());
    let mut positive_sum = 0;
    let mut has_ties = kept.len() < differences.len();
    for tied in kept.chunk_by(|a, b| a.abs() == b.abs()) {
        let rank = 2 * ranks.len() + tied.len() + 1;
        ranks.extend(std::iter::repeat_n(rank, tied.len()));
        positive_sum += rank * tied.iter().filter(|difference| **difference > 0.0).count();
        has_ties |= tied.len() > 1;
    }
    let total: usize = ranks.iter().sum();
    let smaller_sum = positive_sum.min(total - positive_sum);

    let most_exact = if has_ties { MOST_EXACT_WITH_TIES } else { MOST_EXACT_WITHOUT_TIES };
    let p = if differences.len() <= most_exact {
        2.0 * chance_of_sum_at_most(&ranks, smaller_sum)
    } else {
        // The sum of many ranks with random signs is close to normal.
        let deviation = ranks.iter().map(|rank| (*rank as f64).powi(2)).sum::<f64>().sqrt() / 2.0;
        let score = (total as f64 / 2.0 - smaller_sum as f64) / deviation;
        libm::erfc(score / SQRT_2)
    };
    SignedRanks { p: p.min(1.0), leans_negative: 2 * positive_sum < total }
}

/// The chance that a random subset of `ranks` sums to `bound` or less.
fn chance_of_sum_at_most(ranks: &[usize], bound: usize) -> f64 {
    // For each sum, its chance among the subsets of the ranks so far.
    let mut chances = vec![0.0; bound + 1];
    chances[0] = 1.0;
    for &rank in ranks {
        for sum in (0..=bound).rev() {
            let with_rank = if sum >= rank { chances[sum - rank] } else { 0.0 };
            chances[sum] = (chances[sum] + with_rank) / 2.0;
        }
    }
    chances.iter().sum()
}

/// Holm's step-down correction, in the order given.
pub(super) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut smallest_first: Vec<usize> = (0..p_values.len()).collect();
    smallest_first.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));

    let mut corrected = p_values.to_vec();
    let mut highest: f64 = 0.0;
    for (rank, index) in smallest_first.into_iter().enumerate() {
        let tests_left = p_values.len() - rank;
        highest = highest.max(tests_left as f64 * p_values[index]);
        corrected[index] = highest.min(1.0);
    }
    corrected
}

/// A geometric mean of ratios.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ratio {
    pub mean: f64,
    /// Student's 95% interval for the mean of the logarithms, turned back into ratios.
    pub interval: Option<[f64; 2]>,
    pub instances: usize,
}

impl Ratio {
    pub(super) fn of_logs(logs: &[f64]) -> Option<Self> {
        let mean_log = mean(logs.iter().copied())?;
        let mut ratio = Self { mean: mean_log.exp(), interval: None, instances: logs.len() };

        // Ratios that happen to be equal, as those of short lengths often are, say nothing of their spread.
        let has_spread = logs.iter().any(|log| *log != logs[0]);
        if logs.len() >= LEAST_FOR_INTERVAL && has_spread {
            let degrees = logs.len() - 1;
            let variance = logs.iter().map(|log| (log - mean_log).powi(2)).sum::<f64>() / degrees as f64;
            let margin = student_critical_value(degrees) * (variance / logs.len() as f64).sqrt();
            ratio.interval = Some([(mean_log - margin).exp(), (mean_log + margin).exp()]);
        }
        Some(ratio)
    }

    pub(super) fn inverse(self) -> Self {
        let interval = self.interval.map(|[low, high]| [high.recip(), low.recip()]);
        Self { mean: self.mean.recip(), interval, ..self }
    }
}

/// The 97.5% quantile of Student's t distribution.
fn student_critical_value(degrees: usize) -> f64 {
    if degrees > MOST_EXACT_DEGREES {
        // Fisher's expansion around the normal quantile.
        let (z, n) = (NORMAL_CRITICAL_VALUE, degrees as f64);
        let first = (z.powi(3) + z) / 4.0;
        let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
        let third = (3.0 * z.powi(7) + 19.0 * z.powi(5) + 17.0 * z.powi(3) - 15.0 * z) / 384.0;
        return z + first / n + second / n.powi(2) + third / n.powi(3);
    }

    // Bisection, with one step for each bit of the answer.
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..f64::MANTISSA_DIGITS {
        let angle = f64::midpoint(low, high);
        if student_central_chance(angle, degrees) < 1.0 - SIGNIFICANCE {
            low = angle;
        } else {
            high = angle;
        }
    }
    (degrees as f64).sqrt() * high.tan()
}

/// The chance that Student's t is within `sqrt(degrees) * tan(angle)` of zero. For whole degrees of
/// freedom that is a finite sum of every other power of the angle's cosine.
fn student_central_chance(angle: f64, degrees: usize) -> f64 {
    let (sine, cosine) = angle.sin_cos();
    let is_odd = degrees % 2 == 1;

    let mut term = if is_odd { cosine } else { 1.0 };
    let mut sum = 0.0;
    for power in (degrees % 2..degrees - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { FRAC_2_PI * (angle + sine * sum) } else { sine * sum }
}

/// The expected values are SciPy's: `wilcoxon`, `binomtest`, `gmean`, `t.ppf` and `ttest_1samp`.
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
    fn students_critical_values_match_scipy() {
        for (degrees, expected) in [
            (1, 12.706204736174694),
            (2, 4.302652729749462),
            (3, 3.1824463052837078),
            (4, 2.7764451051977934),
            (9, 2.262157162798205),
            (29, 2.045229642132703),
            (200, 1.9718962236339088),
            (201, 1.971836506779859),
            (99999, 1.9599877077718442),
        ] {
            assert_close(student_critical_value(degrees), expected, 1e-9);
        }
    }

    #[test]
    fn the_ratio_and_its_interval_match_scipy() {
        for (count, mean, low, high) in [
            (3, 1.2234401267593231, 0.24792289973310272, 6.037383982585835),
            (5, 1.4963068916635827, 0.7170977326604705, 3.1222164177445757),
            (60, 1.5194270656875661, 1.3056649498086574, 1.7681860942060645),
            (2000, 1.4851414199352695, 1.4476530940972074, 1.5236005409036504),
        ] {
            let logs: Vec<f64> = sawtooth(count, 101, 30.25).iter().map(|value| value / 50.0).collect();
            let ratio = Ratio::of_logs(&logs).unwrap();
            assert_close(ratio.mean, mean, 1e-12);
            assert_close(ratio.interval.unwrap()[0], low, 1e-9);
            assert_close(ratio.interval.unwrap()[1], high, 1e-9);
        }
    }

    #[test]
    fn holm_steps_down_and_never_decreases() {
        assert_eq!(holm(&[0.125, 0.03125, 0.75, 0.15625]), [0.375, 0.125, 0.75, 0.375]);
    }

    #[test]
    fn a_median_is_finite_only_if_more_than_half_of_the_values_are() {
        assert_eq!(median([3.0, f64::INFINITY, 1.0]), Some(3.0));
        assert_eq!(median([3.0, f64::INFINITY, 1.0, 2.0]), Some(2.5));
        assert_eq!(median([3.0, f64::INFINITY]), Some(f64::INFINITY));
        assert_eq!(median([f64::INFINITY; 2]), Some(f64::INFINITY));
    }

    #[test]
    fn empty_and_tied_samples_give_no_nan() {
        assert_eq!([wilcoxon(&[]).p, wilcoxon(&[0.0; 99]).p, wilcoxon(&[1.0]).p, sign_test(0, 0)], [1.0; 4]);
        assert_eq!((Ratio::of_logs(&[]), mean([]), median([])), (None, None, None));
    }

    #[test]
    fn too_few_ratios_or_equal_ones_give_no_interval() {
        for logs in [&[0.5][..], &[0.25, 0.75], &[0.5; 9]] {
            let expected = Ratio { mean: 0.5_f64.exp(), interval: None, instances: logs.len() };
            assert_eq!(Ratio::of_logs(logs), Some(expected));
        }
    }
}
