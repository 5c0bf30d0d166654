//! Timing two sides in turn, and printing their ratio.

use std::time::Instant;

use crate::Result;

/// How many times each side runs. The median counts.
const TURNS: usize = 3;

/// The seconds that `work` takes.
pub fn timed(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// The median of each figure that `turn` measures. Taking turns spreads other load over both sides.
pub fn medians<const N: usize>(mut turn: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    let turns = (0..TURNS).map(|_| turn()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|at| {
        let mut figures: Vec<_> = turns.iter().map(|turn| turn[at]).collect();
        figures.sort_by(f64::total_cmp);
        figures[TURNS / 2]
    }))
}

/// Prints how many times as fast as `peer` wfth was, and whether that meets `goal`.
pub fn ratio(what: &str, ours: f64, peer: &str, theirs: f64, goal: f64) {
    let times = theirs / ours;
    let (ours, theirs) = (ours * 1000.0, theirs * 1000.0);
    println!(
        "{what}: wfth {ours:.1} ms, {peer} {theirs:.1} ms, {times:.1}x (goal {goal}x: {})",
        verdict(times >= goal)
    );
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

/// A number of the JSON object that a peer's script printed last.
pub fn figure(output: &str, name: &str) -> Result<f64> {
    let printed: serde_json::Value =
        serde_json::from_str(output.lines().last().unwrap_or_default())?;
    Ok(printed[name]
        .as_f64()
        .ok_or_else(|| format!("the peer printed no {name}: {output}"))?)
}
