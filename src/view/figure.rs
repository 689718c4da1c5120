//! The identity of a shown number, by which its working is found.

use crate::document::Change;
use serde::{Deserialize, Serialize};

/// What kind of number it is.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum What {
    // Of a model.
    Rows, Predictors, ExplainedDf, ResidualDf, TotalDf, TestDf, Explained, Residual, Total, ExplainedMean, ResidualMean,
    Sigma, R, RSquared, Adjusted, Centred, Aic, Bic, Condition, Multiplier,
    // Of an estimate: a coefficient, the side of a restriction, a prediction or an effect.
    Estimate, Se, T, P, Interval,
    // Of a coefficient, or of two.
    Spread, Covariance, Standardized, Vif, Tolerance, Inflation, Restricted, BootstrapSe, BootstrapInterval,
    // Of a test, with P.
    Statistic, Critical, RestrictedResidual, RestrictedDf,
    // Of a term or an input.
    TermDf, Gvif, GvifRoot, PartialRSquared, Sequential, Elasticity,
    // Of a row.
    Datum, Fitted, Error, Partialled, Leverage, Mahalanobis, Internal, External, Cooks, Dffits, Dfbetas, ExcelResidual,
    // Of a prediction.
    CaseSe, CaseInterval, Shortcut, Naive, Smeared,
    // Of a list of values, or of two.
    Count, Missing, Mean, Sd, Quartile, Correlation, Tally, Share,
    // One that its own card derives, by its name.
    Entry,
}

/// What it is a number of.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Of {
    // Estimates. The first also stands for the model itself.
    Coefficient, Restriction, Prediction, Effect,
    // Tests.
    Anova, Overall, Term, Sequence, Restrictions, Hypothesis, Chow, Reset, Squares, Pagan, White, Godfrey, Watson, Shapiro, JarqueBera,
    // Lists of values: over the rows of the fit, then over those of the Explore tab.
    Response, Residuals, Design, Input, Column,
}

/// A step from the model on screen to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Within {
    /// The model of a changed document.
    Changed(Vec<Change>),
    /// The second regression of a test.
    Auxiliary(Of),
    /// The fit to one of the Chow test's groups.
    Group(usize),
    /// The response, or the column of a coefficient, on the columns of these coefficients.
    Regression(Option<usize>, Vec<usize>),
    /// The regression on changed columns that an estimator ends in.
    Working,
    /// The first stage of an instrumented predictor.
    FirstStage(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub what: What,
    pub of: Of,
    /// Which coefficient, row, term or column; and a second where two are needed.
    pub at: (usize, usize),
    /// Numbers that the document does not hold, such as the case that a prediction is for.
    pub given: Vec<f64>,
    pub within: Vec<Within>,
    pub name: String,
}

impl From<What> for Figure {
    fn from(what: What) -> Self {
        what.at(0)
    }
}

impl What {
    pub fn at(self, at: usize) -> Figure {
        self.of(Of::Coefficient, at)
    }

    pub fn of(self, of: Of, at: usize) -> Figure {
        Figure { what: self, of, at: (at, 0), given: Vec::new(), within: Vec::new(), name: String::new() }
    }
}

impl Figure {
    pub fn and(self, second: usize) -> Self {
        Self { at: (self.at.0, second), ..self }
    }

    pub fn given(self, given: impl Into<Vec<f64>>) -> Self {
        Self { given: given.into(), ..self }
    }

    /// The same number of another model.
    pub fn within(mut self, step: Within) -> Self {
        self.within.insert(0, step);
        self
    }

    /// Another number of the same thing.
    pub fn its(&self, what: What) -> Self {
        Self { what, ..self.clone() }
    }

    /// An estimate's value, standard error, t, p and interval.
    pub fn family(&self) -> [Self; 5] {
        [What::Estimate, What::Se, What::T, What::P, What::Interval].map(|what| self.its(what))
    }
}
