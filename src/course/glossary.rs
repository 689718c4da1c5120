//! The terms of assets/glossary.md, for the lessons and for the panel that explains a number.

use super::{LESSONS, markdown};
use crate::document::Settings;
use crate::view::{Block, Card, Control, Figure, Input, Of, What, escaped};
use std::sync::LazyLock;

const SEARCH: &str = "q";

pub struct Entry {
    pub title: &'static str,
    pub id: &'static str,
    /// The one that teaches it.
    pub lesson: &'static str,
    pub synonyms: &'static str,
    pub text: &'static str,
}

/// Each is `## Title | id | lesson | synonyms`, and then its text.
pub static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |text: &'static str| {
        let (head, text) = text.split_once('\n')?;
        let mut fields = head.split('|').map(str::trim);
        Some(Entry {
            title: fields.next()?,
            id: fields.next()?,
            lesson: fields.next()?,
            synonyms: fields.next()?,
            text: text.trim(),
        })
    };
    include_str!("../../assets/glossary.md").split("## ").filter_map(entry).collect()
});

pub fn find(id: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.id == id)
}

impl Entry {
    pub fn html(&self, faults: &mut Vec<super::Fault>) -> String {
        let lesson = LESSONS
            .iter()
            .find(|lesson| lesson.0 == self.lesson)
            .map(|(_, text)| text.lines().next().unwrap_or_default().trim_start_matches("# "));
        markdown::html(
            &format!("{}\n\nLesson: [{}](#/lessons/{})", self.text, lesson.unwrap_or_default(), self.lesson),
            1,
            faults,
        )
    }

    fn card(&self) -> Card {
        let synonyms = (!self.synonyms.is_empty()).then(|| Block::Aside(format!("Also: {}", self.synonyms)));
        Card::new(
            self.id,
            self.title,
            synonyms.into_iter().chain([Block::Markup(self.html(&mut Vec::new()))]).collect(),
        )
    }
}

/// One entry, or else those that match the search: by name first, and then by their text.
pub fn cards(chosen: Option<&Entry>, settings: &Settings) -> Vec<Card> {
    if let Some(entry) = chosen {
        return vec![
            Card { title: String::new(), ..entry.card() }
                .with([Block::Controls(vec![Control::Link("The whole glossary".into(), "#/glossary".into())])]),
        ];
    }
    let plain =
        |text: &str| text.to_lowercase().replace('²', "2").replace(['-', '^', '’', '\''], " ").replace(" 2", "2");
    let wanted = plain(settings.get(SEARCH));
    let rank = |entry: &Entry| {
        [entry.title, entry.synonyms, entry.id, entry.text]
            .iter()
            .position(|text| wanted.split_whitespace().all(|word| plain(text).contains(word)))
    };
    let mut found: Vec<&Entry> = ENTRIES.iter().filter(|entry| rank(entry).is_some()).collect();
    found.sort_by_key(|entry| rank(entry));
    let mut top = vec![Block::Controls(vec![Control::setting(
        settings,
        "Search the glossary",
        SEARCH,
        "standard error",
        Input::Long,
    )])];
    top.extend(found.is_empty().then(|| Block::neutral("No entry has those words.")));
    std::iter::once(Card::new("search", "", top).wide()).chain(found.into_iter().map(Entry::card)).collect()
}

/// The entry for the kind of number that a figure is.
fn entry_of(figure: &Figure) -> Option<&'static Entry> {
    use What::*;
    // Only the start of a name is ours: the rest may be a variable's.
    let by_start = [
        (&["AIC"][..], "aic"),
        (&["BIC"], "bic"),
        (&["Mallows"], "mallows-cp"),
        (&["Predicted R²"], "predicted-r-squared"),
        (&["Training error", "Test error"], "cross-validation"),
        (&["Odds", "Interval for the odds"], "odds-ratio"),
        (&["Average effect", "Standard error of the average"], "marginal-effect"),
        (&["First-stage", "Sargan"], "instrument"),
        (&["Wu-Hausman"], "endogeneity"),
        (&["The chance that"], "posterior"),
        (&["Adjusted"], "adjusted-r-squared"),
        (&["Add ", "Remove "], "stepwise"),
        (&["ρ"], "autocorrelation"),
        (&["D before", "D after"], "durbin-watson"),
        (&["Log-likelihood", "The likelihood", "Observed"], "logit"),
        (&["R²", "Pseudo R²"], "r-squared"),
        (&["Correlation"], "correlation"),
        (&["Nested"], "f-test"),
    ];
    find(match (figure.what, figure.of) {
        (Entry, _) => {
            by_start.into_iter().find(|(starts, _)| starts.iter().any(|start| figure.name.starts_with(start)))?.1
        }
        (Critical | Multiplier, _) => "critical-value",
        (_, Of::Reset | Of::Squares) => "reset",
        (_, Of::Pagan | Of::White) => "heteroscedasticity",
        (_, Of::Godfrey) => "autocorrelation",
        (_, Of::Watson) => "durbin-watson",
        (_, Of::Shapiro | Of::JarqueBera) => "normality",
        (_, Of::Chow) => "chow-test",
        (P, _) => "p-value",
        (T, _) | (Statistic, Of::Hypothesis) => "t-statistic",
        (Statistic, _) => "f-test",
        (Estimate, Of::Prediction) | (Fitted, _) => "fitted-value",
        (Estimate, Of::Effect) => "marginal-effect",
        (Estimate, Of::Restriction) | (Restricted | RestrictedResidual | RestrictedDf, _) => "restriction",
        (Estimate | Partialled, _) => "coefficient",
        (Se | Spread, _) => "standard-error",
        (Interval, _) => "confidence-interval",
        (CaseSe | CaseInterval | Shortcut, _) => "prediction-interval",
        (Naive | Smeared, _) => "smearing",
        (Predictors | ExplainedDf | ResidualDf | TotalDf | TestDf | TermDf, _) => "degrees-of-freedom",
        (Explained | Residual | Total | Sequential, _) => "sum-of-squares",
        (ExplainedMean | ResidualMean, _) => "anova",
        (Sigma, _) => "standard-error-of-estimate",
        (R, _) => "multiple-r",
        (RSquared | Centred, _) => "r-squared",
        (Adjusted, _) => "adjusted-r-squared",
        (PartialRSquared, _) => "partial-r-squared",
        (Aic, _) => "aic",
        (Bic, _) => "bic",
        (Condition, _) => "collinearity",
        (Vif | Tolerance | Inflation | Gvif | GvifRoot, _) => "vif",
        (Covariance, _) => "covariance",
        (Standardized, _) => "standardized-coefficient",
        (BootstrapSe | BootstrapInterval, _) => "bootstrap",
        (Elasticity, _) => "elasticity",
        (Error | ExcelResidual, _) => "residual",
        (Leverage | Mahalanobis, _) => "leverage",
        (Internal | External, _) => "studentized-residual",
        (Cooks, _) => "cooks-distance",
        (Dffits | Dfbetas, _) => "influence",
        (Mean, _) => "mean",
        (Sd, _) => "standard-deviation",
        (Quartile, _) => "quantile",
        (Correlation, _) => "correlation",
        (Rows | Datum | Count | Missing | Tally | Share, _) => "observation",
    })
}

/// The foot of the explanation: what such a number is in general, and its lesson.
pub fn further(figure: &Figure) -> Option<Block> {
    entry_of(figure).map(|entry| {
        Block::Markup(format!(
            "<div class=\"further\"><h3>In general: {}</h3>{}</div>",
            escaped(entry.title),
            entry.html(&mut Vec::new())
        ))
    })
}
