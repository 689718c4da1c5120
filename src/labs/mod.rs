//! The labs. Each is a preset of one screen: it reads its controls from a bench, and gives back what to show.

mod autocorrelation;
mod bench;
mod by_hand;
mod collinearity;
mod gauss_markov;
mod heteroscedasticity;
mod influence;
mod my_model;
mod omitted;
mod overfitting;
mod pictures;
mod power;
mod sampling;

pub use bench::Memory;

use crate::document::Document;
use crate::screen::Scene;
use crate::view::{Block, Card, Height, escaped};
use bench::{Bench, Outcome};

pub struct Lab {
    pub id: &'static str,
    pub title: &'static str,
    pub question: &'static str,
}

const fn lab(id: &'static str, title: &'static str, question: &'static str) -> Lab {
    Lab { id, title, question }
}

pub const LABS: [Lab; 11] = [
    lab("fit-by-hand", "Fit a line by hand", "Can you beat least squares?"),
    lab("influence", "One point’s pull", "Where must a point lie to drag the line with it?"),
    lab("sampling", "Sampling error", "If you collected the data again, how different would the slope be?"),
    lab("gauss-markov", "Gauss-Markov", "Other ways to draw a line are unbiased too. Why use least squares?"),
    lab("omitted-variable", "Omitted variables", "Can a regression be sure of itself, and still be wrong?"),
    lab("heteroscedasticity", "Uneven spread", "When the noise is uneven, what breaks: the estimate, or its interval?"),
    lab("autocorrelation", "Errors with a memory", "What happens when each error follows the last?"),
    lab("collinearity", "Collinearity", "What is lost when two predictors move together?"),
    lab("overfitting", "Overfitting", "Does a higher R² mean a better model?"),
    lab("power", "Power", "How many rows does it take to find an effect that is really there?"),
    lab(
        "my-model",
        "Your model as the truth",
        "If your fitted model were true, what would a broken assumption do to it?",
    ),
];

/// The lab that takes the model open in Analyze.
pub const OWN: &str = "my-model";

pub fn index() -> Vec<Card> {
    let tile = |(lab, number): (&Lab, usize)| {
        format!(
            "<article class=\"card tile\"><p class=\"eyebrow\">Lab {number}</p><h2><a href=\"#/labs/{}\">{}</a></h2><p>{}</p></article>",
            lab.id,
            escaped(lab.title),
            escaped(lab.question)
        )
    };
    vec![
        Card::new(
            "index",
            "",
            vec![Block::Markup(format!(
                "<div class=\"tiles\">{}</div>",
                LABS.iter().zip(1..).map(tile).collect::<String>()
            ))],
        )
        .wide(),
    ]
}

async fn run(id: &str, bench: &mut Bench<'_>, own: Result<&Scene<'_>, String>) -> Result<Outcome, String> {
    match id {
        "fit-by-hand" => by_hand::run(bench).await,
        "influence" => influence::run(bench),
        "sampling" => sampling::run(bench).await,
        "gauss-markov" => gauss_markov::run(bench).await,
        "omitted-variable" => omitted::run(bench).await,
        "heteroscedasticity" => heteroscedasticity::run(bench).await,
        "autocorrelation" => autocorrelation::run(bench).await,
        "collinearity" => collinearity::run(bench).await,
        "overfitting" => overfitting::run(bench).await,
        "power" => power::run(bench).await,
        _ => my_model::run(bench, own?).await,
    }
}

/// Every setting that some lab reads.
#[rustfmt::skip]
pub const KEYS: [&str; 29] = [
    "blur", "break", "effect", "errors", "intercept", "lags", "link", "loss", "n", "noise", "omit",
    "predictors", "r", "reveal", "rho", "rival", "sample", "samples", "seed", "shape", "slope", "spread", "story",
    "strength", "target", "term", "view", "x", "y",
];

/// A lab's cards, and the changes that lead to the next frame while samples pile up. `own` is the user's model.
pub async fn cards(
    lab: &Lab,
    document: &Document,
    memory: &mut Memory,
    own: Result<&Scene<'_>, String>,
) -> (Vec<Card>, Vec<crate::document::Change>) {
    let mut bench = Bench::new(document, memory);
    let outcome = run(lab.id, &mut bench, own).await.and_then(|outcome| bench.fault.take().map_or(Ok(outcome), Err));
    let mut cards = vec![Card::new("lab-controls", "", bench.controls(outcome.as_ref().ok()))];
    match outcome {
        Ok(Outcome { plots, figures, point, .. }) => {
            let ids = ["lab-one", "lab-many"];
            cards.extend(
                ids.into_iter()
                    .zip(plots)
                    .map(|(id, (title, plot))| Card::new(id, title, vec![Block::Plot(plot, Height::Usual)])),
            );
            cards.push(Card::new("lab-point", "", vec![Block::Columns(vec![figures, vec![Block::Text(point)]])]));
        }
        Err(message) => {
            cards.push(Card::new("lab-fault", "", vec![Block::alert(bench.fault.take().unwrap_or(message))]))
        }
    }
    (cards, bench.next_frame())
}
