//! The lines of the R script that fit the model, for each estimator.

use super::expression::Dialect;
use super::r::R;
use super::{list, string};
use crate::estimate::{Beliefs, Search};
use crate::model::{Estimator, Link};
use crate::numeric::display::plain;

/// The positions in the data of the rows of `fit`. A repeated row's name has a suffix.
pub const ROWS: &str = "floor(as.numeric(names(resid(fit))))";

const PRAIS: &str = "sorted <- order(period); gap <- c(Inf, diff(period[sorted]))
X <- model.matrix(fit)[sorted, , drop = FALSE]; y <- model.response(model.frame(fit))[sorted]
before <- c(1, seq_along(y)[-length(y)]); e <- resid(fit)[sorted]
for (round in 1:500) {
  rho <- sum((e * e[before])[gap == 1]) / sum(e[before][gap == 1]^2)
  carried <- sign(rho)^pmin(gap, 1e6) * abs(rho)^gap; scale <- sqrt((1 - rho^2) / (1 - carried^2))
  fit <- lm(I(scale * (y - carried * y[before])) ~ 0 + I(scale * (X - carried * X[before, , drop = FALSE])))
  e <- drop(y - X %*% ifelse(is.na(coef(fit)), 0, coef(fit)))
}
print(rho)";

/// `model` is the formula, and `subset` the argument that picks the rows, with its comma.
pub fn lines(r: &R, model: &str, subset: &str) -> Vec<String> {
    let (analysis, own) = (r.0, r.0.model);
    let weights = analysis.weights.map(|name| format!(", weights = {}", r.column(name))).unwrap_or_default();
    let call = |function: &str, more: &str| format!("fit <- {function}({model}, data = d{weights}{more}{subset})");
    match own.method.estimator {
        Estimator::Ordinary | Estimator::Weighted | Estimator::Frequency => vec![call("lm", "")],
        Estimator::Percentage => {
            vec![call("lm", &format!(", weights = 1 / ({})^2", r.write(&analysis.formula.response)))]
        }
        Estimator::Feasible => vec![
            call("lm", ""),
            format!(".w <- rep(NA, nrow(d))\n.w[{ROWS}] <- exp(-fitted(lm(log(resid(fit)^2) ~ model.matrix(fit))))"),
            "fit <- update(fit, weights = .w)".into(),
        ],
        Estimator::Prais => {
            let time = analysis.time.map_or("seq_len(nrow(d))".into(), |name| r.column(name));
            let filter = analysis
                .filter
                .as_ref()
                .map_or(time.clone(), |filter| format!("ifelse(({}) != 0, {time}, NA)", r.write(filter)));
            vec![
                call("lm", ""),
                format!("period <- with(d, rank({filter}, ties.method = \"first\"))[{ROWS}]"),
                PRAIS.into(),
            ]
        }
        Estimator::Instrumental => {
            vec![call("AER::ivreg", ""), "print(summary(fit, diagnostics = TRUE)$diagnostics)".into()]
        }
        Estimator::Binary(link) => {
            let link = if link == Link::Logit { "logit" } else { "probit" };
            vec![call("glm", &format!(", family = binomial(\"{link}\"), control = list(epsilon = 1e-14, maxit = 200)"))]
        }
        Estimator::Quantile(share) => vec![
            call("quantreg::rq", &format!(", tau = {}", plain(share))),
            "# R draws its own resamples, so the standard errors differ a little.\nprint(summary(fit, se = \"boot\"))"
                .into(),
        ],
        Estimator::Nonlinear => {
            let start = list(
                (0..own.fit.rank())
                    .map(|j| format!("{} = {:.3e}", r.column(own.name(j)), own.fit.estimates[j].unwrap_or_default())),
            );
            let curve = own.detail::<Search>().map(|search| r.write(&search.expr)).unwrap_or_default();
            let response = r.write(&analysis.formula.response);
            vec![
                "# It starts near the estimates, since R's search needs a closer start.".into(),
                format!(
                    "fit <- nls({response} ~ {curve}, data = d, start = list({start}), control = list(tol = 1e-7){weights}{subset})"
                ),
            ]
        }
        Estimator::Lowess(span) => vec![
            call("model.frame", ""),
            format!("curve <- lowess(fit[[2]], fit[[1]], f = {})\nplot(fit[[2]], fit[[1]]); lines(curve)", plain(span)),
        ],
        Estimator::Bayesian => {
            let priors = own.detail::<Beliefs>().map_or(&[][..], |beliefs| &beliefs.priors);
            let column =
                |part: fn(&(usize, f64, f64)) -> f64| list(priors.iter().map(|prior| format!("{:?}", part(prior))));
            vec![
                call("lm", ""),
                format!(
                    "# Each prior is one more row: {}.",
                    list(priors.iter().map(|prior| string(own.name(prior.0))))
                ),
                format!("pull <- sigma(fit) / c({})", column(|prior| prior.2)),
                format!(
                    "X <- rbind(model.matrix(fit), pull * diag(length(coef(fit)))[c({}), , drop = FALSE])",
                    list(priors.iter().map(|prior| prior.0 + 1))
                ),
                format!("y <- c(model.response(model.frame(fit)), pull * c({}))", column(|prior| prior.1)),
                "fit <- lm(y ~ 0 + X)".into(),
            ]
        }
    }
}
