//! Endless problems. Each is made from its seed and a sample, and solved by the steps that explain a fit.

mod checks;
mod fitting;
mod inference;
mod marking;
mod meaning;
mod screen;
mod source;
mod worksheet;

pub use marking::{Ask, Mark};
pub use screen::cards;
pub use worksheet::worksheet;

use crate::model::Model;
use crate::view::Block;
use crate::working::{Notation, Step};
use source::Source;

pub struct Problem {
    pub prompt: Vec<Block>,
    pub asks: Vec<Ask>,
    pub hint: String,
    pub steps: Vec<Step>,
    pub conclusion: String,
}

/// None if this sample happens not to suit.
type Maker = fn(&mut Source) -> Option<Problem>;

/// Each kind's id and title, and the predictors that it needs.
pub const KINDS: [(&str, &str, usize, Maker); 10] = [
    ("line", "Fit a line by hand", 1, fitting::line),
    ("anova", "Complete an ANOVA table", 1, fitting::anova),
    ("test", "Test a coefficient", 1, inference::test),
    ("restriction", "Test a restriction", 2, inference::restriction),
    ("interval", "Build an interval", 1, inference::interval),
    ("predict", "Predict", 1, inference::predict),
    ("interpret", "Interpret a coefficient", 1, meaning::interpret),
    ("residuals", "Read a residual plot", 1, checks::residuals),
    ("watson", "Decide Durbin-Watson", 1, checks::watson),
    ("vif", "Compute a VIF", 2, checks::vif),
];

/// `kind` is a place in [`KINDS`]. With `own`, the rows are drawn from that model's.
pub fn problem(kind: usize, seed: u64, own: Option<&Model>, notation: Notation) -> Result<Problem, String> {
    let (_, title, needed, make) = KINDS[kind];
    if own.is_some_and(|model| model.slopes().len() < needed) {
        return Err(format!(
            "“{title}” needs {} in the model that is open in Analyze.",
            crate::numeric::display::counted(needed, "predictor")
        ));
    }
    let attempt = |attempt: usize| {
        make(&mut Source::new(seed, attempt * KINDS.len() + kind, own, notation))
            .filter(|problem| problem.steps.iter().all(|step| step.value.is_finite()))
    };
    (0..40).find_map(attempt).ok_or_else(|| {
        format!("The open data does not suit “{title}”: it has too few rows, or too few different values.")
    })
}
