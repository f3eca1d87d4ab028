//! Estimates the power of the input's size that a cost grows with.

use crate::model::{CaseReport, Growth};

/// Less than this above the cost of starting is noise.
const TIME_NOISE: f64 = 0.002;
const MEMORY_NOISE: f64 = 1_000_000.0;
/// The largest inputs say the most about growth.
const POINTS: usize = 4;

/// How the cost of `cases` grows.
pub fn estimate_growth(cases: &[CaseReport]) -> Growth {
    let mut sizes = Vec::new();
    let mut lengths = Vec::new();
    let mut times = Vec::new();
    let mut memories = Vec::new();
    for case in cases.iter().filter(|case| !case.verdict.is_failure()) {
        let input = case.generated.unwrap_or_default();
        sizes.push(f64::from(input.size));
        lengths.push(input.input_bytes.0.max(1) as f64);
        times.push(case.usage.cpu.as_secs_f64());
        memories.push(case.usage.memory.0 as f64);
    }
    // An input of a few numbers grows in value, and not in length.
    let (inputs, measure) = match lengths[..] {
        [first, .., last] if last > first * 4.0 => (lengths, "the input's length"),
        _ => (sizes, "SIZE"),
    };
    let time = exponent(&inputs, &times, TIME_NOISE);
    let memory = exponent(&inputs, &memories, MEMORY_NOISE);
    Growth {
        time_exponent: time,
        memory_exponent: memory,
        message: format!(
            "against {measure} n, time {}, and memory {}",
            in_words(time),
            in_words(memory)
        ),
    }
}

/// The power of the input that the cost grows with, once the cost of starting is taken away.
fn exponent(inputs: &[f64], costs: &[f64], noise: f64) -> Option<f64> {
    let start_up = costs.iter().copied().reduce(f64::min)?;
    let mut points = Vec::new();
    for (input, cost) in inputs.iter().zip(costs).rev() {
        if cost - start_up > noise.max(start_up / 2.0) && points.len() < POINTS {
            points.push((input.ln(), (cost - start_up).ln()));
        }
    }
    slope(&points)
}

/// The slope of the least-squares line. `None` if the points are too close together.
fn slope(points: &[(f64, f64)]) -> Option<f64> {
    let count = points.len() as f64;
    let mean_x = points.iter().map(|(x, _)| x).sum::<f64>() / count;
    let mean_y = points.iter().map(|(_, y)| y).sum::<f64>() / count;
    let mut variance = 0.0;
    let mut covariance = 0.0;
    for (x, y) in points {
        variance += (x - mean_x).powi(2);
        covariance += (x - mean_x) * (y - mean_y);
    }
    if variance > 0.01 {
        Some(covariance / variance)
    } else {
        None
    }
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
