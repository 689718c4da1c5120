//! The expression language: its messages, its limits, and the changes made by click.

use crate::support::{assert_close, estimates, example_table, fit, read, try_fit};
use leastwise::data::Column;
use leastwise::formula::{Evaluator, Form, Formula, Parameter, evaluate, parse};

#[test]
fn mistakes_point_at_the_spot() {
    let table = example_table("cps1985");
    for (formula, spot, said, fix) in [
        ("wage ~ educaton + age", "educaton", "Did you mean “education”", Some("education")),
        ("wage ~ Age", "Age", "“age”", Some("age")),
        ("wage ~ lg(age)", "lg", "no function", Some("log")),
        ("wage = age", " = ", "~", Some(" ~ ")),
        ("wage ~ age, gender", ", ", "not commas", Some(" + ")),
        ("wage ~ log(gender)", "gender", "number", None),
        ("occupation ~ age", "occupation", "must be numbers", None),
    ] {
        let mistake = try_fit(&table, formula).err().unwrap();
        assert!(mistake.message.contains(said), "{formula}: {mistake}");
        assert_eq!((&formula[mistake.span], mistake.fix.as_deref()), (spot, fix), "{formula}");
    }
}

#[test]
fn limits_are_refused_by_name() {
    let table = example_table("caschools");
    let deep = format!("score ~ {}read{}", "(".repeat(60), ")".repeat(60));
    let long = format!("score ~ read{}", " + math".repeat(800));
    for (formula, said) in [(&deep[..], "50"), (&long, "5,000"), ("score ~ county * school", "500")] {
        let message = try_fit(&table, formula).err().unwrap().message;
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn expressions_compute_columns() {
    let table = read("x,g,day\n1,a,2020-01-31\n4,b,2020-02-01\n,a,2021-03-01\n16,b,2021-03-02\n").table;
    for (expression, expected) in [
        ("lag(x)", "|1|4|"),
        ("lag(x, 2)", "||1|4"),
        ("diff(x)", "|3||"),
        ("-x^2 + 2 * 3", "5|-10||-250"),
        ("ifelse(g == \"a\", 10, x)", "10|4|10|16"),
        ("x > 2 & g != \"a\"", "FALSE|TRUE|FALSE|TRUE"),
        ("is.na(x) | x < 2", "TRUE|FALSE|TRUE|FALSE"),
        ("x - mean(x)", "-6|-3||9"),
        ("row()", "1|2|3|4"),
        ("year(day) + month(day) / 100", "2020.01|2020.02|2021.03|2021.03"),
        ("quarter(day)", "1|1|1|1"),
        ("day >= \"2020-02-01\"", "FALSE|TRUE|TRUE|TRUE"),
        ("cut(x, c(0, 4, 20))", "(0, 4]|(0, 4]||(4, 20]"),
    ] {
        let column = evaluate(expression, &table).unwrap();
        assert_eq!(
            column.values.iter().map(|&value| column.text(value)).collect::<Vec<_>>().join("|"),
            expected,
            "{expression}"
        );
    }
}

#[test]
fn undefined_values_drop_rows_by_cause() {
    let model = fit(&read("y,x\n1,0\n2,1\n,2\n4,3\n3,4\n6,-1\n").table, "y ~ log(x)");
    assert_eq!((0..model.fit.n).map(|i| model.row_id(i)).collect::<Vec<_>>(), [2, 4, 5]);
    let causes = model.design.dropped.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
    assert!(causes.contains("log(x)") && causes.contains("y"), "{causes}");
}

#[test]
fn a_fit_remembers_its_encoding() {
    let model = fit(&example_table("mtcars"), "mpg ~ poly(wt, 2) + scale(hp) + factor(cyl)");
    let case = model.inputs().iter().map(|input| input.column.values[4]).collect();
    let prediction = leastwise::model::Inference::classical(&model, 0.95).predict(&[case]).remove(0).unwrap();
    assert_close(
        "row 5 as a new case",
        &[prediction.mean.value, prediction.leverage],
        &[model.fitted()[4], model.leverage()[4]],
        1e-10,
    );
}

#[test]
fn clicks_write_formulas() {
    let start = Formula::parse("y ~ x + g", &[]).unwrap();
    let reference = Form::Reference { level: "b \"c\"".into(), numeric: false };
    for (changed, expected) in [
        (start.with_predictor("unit price"), "y ~ x + g + `unit price`"),
        (start.toggle_square("x").with_form("x", &Form::Log), "y ~ log(x) + g + I(log(x)^2)"),
        (start.toggle_square("x").toggle_interaction("x", "g").without("x"), "y ~ g"),
        (start.with_form("g", &reference), "y ~ x + relevel(g, ref = \"b \\\"c\\\"\")"),
        (start.with_form("y", &Form::Log), "log(y) ~ x + g"),
        (start.without("g").with_response("x"), "x ~ y"),
    ] {
        assert_eq!(changed.to_string(), expected);
        assert_eq!(Formula::parse(expected, &[]).unwrap(), changed);
    }
}

#[test]
fn a_lag_shifts_rows_before_any_are_dropped() {
    let model = fit(&read("y\n1\n3\n7\nNA\n5\n11\n23\n").table, "y ~ lag(y)");
    assert_eq!((model.fit.n, estimates(&model)), (4, vec![1.0, 2.0]));
}

#[test]
fn derivatives_match_their_closed_forms() {
    const A: f64 = 1.5;
    const B: f64 = 0.7;
    let mut table = read("x,y\n0,1\n0.5,2\n2,4\n9,3\n").table;
    table.columns.extend([Column::number("a", vec![A]), Column::number("b", vec![B])]);
    let parameters = ["a", "b"].map(|name| Parameter { name: name.into(), floor: 1e-4 });
    // The value, and the derivatives by a and by b.
    type Known = fn(f64) -> [f64; 3];
    let exact: [(&str, Known); 12] = [
        ("a", |_| [A, 1.0, 0.0]),
        ("-a + I(x - b) * a", |x| [(x - B - 1.0) * A, x - B - 1.0, -A]),
        ("a * x / (b + x)", |x| [A * x / (B + x), x / (B + x), -A * x / (B + x).powi(2)]),
        ("a * x^b", |x| [A * x.powf(B), x.powf(B), if x == 0.0 { 0.0 } else { A * x.powf(B) * x.ln() }]),
        ("(x - a)^3 + x^(b - b)", |x| [(x - A).powi(3) + 1.0, -3.0 * (x - A).powi(2), 0.0]),
        ("(a + x)^b", |x| [(A + x).powf(B), B * (A + x).powf(B - 1.0), (A + x).powf(B) * (A + x).ln()]),
        ("log(a + x) + log1p(b * x)", |x| [(A + x).ln() + (B * x).ln_1p(), 1.0 / (A + x), x / (1.0 + B * x)]),
        ("log10(a) - log2(b)", |_| [A.log10() - B.log2(), 1f64.exp().log10() / A, -1f64.exp().log2() / B]),
        ("sqrt(a * x) + exp(-b * x)", |x| [(A * x).sqrt() + (-B * x).exp(), 0.5 * (x / A).sqrt(), -x * (-B * x).exp()]),
        ("sin(a * x) + cos(x + b)", |x| [(A * x).sin() + (x + B).cos(), x * (A * x).cos(), -(x + B).sin()]),
        ("a + 1 / (1 + exp(2000 * b))", |_| [A, 1.0, 0.0]),
        ("a * (x > 1) + b * mean(x)", |x| [A * f64::from(x > 1.0) + B * 2.875, f64::from(x > 1.0), 2.875]),
    ];
    let by_difference: [(&str, Known); 3] = [
        ("a * pmax(x - b, 0)", |x| [A * (x - B).max(0.0), (x - B).max(0.0), -A * f64::from(x > B)]),
        ("ifelse(x > 1, a * log(x), b^2)", |x| if x > 1.0 { [A * x.ln(), x.ln(), 0.0] } else { [B * B, 0.0, 2.0 * B] }),
        ("x + sd(a * x + b) / sd(x)", |x| [x + A, 1.0, 0.0]),
    ];
    for (cases, tolerance) in [(&exact[..], 1e-14), (&by_difference, 1e-8)] {
        for (text, known) in cases {
            let (values, slopes) = Evaluator::new(&table).curve(&parse(text).unwrap(), &parameters).unwrap();
            for (row, &x) in table.columns[0].values.iter().enumerate() {
                let found = [values[row], slopes[0][row], slopes[1][row]];
                let agrees = |(found, known): (&f64, f64)| (found - known).abs() <= tolerance * known.abs().max(1.0);
                assert!(found.iter().zip(known(x)).all(agrees), "{text} at {x}: {found:?}, not {:?}", known(x));
            }
        }
    }
}
