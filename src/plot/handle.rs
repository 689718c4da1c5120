//! What the pointer does on a plot.

use super::Point;
use serde::{Deserialize, Serialize};

/// How a value on an axis is turned back into a cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Inverse {
    Same,
    Exp,
    ExpMinusOne,
    PowerOf(f64),
    Square,
    Into(f64),
}

impl Inverse {
    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Same => value,
            Self::Exp => value.exp(),
            Self::ExpMinusOne => value.exp_m1(),
            Self::PowerOf(base) => base.powf(value),
            Self::Square => value.max(0.0).powi(2),
            Self::Into(numerator) => numerator / value,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Handle {
    #[default]
    None,
    /// Points move along the columns that the axes show; a new point takes `rest` for the model's other columns.
    Points { x: Option<String>, y: Option<(String, Inverse)>, rest: Option<Vec<(String, f64)>> },
    /// A scene in three dimensions turns from these angles, in degrees.
    Turn(f64, f64),
    /// Only these can be dragged, and the points are not rows of any table.
    Knobs(Vec<Knob>),
}

/// A setting that follows an axis: its key, its value at 0 and for each unit, and its least and greatest values.
type Dial = (String, (f64, f64), (f64, f64));

/// A place on a plot that changes settings when it is dragged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    pub place: Point,
    dials: [Option<Dial>; 2],
}

impl Knob {
    pub fn new(place: Point) -> Self {
        Self { place, dials: [None, None] }
    }

    pub fn across(mut self, key: &str, line: (f64, f64), limits: (f64, f64)) -> Self {
        self.dials[0] = Some((key.into(), line, limits));
        self
    }

    pub fn up(mut self, key: &str, line: (f64, f64), limits: (f64, f64)) -> Self {
        self.dials[1] = Some((key.into(), line, limits));
        self
    }

    /// Each setting's value once the knob is at a place.
    pub fn settings(&self, (x, y): Point) -> impl Iterator<Item = (&str, f64)> {
        self.dials.iter().zip([x, y]).filter_map(|(dial, at)| {
            let (key, (start, rate), (least, most)) = dial.as_ref()?;
            Some((key.as_str(), (1000.0 * (start + rate * at).max(*least).min(*most)).round() / 1000.0))
        })
    }
}
