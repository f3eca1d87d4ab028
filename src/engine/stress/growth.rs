//! Estimates the power of the input's size that a cost grows with.

use crate::model::{CaseReport, Growth};

/// Less than this above the cost of starting is noise.
const TIME_NOISE: f64 = 0.002;
const MEMORY_NOISE: f64 = 1_000_000.0;
/// The largest inputs say the most about growth.
const POINTS: usize = 4;

/// How the cost of `cases` grows.
pub fn estimate(cases: &[CaseReport]) -> Growth {
    let finished: Vec<&CaseReport> = cases
        .iter()
        .filter(|case| !case.verdict.is_failure())
        .collect();
    let (sizes, bytes): (Vec<f64>, Vec<f64>) = finished
        .iter()
        .filter_map(|case| case.generated)
        .map(|input| (f64::from(input.size), input.input_bytes.0.max(1) as f64))
        .unzip();
    // An input of a few numbers grows in value and not in length.
    let grows_in_length = bytes
        .first()
        .zip(bytes.last())
        .is_some_and(|(first, last)| last > &(first * 4.0));
    let (inputs, measure) = if grows_in_length {
        (bytes, "the input's length")
    } else {
        (sizes, "SIZE")
    };
    let exponent = |cost: fn(&CaseReport) -> f64, noise: f64| {
        exponent(
            &inputs,
            &finished.iter().map(|case| cost(case)).collect::<Vec<f64>>(),
            noise,
        )
    };
    let time = exponent(|case| case.usage.cpu.as_secs_f64(), TIME_NOISE);
    let memory = exponent(|case| case.usage.memory.0 as f64, MEMORY_NOISE);
    let message = format!(
        "against {measure} n, time {}, and memory {}",
        in_words(time),
        in_words(memory)
    );
    Growth {
        time_exponent: time,
        memory_exponent: memory,
        message,
    }
}

/// The slope of the least-squares line through the logarithms.
fn exponent(inputs: &[f64], costs: &[f64], noise: f64) -> Option<f64> {
    let start_up = costs.iter().copied().reduce(f64::min)?;
    let clear = inputs
        .iter()
        .zip(costs)
        .rev()
        .filter(|(_, cost)| **cost - start_up > noise.max(start_up / 2.0));
    let points: Vec<(f64, f64)> = clear
        .take(POINTS)
        .map(|(input, cost)| (input.ln(), (cost - start_up).ln()))
        .collect();
    let mean =
        |part: fn(&(f64, f64)) -> f64| points.iter().map(part).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(|point| point.0), mean(|point| point.1));
    let spread: f64 = points.iter().map(|point| (point.0 - x).powi(2)).sum();
    (spread > 0.01).then(|| {
        points
            .iter()
            .map(|point| (point.0 - x) * (point.1 - y))
            .sum::<f64>()
            / spread
    })
}

fn in_words(exponent: Option<f64>) -> String {
    let Some(exponent) = exponent else {
        return "grows too little to measure".to_owned();
    };
    let class = match exponent {
        ..0.35 => "nearly constant",
        ..0.75 => "less than linear",
        ..1.35 => "about linear",
        ..1.7 => "more than linear",
        ..2.5 => "about quadratic",
        ..3.5 => "about cubic",
        _ => "more than cubic",
    };
    format!("is {class} (n^{:.1})", exponent.max(0.0))
}

#[cfg(test)]
mod tests {
    use super::exponent;

    #[test]
    fn the_cost_of_starting_does_not_hide_the_power() {
        let inputs = [1.0, 10.0, 100.0, 200.0, 400.0, 800.0];
        for power in [1.0, 2.0, 3.0] {
            let costs = inputs.map(|input: f64| 0.05 + (input / 400.0).powf(power));
            let found = exponent(&inputs, &costs, 0.002).unwrap();
            assert!((found - power).abs() < 0.05, "{found} for {power}");
        }
    }

    #[test]
    fn noise_gives_no_estimate() {
        assert_eq!(
            exponent(&[1.0, 10.0, 100.0], &[0.001, 0.0012, 0.0011], 0.002),
            None
        );
    }
}
