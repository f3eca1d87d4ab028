//! Estimates the power of the input's length that a cost grows with. In doubt, it gives none.

use crate::model::{CaseReport, Growth};

/// Less than this above the cost of starting is noise.
const TIME_NOISE: f64 = 0.005;
const MEMORY_NOISE: f64 = 1_000_000.0;
/// The largest inputs say the most about growth. Two points fit any power.
const MOST_POINTS: usize = 4;
const LEAST_POINTS: usize = 3;
/// The largest of those inputs must be this many times the smallest.
const LEAST_SPAN: f64 = 3.0;
/// A point's cost may be this many times more or less than the estimate gives.
const LARGEST_ERROR: f64 = 1.35;
/// A run that was stopped may have cost this many times more than the estimate gives.
const LARGEST_SURPRISE: f64 = 2.0;

/// One run of `scale`.
pub struct Measurement {
    pub report: CaseReport,
    /// As `length_in_values`.
    pub length: u64,
}

/// An input's length, and what it cost.
#[derive(Clone, Copy)]
struct Point {
    length: f64,
    cost: f64,
}

/// A number counts as one value, however many digits it has. A word counts as its letters.
pub fn length_in_values(input: &[u8]) -> u64 {
    const LONGEST_NUMBER: usize = 20;
    let is_number = |token: &[u8]| {
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"-.".contains(byte);
        token.len() <= LONGEST_NUMBER && token.iter().all(is_numeric)
    };
    let mut length = 0;
    for token in input.split(u8::is_ascii_whitespace) {
        if !token.is_empty() && is_number(token) {
            length += 1;
        } else {
            length += token.len() as u64;
        }
    }
    length
}

/// How the cost of `runs` grows. Only the last may have failed. `size_is_length` is for a
/// generator whose inputs grow in value, and not in length.
pub fn estimate_growth(runs: &[Measurement], size_is_length: bool) -> Growth {
    let estimate = |cost: fn(&CaseReport) -> f64, noise| {
        let point = |run: &Measurement| {
            let mut length = run.length.max(1) as f64;
            if size_is_length {
                length = run.report.generated.unwrap_or_default().size.into();
            }
            let cost = cost(&run.report);
            Point { length, cost }
        };
        let has_failed = |run: &&Measurement| run.report.verdict.is_failure();
        let passed = runs.iter().filter(|run| !has_failed(run)).map(point);
        exponent(
            passed.collect(),
            runs.iter().find(has_failed).map(point),
            noise,
        )
    };
    let time = estimate(|report| report.usage.cpu.as_secs_f64(), TIME_NOISE);
    let memory = estimate(|report| report.usage.memory.0 as f64, MEMORY_NOISE);
    let measure = if size_is_length {
        "SIZE"
    } else {
        "the input's length"
    };
    let mut message = match time {
        Ok(time) => format!("against {measure} n, time is {}", in_words(time)),
        Err(doubt) => format!("against {measure} n, {doubt} to tell how time grows"),
    };
    if let Ok(memory) = memory {
        message += &format!("; memory is {}", in_words(memory));
    }
    Growth {
        time_exponent: time.ok(),
        memory_exponent: memory.ok(),
        message,
    }
}

/// The power of the length that the cost grows with, once the cost of starting is taken away; or
/// why it is not known. A run that was `stopped` would have cost at least as much as it did.
fn exponent(
    mut points: Vec<Point>,
    stopped: Option<Point>,
    noise: f64,
) -> Result<f64, &'static str> {
    const TOO_FEW: &str = "too few points are clearly above the start-up cost";
    const TOO_UNEVEN: &str = "the points are too uneven";
    let costs = points.iter().map(|point| point.cost);
    let start_up = costs.reduce(f64::min).ok_or(TOO_FEW)?;
    points.sort_by(|left, right| right.length.total_cmp(&left.length));
    let is_measurable = |point: &&Point| point.cost - start_up > noise.max(start_up / 2.0);
    let on_log_scale = |point: &Point| (point.length.ln(), (point.cost - start_up).ln());
    let largest = points.iter().take_while(is_measurable).take(MOST_POINTS);
    let logs = Vec::from_iter(largest.map(on_log_scale));
    if logs.len() < LEAST_POINTS || logs[0].0 - logs[logs.len() - 1].0 < LEAST_SPAN.ln() {
        return Err(TOO_FEW);
    }
    let (slope, intercept) = least_squares(&logs);
    let excess = |(x, y): (f64, f64)| y - (intercept + slope * x);
    let is_off = |point: &(f64, f64)| excess(*point).abs() > LARGEST_ERROR.ln();
    let is_surprise = |point: Point| excess(on_log_scale(&point)) > LARGEST_SURPRISE.ln();
    if logs.iter().any(is_off) || stopped.is_some_and(is_surprise) {
        return Err(TOO_UNEVEN);
    }
    Ok(slope)
}

