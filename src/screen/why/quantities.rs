//! A model's numbers as terms: each with its symbol, the engine's value, and a link to its own working.

use crate::model::{Fit, Model};
use crate::numeric::{dot, norm};
use crate::screen::Scene;
use crate::view::{Figure, Of, What};
use crate::working::{Notation, Step, Term, known, laws};

pub struct Desk<'a> {
    pub scene: &'a Scene<'a>,
    pub model: &'a Model,
    pub fit: &'a Fit,
    pub notation: Notation,
}

pub fn linked(symbol: impl Into<String>, value: impl Into<Option<f64>>, figure: impl Into<Figure>) -> Term {
    known(symbol, value).linked(figure)
}

impl<'a> Desk<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        Self { scene, model: scene.model, fit: &scene.model.fit, notation: Notation::of(scene.settings()) }
    }

    /// The response in words.
    pub fn response(&self) -> &str {
        self.model.design.response.phrase()
    }

    /// One predictor and an intercept, for which the books have shorter formulas.
    pub fn is_simple(&self) -> bool {
        self.fit.intercept && self.fit.rank() == 2
    }

    /// A number of the whole model.
    pub fn get(&self, what: What) -> Term {
        let (fit, anova, goodness, notation) = (self.fit, self.fit.anova(), self.fit.goodness(), self.notation);
        let count = |count: usize| Some(count as f64);
        let mean = |(squares, df): (Option<f64>, usize)| squares.map(|squares| squares / df as f64);
        let (symbol, value) = match what {
            What::Rows => ("n", count(self.model.cases())),
            What::Predictors => ("k", count(notation.k(fit.rank(), fit.intercept))),
            What::ExplainedDf => ("df_model", count(anova.model.1)),
            What::ResidualDf => ("df", count(fit.df())),
            What::TotalDf => ("df_total", count(anova.total.1)),
            What::TestDf => {
                ("df", self.scene.inference.covariance.as_ref().ok().map(|covariance| covariance.df as f64))
            }
            What::Explained => (notation.explained, anova.model.0),
            What::Residual => (notation.residual, anova.residual.0),
            What::Total => (notation.total, anova.total.0),
            What::ExplainedMean => ("MS_model", mean(anova.model)),
            What::ResidualMean => ("MS_residual", mean(anova.residual)),
            What::Sigma => ("s", fit.sigma()),
            What::R => ("R", goodness.r_squared.map(f64::sqrt)),
            What::RSquared => ("R²", goodness.r_squared),
            What::Adjusted => ("R²_adjusted", goodness.adjusted),
            What::Centred => ("R²_centred", goodness.centred),
            What::Aic => ("AIC", goodness.aic),
            What::Bic => ("BIC", goodness.bic),
            What::Multiplier => (if self.model.link().is_some() { "z*" } else { "t*" }, self.scene.inference.critical),
            _ => ("", None),
        };
        linked(symbol, value, what)
    }

    /// The number of coefficients, in the book's k.
    pub fn coefficients(&self) -> Term {
        if self.fit.intercept && !self.notation.k_counts_intercept {
            self.get(What::Predictors) + 1.0
        } else {
            self.get(What::Predictors)
        }
    }

    /// The residual degrees of freedom. Each prior counts as a row.
    pub fn residual_df(&self) -> Step {
        let (rows, priors) = (self.get(What::Rows), self.fit.cases - self.model.cases());
        let rows = if priors > 0 { rows + known("priors", priors as f64) } else { rows };
        laws::residual_df(self.notation, rows, self.get(What::Predictors), self.fit.intercept)
    }

    /// A row's part in a sum, times its weight if it has one.
    pub fn weighted(&self, i: usize, part: Term) -> Term {
        if self.model.is_ordinary() { part } else { known("w_i", self.model.weight(i)) * part }
    }

    /// The degrees of freedom of t; none for z.
    pub fn test_df(&self) -> Option<Step> {
        let df = self.get(What::TestDf);
        self.model.link().is_none().then(|| match self.scene.inference.errors {
            crate::model::Errors::Clustered(_) if !self.fit.is_exact() => {
                Step::to("Degrees of freedom", &df, known("G", df.evaluate() + 1.0) - 1.0)
                    .noting("G is the number of clusters.")
            }
            _ => self.residual_df().giving(df.evaluate()),
        })
    }

    pub fn b(&self, j: usize) -> Term {
        linked(format!("b_{}", self.model.label(j)), self.fit.estimates[j], What::Estimate.at(j))
    }

    /// A coefficient's column over the rows used; all ones for the intercept.
    pub fn column(&self, j: usize) -> Vec<f64> {
        self.model.product(j).at(self.model.rows())
    }

    pub fn x(&self, i: usize, j: usize) -> Term {
        linked("x_i", self.model.product(j).at(&self.model.rows()[i..=i])[0], What::Datum.at(i).and(j + 1))
    }

    pub fn y(&self, i: usize) -> Term {
        linked("y_i", self.model.design.response.values[self.model.rows()[i] as usize], What::Datum.at(i))
    }

    pub fn fitted(&self, i: usize) -> Term {
        linked("ŷ_i", self.y(i).evaluate() - self.model.residuals[i], What::Fitted.at(i))
    }

    pub fn e(&self, i: usize) -> Term {
        linked("e_i", self.model.residuals[i], What::Error.at(i))
    }

    pub fn h(&self, i: usize) -> Term {
        linked("h_i", self.model.leverage()[i], What::Leverage.at(i))
    }

    pub fn mean_y(&self) -> Term {
        if !self.model.is_ordinary() {
            return known("ȳ_weighted", self.fit.response_mean);
        }
        linked("ȳ", self.fit.response_mean, What::Mean.of(Of::Response, 0))
    }

    pub fn mean_x(&self, j: usize) -> Term {
        linked("x̄", self.fit.means[j], What::Mean.of(Of::Design, j))
    }

    /// The sum of squares of what the other columns leave of a coefficient's own, which is 1/[(X′X)⁻¹]ⱼⱼ.
    pub fn spread(&self, j: usize) -> Term {
        linked("S_xx", self.fit.weights_of(j).map(|weights| norm(weights).powi(-2)), What::Spread.at(j))
    }

    /// For each row, what the other columns leave of a coefficient's own.
    pub fn partialled(&self, j: usize) -> impl Fn(usize) -> Term {
        let left = crate::diagnose::added_variable(self.model, j).map(|(x, _)| x).unwrap_or_default();
        move |i| match self.is_simple() && j > 0 {
            true => self.x(i, j) - self.mean_x(j),
            false => linked("u_i", left.get(i).copied(), What::Partialled.at(i).and(j)),
        }
    }

    /// (X′X)⁻¹x for the row x whose whitened coordinates are `u`, one entry for each kept coefficient.
    pub fn solved(&self, u: &[f64]) -> Vec<f64> {
        self.fit.weights.iter().map(|weights| dot(weights, u)).collect()
    }

    pub fn row_name(&self, i: usize) -> String {
        let name = self.scene.subject.row_name(self.model.rows()[i] as usize);
        name.strip_prefix("Row ").map_or_else(|| name.clone(), |number| format!("row {number}"))
    }
}
