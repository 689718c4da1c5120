//! Nonlinear least squares by Levenberg and Marquardt's damped Gauss-Newton steps.

use super::refuse;
use crate::data::{Column, Table};
use crate::formula::{DesignColumn, Evaluator, Expr, Formula, Matrix, Memory, Mistake, Node, parse};
use crate::model::{Effort, Model, Working};
use crate::numeric::display::{self, listed};
use crate::numeric::{dot, norm};
use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 1000;
const MOST_PARAMETERS: usize = 30;

pub struct Search {
    /// The right side of the formula.
    pub expr: Expr,
    /// The weighted sum of squares and the parameters, at the start and after each step.
    pub path: Vec<(f64, Vec<f64>)>,
}

impl Model {
    /// The formula as fitted.
    pub fn formula(&self) -> String {
        let formula = &self.design.formula;
        self.detail::<Search>()
            .map_or_else(|| formula.to_string(), |search| format!("{} ~ {}", formula.response, search.expr))
    }
}

/// Reads `a = 1, b = 0.5`.
pub fn starting_values(text: &str) -> Result<Vec<(String, f64)>, Mistake> {
    let pair = |part: &str| {
        let read = part
            .split_once('=')
            .and_then(|(name, value)| Some((name.trim().to_string(), crate::import::read_number(value.trim())?)));
        read.ok_or_else(|| {
            Mistake::new(format!("Write starting values as a = 1, b = 0.5. “{}” is not like that.", part.trim()))
        })
    };
    text.split([',', ';']).filter(|part| !part.trim().is_empty()).map(pair).collect()
}

/// The response, the right side, and its parameters with their starting values.
type Parts = (Expr, Expr, Vec<(String, f64)>);

fn parts(text: &str, table: &Table, start: &str) -> Result<Parts, Mistake> {
    let Node::Infix(response, "~", right) = parse(text)?.node else {
        return refuse("A model needs a ~ between the response and the curve: y ~ a * x^b.");
    };
    let (start, mut parameters) = (starting_values(start)?, Vec::<(String, f64)>::new());
    for part in right.find(&|part| part.as_name().is_some()) {
        let name = part.as_name().unwrap_or_default();
        match (start.iter().rfind(|(own, _)| own == name), table.column(name)) {
            (Some(_), Some(_)) => {
                return Err(Mistake::at(&part.span, format!("{name} is a column, so it cannot be a parameter too.")));
            }
            (Some(known), None) if !parameters.contains(known) => parameters.push(known.clone()),
            (None, None) if name != "pi" => {
                let message = format!(
                    "{} If it is a parameter, add {name} = 1 to the starting values.",
                    table.no_such_column(name)
                );
                return Err(Mistake::at(&part.span, message));
            }
            _ => {}
        }
    }
    match parameters.len() {
        0 => refuse(
            "The curve has no parameter to estimate. Write it out, as in y ~ a * x^b, and give a and b starting values.",
        ),
        1..=MOST_PARAMETERS => Ok((*response, *right, parameters)),
        _ => refuse(format!("A curve may have {MOST_PARAMETERS} parameters.")),
    }
}

/// The response on the curve's inputs: a linear formula that needs the same rows.
pub fn inputs(text: &str, table: &Table, start: &str) -> Result<Formula, Mistake> {
    let (response, right, _) = parts(text, table, start)?;
    let is_data = |input: &&Expr| input.as_name().is_none_or(|name| table.column(name).is_some());
    let linear = Formula { response, ..Formula::of_mean("") };
    Ok(right.inputs().into_iter().filter(is_data).fold(linear, |formula, input| formula.with_term(vec![input.clone()])))
}

struct Expression {
    expr: Expr,
    names: Vec<String>,
    /// A size for each parameter, below which it counts as near 0.
    floors: Vec<f64>,
    /// What the expression learnt from the data, once it is fitted.
    memory: Option<Memory>,
}

