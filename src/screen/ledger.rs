//! Numbers that carry their working with them.
//!
//! A card names such a number and says how to derive it. To explain one, the tab is made again with that name wanted.

use super::Scene;
use crate::numeric::display;
use crate::view::{Cell, Figure, Stat, What};
use crate::working::{Derivation, Step, pictures, wording};
use std::cell::RefCell;

#[derive(Default)]
pub struct Ledger {
    pub wanted: Option<String>,
    pub found: RefCell<Option<Derivation>>,
}

impl Scene<'_> {
    /// The name must be the only one of its kind on the tab.
    pub fn entry(&self, name: &str, work: impl FnOnce() -> Derivation) -> Figure {
        if self.ledger.wanted.as_deref() == Some(name) {
            self.ledger.found.replace(Some(work()));
        }
        Figure { name: name.into(), ..What::Entry.into() }
    }

    /// A number whose last step is `step`, written by `shown`. `title` also names it.
    pub fn worked(&self, title: &str, meaning: &str, step: Step, shown: fn(f64) -> String) -> Cell {
        let text = crate::numeric::finite(step.value).map_or(display::NONE.into(), shown);
        Cell::from(text).why(self.entry(title, || Derivation::new(title, meaning, vec![step])))
    }

    pub fn worked_stat(&self, label: &str, meaning: &str, step: Step, shown: fn(f64) -> String) -> Stat {
        let Cell { text, figure, .. } = self.worked(label, meaning, step, shown);
        Stat { figure, ..Stat::new(label, text, meaning) }
    }

    /// A test's statistic and its p. `null` follows "If".
    pub fn worked_test(&self, title: &str, null: &str, step: Step, test: crate::model::Test) -> [Cell; 2] {
        use crate::{numeric::Tail, working::laws};
        let step = step.giving(test.statistic);
        let p = self.entry(&format!("{title}: p-value"), || {
            let meaning =
                format!("If {null}, a statistic this extreme would turn up in {} samples.", wording::how_often(test.p));
            let area = test
                .distribution
                .map(|distribution| laws::p_value(distribution, Tail::Upper, step.result()).giving(test.p));
            Derivation::new(format!("{title}: p-value"), meaning, std::iter::once(step.clone()).chain(area).collect())
                .pictured(
                    test.distribution
                        .map(|distribution| pictures::tail_picture(distribution, Tail::Upper, test.statistic, 0.05)),
                )
        });
        [
            self.worked(title, &format!("How far the data is from what to expect if {null}."), step, display::number),
            Cell::p(test.p).why(p),
        ]
    }

    /// The partial F test of a comparison, if there is one.
    pub fn worked_f(&self, title: &str, null: &str, comparison: crate::model::Comparison) -> [Cell; 2] {
        use crate::working::{Notation, known, laws};
        let squares = |which: &str, value| known(format!("{}_{which}", Notation::of(self.settings()).residual), value);
        let (q, df) = (known("q", comparison.added as f64), known("df", comparison.df as f64));
        let step = laws::partial_f(squares("without", comparison.without), squares("with", comparison.with), q, df);
        let step = step.noting("q is the number of coefficients added, and df the larger model’s.");
        comparison
            .test()
            .map_or_else(|_| [Cell::number(None), Cell::p(None)], |test| self.worked_test(title, null, step, test))
    }
}
