//! Problems on what a coefficient says: logs, dummies and interactions.

use super::source::{Source, printed, shown};
use super::{Ask, Problem};
use crate::numeric::sample::quartiles;
use crate::simulate::{Sample, fitted};
use crate::view::{Block, Math, Token};
use crate::working::{Step, known};

/// The printed coefficients, and their equation.
fn equation(data: &Sample) -> Option<(Vec<f64>, Block)> {
    let model = fitted(data, true).ok().filter(|model| model.fit.df() > 0)?;
    let b: Vec<f64> =
        model.fit.estimates.iter().map(|b| Some(printed(b.filter(|&b| b != 0.0)?, 3))).collect::<Option<_>>()?;
    let mut math = Math {
        tokens: vec![Token::Word("predicted".into()), Token::Name(data[0].0.clone()), Token::Operator("=".into())],
        lead: false,
    };
    b.iter().enumerate().for_each(|(j, &b)| {
        math.add(b, j == 0, |size| Some(Token::Estimate(shown(size))), (j > 0).then(|| Token::Name(data[j].0.clone())))
    });
    Some((b, Block::Math(math)))
}

pub fn interpret(source: &mut Source) -> Option<Problem> {
    let data = source.sample((20, 40), (2, 2));
    let (y, x, other) = (&data[0], &data[1], data.last()?);
    let logged = |(name, values): &(String, Vec<f64>)| {
        (!name.contains("log(") && values.iter().all(|&value| value > 0.0))
            .then(|| (format!("log({name})"), values.iter().map(|value| value.ln()).collect()))
    };
    let middle = quartiles(&other.1)[1];
    let high = ("high".to_string(), other.1.iter().map(|&value| f64::from(value > middle)).collect::<Vec<f64>>());
    let coding = format!("high is 1 where {} is above {}, and else 0.", other.0, shown(printed(middle, 6)));
    let (y_name, x_name) = (&y.0, &x.0);
    let (block, task, step, ask, hint) = match source.draws.whole(0, 4) {
        0 => {
            let (b, block) = equation(&vec![logged(y)?, x.clone()]).filter(|(b, _)| b[1].abs() < 0.5)?;
            let step = Step::new("Read it as a percentage", "%", 100.0 * known("b_1", b[1]))
                .noting(format!("The exact change is 100(eᵇ − 1), or {}%.", shown(printed(100.0 * b[1].exp_m1(), 3))));
            let ask = Ask::number("Change, in %", step.value)
                .slip(b[1], "That is the change in the log. Multiply by 100 for a percentage.")
                .slip(b[1] / 100.0, "Dividing by 100 is for a logged predictor. Here the response is logged.");
            let ask = ask.slip(
                100.0 * b[1].exp_m1(),
                "That is the exact change, which is good to know. The question asks for the usual approximation.",
            );
            (
                block,
                format!("By the usual approximation, how many percent higher is {y_name} where {x_name} is 1 higher?"),
                step,
                ask,
                "A small change in a natural log is a relative change.",
            )
        }
        1 => {
            let (b, block) = equation(&vec![y.clone(), logged(x)?])?;
            let step = Step::new("1% is about 0.01 in the log", "Δ", known("b_1", b[1]) / 100.0);
            let ask = Ask::number(format!("Change in {y_name}"), step.value)
                .scaled(1.5 * step.value)
                .slip(b[1], "That is for a change of 1 in the log, which is 172% more. 1% is about 0.01.");
            (
                block,
                format!("About how much higher is {y_name} where {x_name} is 1% higher?"),
                step,
                ask.slip(100.0 * b[1], "Multiplying by 100 is for a logged response. Here the predictor is logged."),
                "By how much does log(x) change when x rises by 1%?",
            )
        }
        2 => {
            let (b, block) = equation(&vec![logged(y)?, logged(x)?]).filter(|(b, _)| b[1].abs() < 2.0)?;
            let step = Step::new("The coefficient is an elasticity", "%", known("b_1", b[1]) * known("Δx%", 2.0));
            let ask = Ask::number("Change, in %", step.value)
                .scaled(4.0 * step.value)
                .slip(b[1], "That is for 1%. The question asks about 2%.")
                .slip(200.0 * b[1], "With logs on both sides, the coefficient is already percent for percent.");
            (
                block,
                format!("About how many percent higher is {y_name} where {x_name} is 2% higher?"),
                step,
                ask,
                "With logs on both sides, each change is a percentage.",
            )
        }
        3 => {
            let (b, block) = equation(&vec![y.clone(), high])?;
            let step =
                Step::new("Add the gap to the reference group", "ȳ_high", known("b_0", b[0]) + known("b_1", b[1]));
            let ask = Ask::number("Mean where high is 1", step.value)
                .scaled(b[1])
                .slip(b[1], "That is the gap between the two groups.")
                .slip(b[0], "That is the mean of the reference group, where high is 0.");
            (
                block,
                format!("{coding} What is the mean of {y_name} where high is 1?"),
                step,
                ask,
                "Put high = 0 into the equation, and then high = 1.",
            )
        }
        _ => {
            let product = (format!("high·{x_name}"), high.1.iter().zip(&x.1).map(|(high, x)| high * x).collect());
            let (b, block) = equation(&vec![y.clone(), x.clone(), high, product])?;
            let step = Step::new("Add the interaction to the slope", "slope", known("b_1", b[1]) + known("b_3", b[3]));
            let ask = Ask::number("Slope where high is 1", step.value)
                .scaled(b[1].abs().max(b[3].abs()))
                .slip(b[1], "That is the slope where high is 0.")
                .slip(b[3], "That is the difference between the two slopes.");
            let ask =
                ask.slip(b[1] + b[2] + b[3], "The coefficient of high alone shifts the line. It does not tilt it.");
            (
                block,
                format!("{coding} What is the slope of {y_name} on {x_name} where high is 1?"),
                step,
                ask,
                "Put high = 1 into the equation, and collect the terms in the predictor.",
            )
        }
    };
    let prompt = vec![
        Block::Text(format!("This was fitted to {} {}.", y.1.len(), source.rows)),
        block,
        Block::Text(format!("{task} A fall is negative.")),
    ];
    Some(Problem { prompt, asks: vec![ask], hint: hint.into(), steps: vec![step], conclusion: String::new() })
}
