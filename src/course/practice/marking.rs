//! What is asked, and how an answer is judged.

/// Rounding along the way moves an answer by no more than this share of its scale.
const CARRIED: f64 = 0.004;
/// An answer may be rounded, but not by more than this share of its scale.
const COARSEST: f64 = 0.025;

pub struct Ask {
    pub label: String,
    /// For a choice, the place of the right one.
    pub value: f64,
    /// Empty for a number.
    pub choices: Vec<String>,
    /// The size that errors are measured against; 0 for an exact count.
    scale: f64,
    /// What known slips would give, and what to say of each.
    pub slips: Vec<(f64, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Right,
    Slip(String),
    Wrong,
    /// Empty, or not a number.
    Unread,
}

impl Ask {
    pub fn number(label: impl Into<String>, value: f64) -> Self {
        Self { label: label.into(), value, choices: Vec::new(), scale: value.abs(), slips: Vec::new() }
    }

    /// For a value that is a difference, and so can be near 0 by chance.
    pub fn scaled(self, scale: f64) -> Self {
        Self { scale: scale.abs(), ..self }
    }

    /// Each choice comes with what to say if it is wrong.
    pub fn choice(label: &str, right: usize, choices: &[(&str, &str)]) -> Self {
        let slips = (0..choices.len()).filter(|&at| at != right).map(|at| (at as f64, choices[at].1.into())).collect();
        Self {
            label: label.into(),
            value: right as f64,
            choices: choices.iter().map(|choice| choice.0.into()).collect(),
            scale: 0.0,
            slips,
        }
    }

    /// A slip that comes to the right answer here, or to the same as another, is left out.
    pub fn slip(mut self, value: f64, diagnosis: &str) -> Self {
        let is_apart = |other: f64| {
            (value - other).abs()
                > 2.0
                    * CARRIED
                    * self.scale.max(if self.scale > 0.0 { value.abs().min(other.abs()) * 0.01 } else { 0.0 })
        };
        if value.is_finite() && is_apart(self.value) && self.slips.iter().all(|slip| is_apart(slip.0)) {
            self.slips.push((value, diagnosis.into()));
        }
        self
    }

    /// The right answer, as a key prints it.
    pub fn answer(&self) -> String {
        let digits = 4 + (self.value.abs() / self.scale).log10().clamp(0.0, 8.0).round() as usize;
        self.choices
            .get(self.value as usize)
            .cloned()
            .unwrap_or_else(|| crate::numeric::display::trimmed(self.value, digits))
    }

    /// A number may end in %, and may have a decimal comma.
    pub fn mark(&self, typed: &str) -> Mark {
        let plain = typed.trim().trim_end_matches('%').replace('−', "-").replace([' ', '\u{a0}'], "");
        let readings = [plain.replace(',', ""), plain.replace(',', ".")];
        let as_share = (typed.contains('%') && self.value.abs() <= 1.0 && !self.label.contains('%')).then_some(0.01);
        let read = |text: &String| {
            let (digits, power) = text
                .split_once(['e', 'E'])
                .map_or((&text[..], 0), |(digits, power)| (digits, power.parse().unwrap_or(0)));
            let unit = 10f64.powi(power - digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32));
            let (value, factor) = (crate::numeric::finite(text.parse().ok()?)?, as_share.unwrap_or(1.0));
            Some((value * factor, unit * factor))
        };
        let readings: Vec<(f64, f64)> = readings.iter().filter_map(read).collect();
        let gap = |target: f64| {
            let fits = |&&(value, unit): &&(f64, f64)| {
                let coarsest = if self.scale > 0.0 { COARSEST * self.scale.max(target.abs()) } else { 0.0 };
                (value - target).abs() <= CARRIED * self.scale + (0.5001 * unit).min(coarsest)
            };
            readings.iter().filter(fits).map(|reading| (reading.0 - target).abs()).min_by(f64::total_cmp)
        };
        let slip = self
            .slips
            .iter()
            .filter_map(|(value, diagnosis)| Some((gap(*value)?, diagnosis)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        match (gap(self.value), slip) {
            _ if readings.is_empty() => Mark::Unread,
            (Some(_), _) => Mark::Right,
            (_, Some((_, diagnosis))) => Mark::Slip(diagnosis.clone()),
            _ if gap(-self.value).is_some() => Mark::Slip("The size is right, and the sign is not.".into()),
            _ => Mark::Wrong,
        }
    }
}