impl Expression {
    fn evaluate(&self, table: &Table, parameters: &[f64]) -> Result<(Vec<f64>, Memory), Mistake> {
        let mut table = table.clone();
        table.columns.extend(self.names.iter().zip(parameters).map(|(name, &value)| Column::number(name, vec![value])));
        let mut evaluator = self
            .memory
            .as_ref()
            .map_or_else(|| Evaluator::new(&table), |memory| Evaluator::for_new_cases(&table, memory));
        match evaluator.column(&self.expr)? {
            column if column.is_category() => Err(Mistake::at(&self.expr.span, "The curve must be a number.")),
            column => Ok((column.values.to_vec(), evaluator.memory)),
        }
    }

    /// By central differences, over a shorter step wherever the curve bends within it, as it does for a date.
    fn derivatives(&self, table: &Table, parameters: &[f64]) -> Result<Vec<Vec<f64>>, Mistake> {
        let here = self.evaluate(table, parameters)?.0;
        let largest = |value: &dyn Fn(usize) -> f64| (0..here.len()).map(|i| value(i).abs()).fold(0.0, f64::max);
        let derivative = |j: usize| {
            let (mut low, mut high, size) =
                (parameters.to_vec(), parameters.to_vec(), parameters[j].abs().max(self.floors[j]));
            let mut step = 3e-6 * size;
            loop {
                (low[j], high[j]) = (parameters[j] - step, parameters[j] + step);
                let (below, above) = (self.evaluate(table, &low)?.0, self.evaluate(table, &high)?.0);
                let bend = largest(&|i| above[i] + below[i] - 2.0 * here[i]);
                if step < 1e-13 * size || bend <= 1e-9 * largest(&|i| here[i]) {
                    return Ok(above.iter().zip(below).map(|(up, down)| (up - down) / (high[j] - low[j])).collect());
                }
                step /= 30.0;
            }
        };
        (0..parameters.len()).map(derivative).collect()
    }
}

