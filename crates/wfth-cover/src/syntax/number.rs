//! Numbers in values and constraints.

use std::cmp::Ordering;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Number {
    nearest: f64,
    /// Long ids differ in digits that a float drops.
    whole: Option<i128>,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let nearest = text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())?;
        Some(Self {
            nearest,
            whole: text.parse().ok(),
        })
    }

    pub fn compare(self, other: Self) -> Ordering {
        match (self.whole, other.whole) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => (self.nearest.partial_cmp(&other.nearest)).unwrap_or(Ordering::Equal),
        }
    }
}
