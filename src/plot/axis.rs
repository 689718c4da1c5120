//! An axis: its range, and round ticks that never overlap.

use crate::data::{Column, Kind, date};
use crate::numeric::{display, sample};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    #[default]
    Number,
    /// Ticks only at whole numbers, as for counts.
    Whole,
    Date,
    /// A label at each of 0, 1, 2 and so on.
    Labels(Vec<String>),
    Hidden,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub title: String,
    /// Always finite and increasing.
    pub range: (f64, f64),
    pub scale: Scale,
}

/// The least of 1, 2 or 5 times a power of ten that reaches `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power = display::tidied(10f64.powf(rough.log10().floor()));
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|multiple| multiple * power)
        .find(|step| *step >= rough * 0.999)
        .unwrap_or(10.0 * power)
}

impl Axis {
    /// With a margin around the range. An empty range, or a single value, gets some room.
    pub fn new(title: impl Into<String>, (low, high): (f64, f64)) -> Self {
        let (low, high) = if low <= high { (low.max(-1e307), high.min(1e307)) } else { (0.0, 0.0) };
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            span if span > 1e-14 * size && span > 1e-300 => 0.06 * span,
            _ if size > 1e-290 => 0.1 * size,
            _ => 1.0,
        };
        Self { title: title.into(), range: (low - margin, high + margin), scale: Scale::Number }
    }

    pub fn over(title: impl Into<String>, values: &[f64]) -> Self {
        Self::new(title, sample::extremes(values))
    }

    /// From 0, with no margin below.
    pub fn from_zero(title: impl Into<String>, high: f64) -> Self {
        Self { range: (0.0, Self::new("", (0.0, high.max(0.0))).range.1), ..Self::new(title, (0.0, 0.0)) }
    }

    pub fn of(column: &Column, range: (f64, f64)) -> Self {
        Self::new(column.title(), range).scaled(if column.kind == Kind::Date { Scale::Date } else { Scale::Number })
    }

    pub fn labels(title: impl Into<String>, labels: Vec<String>) -> Self {
        Self { title: title.into(), range: (-0.6, labels.len().max(1) as f64 - 0.4), scale: Scale::Labels(labels) }
    }

    pub fn scaled(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// Whether this axis still suits what `next` was made for, so that the picture need not shift.
    pub fn can_stand_for(&self, next: &Self) -> bool {
        let (span, slack) = (next.range.1 - next.range.0, 0.035 * (next.range.1 - next.range.0));
        let holds = self.range.0 <= next.range.0 + slack && next.range.1 - slack <= self.range.1;
        self.title == next.title && self.scale == next.scale && holds && span > 0.7 * (self.range.1 - self.range.0)
    }

    /// At most about `most` ticks, with their labels.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let ((low, high), most) = (self.range, most.max(1));
        let rough = (high - low) / most as f64;
        let multiples = |step: f64| {
            let first = (low / step).ceil();
            (0..=most + 1).map(move |i| (first + i as f64) * step).filter(move |&value| value <= high)
        };
        match &self.scale {
            Scale::Hidden => Vec::new(),
            Scale::Labels(labels) => labels
                .iter()
                .enumerate()
                .step_by(labels.len().div_ceil(most).max(1))
                .map(|(at, label)| (at as f64, label.clone()))
                .collect(),
            Scale::Date if rough > 20.0 => month_ticks(low, high, rough / 30.4),
            Scale::Date => {
                let step = if rough > 0.5 {
                    round_step(rough.max(1.0))
                } else {
                    [1.0, 5.0, 15.0, 60.0, 180.0, 360.0, 720.0]
                        .into_iter()
                        .find(|minutes| minutes / 1440.0 >= rough)
                        .unwrap_or(720.0)
                        / 1440.0
                };
                let label = |days: f64| {
                    let ((_, month, day), minutes) =
                        (date::civil(days + 1e-6), (days.rem_euclid(1.0) * 1440.0).round() as u32 % 1440);
                    if minutes == 0 {
                        format!("{day} {}", &date::MONTHS[month as usize - 1][..3])
                    } else {
                        format!("{:02}:{:02}", minutes / 60, minutes % 60)
                    }
                };
                multiples(step).map(|days| (days, label(days))).collect()
            }
            Scale::Number | Scale::Whole => {
                // One tick gives no scale, so a step that leaves only one gives way to the next finer.
                let rough = if multiples(round_step(rough)).count() < 2 { 0.4 * round_step(rough) } else { rough };
                let step = round_step(if self.scale == Scale::Whole { rough.max(1.0) } else { rough });
                let label = |value: f64| match step {
                    _ if !(1e-4..=1e8).contains(&step) => {
                        let digits = (value.abs().log10() + 1e-9).floor() - (step.log10() + 1e-9).floor() + 1.0;
                        display::trimmed(value, digits.clamp(1.0, 16.0) as usize)
                    }
                    _ => display::fixed(value, (-step.log10() - 1e-9).ceil().max(0.0) as usize),
                };
                multiples(step).map(|value| (value, label(value))).collect()
            }
        }
    }
}

fn month_ticks(low: f64, high: f64, rough_months: f64) -> Vec<(f64, String)> {
    let step = [1, 2, 3, 6].into_iter().find(|&step| f64::from(step) >= rough_months);
    let step = step.unwrap_or_else(|| 12 * round_step((rough_months / 12.0).clamp(1.0, 1e4)) as i32);
    let tick = |months: i32| {
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
        let label = if step < 12 { format!("{} {year}", &date::MONTHS[month as usize][..3]) } else { year.to_string() };
        Some((date::days(year, month + 1, 1)?, label))
    };
    let first = (12 * date::civil(low).0).div_euclid(step);
    (first..first + 200)
        .map_while(|i| tick(i * step))
        .skip_while(|(days, _)| *days < low)
        .take_while(|(days, _)| *days <= high)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> Vec<String> {
        axis.ticks(5).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(Axis::new("", (-0.31, 0.52))), ["−0.2", "0.0", "0.2", "0.4"]);
        assert_eq!(labels(Axis::new("", (1e-160, 5e-160)))[0], "1\u{a0}×\u{a0}10⁻¹⁶⁰");
        assert_eq!(labels(Axis::new("", (0.0, 3650.0)).scaled(Scale::Date)), ["1970", "1975", "1980"]);
    }

    #[test]
    fn any_range_has_ticks() {
        for range in
            [(f64::INFINITY, f64::NEG_INFINITY), (f64::NAN, 1.0), (7.0, 7.0), (0.0, f64::INFINITY), (-1e308, 1e308)]
        {
            assert!((1..=7).contains(&labels(Axis::new("", range)).len()), "{range:?}");
        }
    }
}