pub async fn fit(mut model: Model, text: &str, start: &str, effort: Effort) -> Result<Model, Mistake> {
    let (response, expr, start) = parts(text, &model.table, start)?;
    let (names, mut parameters): (Vec<String>, Vec<f64>) = start.into_iter().unzip();
    let floors = parameters.iter().map(|&start| if start == 0.0 { 1e-4 } else { 1e-4 * start.abs() }).collect();
    let (mut curve, y, p) =
        (Expression { expr: expr.clone(), names, floors, memory: None }, model.response(), parameters.len());
    let weigh = |values: &[f64]| {
        model
            .rows()
            .iter()
            .enumerate()
            .map(|(i, &row)| model.weight(i).sqrt() * values[row as usize])
            .collect::<Vec<f64>>()
    };
    let target = weigh(&model.design.response.values);
    let misses = |parameters: &[f64]| -> Result<Vec<f64>, Mistake> {
        Ok(target.iter().zip(weigh(&curve.evaluate(&model.table, parameters)?.0)).map(|(y, value)| y - value).collect())
    };
    let mut residuals = misses(&parameters)?;
    if let Some(i) = residuals.iter().position(|e| !(e * e).is_finite()) {
        return refuse(format!(
            "At the starting values the curve has no usable value in row {}. Try others.",
            model.row_id(i)
        ));
    }
    let (mut path, mut damping) = (vec![(dot(&residuals, &residuals), parameters.clone())], 1e-3);
    let mut slopes: Vec<Vec<f64>>;
    loop {
        crate::numeric::pace::pause("Searching", path.len(), 30).await;
        slopes = curve.derivatives(&model.table, &parameters)?.iter().map(|column| weigh(column)).collect();
        let lengths: Vec<f64> = slopes.iter().map(|column| norm(column).max(1e-150)).collect();
        let gram = DMatrix::from_fn(p, p, |j, k| dot(&slopes[j], &slopes[k]) / lengths[j] / lengths[k]);
        let (pull, squares) =
            (DVector::from_fn(p, |j, _| dot(&slopes[j], &residuals) / lengths[j]), dot(&residuals, &residuals));
        let mut better = None;
        while better.is_none() && damping < 1e10 && path.len() <= MOST_STEPS {
            if let Some(step) = (&gram + DMatrix::identity(p, p) * damping).cholesky().map(|root| root.solve(&pull)) {
                // More damping would only promise less.
                if step.dot(&pull) < 4e-16 * squares {
                    break;
                }
                let next: Vec<f64> = (0..p).map(|j| parameters[j] + step[j] / lengths[j]).collect();
                better = Some((misses(&next)?, next)).filter(|(e, _)| dot(e, e) < squares * (1.0 - 1e-15));
            }
            damping = if better.is_some() { (damping / 5.0).max(1e-15) } else { damping * 2.0 };
        }
        let Some(better) = better else { break };
        (residuals, parameters) = better;
        path.push((dot(&residuals, &residuals), parameters.clone()));
    }

    // At a minimum, the residuals are unrelated to every derivative.
    let reached = listed(
        curve.names.iter().zip(&parameters).map(|(name, &value)| format!("{name} = {}", display::number(value))),
    );
    let failure = |cause: String| {
        let steps = display::counted(path.len() - 1, "step");
        refuse(format!(
            "The search did not converge: after {steps} it stood at {reached}, and {cause}. Try other starting values, or a simpler curve."
        ))
    };
    if slopes.iter().flatten().any(|slope| !slope.is_finite()) {
        return failure("the curve has no slope there".into());
    }
    let matrix = model.design.matrix.with(slopes.iter().map(|column| model.column(column.clone())).collect());
    let mut working = Working::new(matrix, model.column(residuals.clone()), effort).await?;
    let is_vague = |j: usize| working.fit.weights_of(j).is_none_or(|weights| norm(weights) * norm(&slopes[j]) > 1e7);
    if let vague @ [_, ..] = &(0..p).filter(|&j| is_vague(j)).map(|j| &curve.names[j]).collect::<Vec<_>>()[..] {
        return failure(format!("the data does not pin down {} there", listed(vague)));
    }
    let is_exact = norm(&residuals) <= 1e-11 * norm(&target);
    if !is_exact && norm(&working.fit.effects) > 1e-5 * norm(&residuals) {
        return failure("the sum of squares could still fall".into());
    }

    let (values, memory) = curve.evaluate(&model.table, &parameters)?;
    working.fit.estimates = parameters.iter().copied().map(Some).collect();
    (working.fit.cases, working.fit.response_spread) = (model.fit.cases, model.fit.response_spread);
    working.fit.residual_length = if is_exact { 0.0 } else { norm(&residuals) };
    model.residuals = model.rows().iter().zip(y).map(|(&row, y)| y - values[row as usize]).collect();
    model.design.matrix.columns = curve
        .derivatives(&model.table, &parameters)?
        .into_iter()
        .map(|column| crate::data::Values::from(column).into())
        .collect();
    model.design.columns = curve
        .names
        .iter()
        .map(|name| DesignColumn { name: name.clone(), label: name.clone(), term: 0, parts: Vec::new() })
        .collect();
    model.design.references.clear();
    model.design.formula.response = response;
    (model.fit, curve.memory) = (working.fit.clone(), Some(memory));
    model.method.working = Some(working);
    model.method.curve = Some(Box::new(move |cases: &Table| {
        let columns = curve
            .derivatives(cases, &parameters)
            .ok()?
            .into_iter()
            .map(|column| crate::data::Values::from(column).into());
        Some((
            curve.evaluate(cases, &parameters).ok()?.0,
            Matrix { columns: columns.collect(), rows: cases.positions().into() },
        ))
    }));
    Ok(model.refreshed().with_detail(Search { expr, path }))
}