/// The slope and the intercept of the line that fits best.
fn least_squares(points: &[(f64, f64)]) -> (f64, f64) {
    let count = points.len() as f64;
    let mean_x = points.iter().map(|(x, _)| x).sum::<f64>() / count;
    let mean_y = points.iter().map(|(_, y)| y).sum::<f64>() / count;
    let mut variance = 0.0;
    let mut covariance = 0.0;
    for (x, y) in points {
        variance += (x - mean_x).powi(2);
        covariance += (x - mean_x) * (y - mean_y);
    }
    let slope = covariance / variance;
    (slope, mean_y - slope * mean_x)
}

fn in_words(exponent: f64) -> String {
    let class = match exponent {
        ..0.35 => "nearly constant",
        ..0.75 => "less than linear",
        ..1.35 => "about linear",
        ..1.7 => "more than linear",
        ..2.5 => "about quadratic",
        ..3.5 => "about cubic",
        _ => "more than cubic",
    };
    format!("{class} (n^{:.1})", exponent.max(0.0))
}

#[cfg(test)]
mod tests {
    use super::{Point, TIME_NOISE, exponent, length_in_values};

    fn estimate(points: &[(f64, f64)], stopped: Option<(f64, f64)>) -> Option<f64> {
        let point = |(length, cost)| Point { length, cost };
        let points = points.iter().copied().map(point).collect();
        let found = exponent(points, stopped.map(point), TIME_NOISE).ok()?;
        Some((found * 10.0).round() / 10.0)
    }

    #[test]
    fn the_cost_of_starting_does_not_hide_the_power() {
        for power in [1.0, 2.0, 3.0] {
            let points = [1.0, 10.0, 100.0, 200.0, 400.0, 800.0]
                .map(|length: f64| (length, 0.05 + (length / 400.0).powf(power)));
            assert_eq!(estimate(&points, None), Some(power));
        }
    }

    #[test]
    fn there_is_no_estimate_that_the_runs_do_not_support() {
        let linear = [(1.0, 0.0), (1e3, 0.01), (1e4, 0.1), (1e5, 1.0)];
        assert_eq!(estimate(&linear, Some((3e5, 2.0))), Some(1.0));
        let noise = [(1.0, 0.001), (10.0, 0.0012), (100.0, 0.0011)];
        let one_point = [(1.0, 0.001), (1e3, 0.003), (1e4, 0.076)];
        let close = [(1.0, 0.0), (1e3, 0.01), (1.2e3, 0.02), (1.5e3, 0.03)];
        let bent = [(1.0, 0.0), (1e3, 0.01), (1e4, 0.02), (1e5, 1.5)];
        let largest_is_free = [linear.as_slice(), &[(1e6, 0.001)]].concat();
        for (points, stopped) in [
            (&noise[..], None),
            (&one_point, Some((2e5, 2.0))),
            (&close, None),
            (&bent, None),
            (&largest_is_free, None),
            (&linear, Some((1.1e5, 5.0))),
            (&[], Some((1.0, 2.0))),
        ] {
            assert_eq!(estimate(points, stopped), None, "{points:?}");
        }
    }

    #[test]
    fn the_digits_of_a_number_add_nothing_to_the_length() {
        assert_eq!(length_in_values(b"2\n-1000000000  0.5\n\n"), 3);
        assert_eq!(length_in_values(b"abc\n010101010101010101010101\n"), 27);
    }
}
