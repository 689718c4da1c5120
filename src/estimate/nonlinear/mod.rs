//! Nonlinear least squares.

mod descent;
mod expression;

use super::refuse;
use crate::data::{Table, Values};
use crate::formula::{DesignColumn, Expr, Formula, Matrix, Mistake, Node, Parameter, Product, parse};
use crate::model::{Effort, Model, Working};
use crate::numeric::display::{self, listed};
use crate::numeric::norm;
use descent::{Arrival, Descent, Place};
use expression::{Expression, Traced};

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

fn products(columns: Vec<Values>) -> Vec<Product> {
    columns.into_iter().map(Product::from).collect()
}

pub async fn fit(mut model: Model, text: &str, start: &str, effort: Effort) -> Result<Model, Mistake> {
    let (response, expr, start) = parts(text, &model.table, start)?;
    let floor = |start: f64| if start == 0.0 { 1e-4 } else { 1e-4 * start.abs() };
    let (parameters, start): (Vec<Parameter>, Vec<f64>) =
        start.into_iter().map(|(name, start)| (Parameter { name, floor: floor(start) }, start)).unzip();
    let (mut curve, p) = (Expression { expr: expr.clone(), parameters, memory: None }, start.len());
    let roots = (0..model.fit.n).map(|i| model.weight(i).sqrt()).collect();
    let descent = Descent { curve: &curve, table: &model.table, rows: model.rows(), roots, y: model.response() };
    let start = descent.place(start)?;
    if let Some(i) = start.residuals.iter().position(|e| !(e * e).is_finite()) {
        return refuse(format!(
            "At the starting values the curve has no usable value in row {}. Try others.",
            model.row_id(i)
        ));
    }
    let Arrival { place, slopes, path } = descent.run(start).await?;
    let Place { parameters, residuals, curve: Traced { values, derivatives, memory }, .. } = place;
    let (target, y) = (descent.weigh(&model.design.response.values), descent.y);

    // At a minimum, the residuals are unrelated to every derivative.
    let reached =
        listed(curve.names().zip(&parameters).map(|(name, &value)| format!("{name} = {}", display::number(value))));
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
    if let vague @ [_, ..] = &(0..p).filter(|&j| is_vague(j)).map(|j| &curve.parameters[j].name).collect::<Vec<_>>()[..]
    {
        return failure(format!("the data does not pin down {} there", listed(vague)));
    }
    let is_exact = norm(&residuals) <= 1e-11 * norm(&target);
    if !is_exact && norm(&working.fit.effects) > 1e-5 * norm(&residuals) {
        return failure("the sum of squares could still fall".into());
    }

    working.fit.estimates = parameters.iter().copied().map(Some).collect();
    (working.fit.cases, working.fit.response_spread) = (model.fit.cases, model.fit.response_spread);
    working.fit.residual_length = if is_exact { 0.0 } else { norm(&residuals) };
    model.residuals = model.rows().iter().zip(y).map(|(&row, y)| y - values[row as usize]).collect();
    model.design.matrix.columns = products(derivatives);
    model.design.columns = curve
        .names()
        .map(|name| DesignColumn { name: name.clone(), label: name.clone(), term: 0, parts: Vec::new() })
        .collect();
    model.design.references.clear();
    model.design.formula.response = response;
    (model.fit, curve.memory) = (working.fit.clone(), Some(memory));
    model.method.working = Some(working);
    model.method.curve = Some(Box::new(move |cases: &Table| {
        let Traced { values, derivatives, .. } = curve.trace(cases, &parameters).ok()?;
        Some((values.to_vec(), Matrix { columns: products(derivatives), rows: cases.positions().into() }))
    }));
    Ok(model.refreshed().with_detail(Search { expr, path }))
}
