//! Runs the R and Python code that Leastwise writes, and compares their numbers with its own:
//! `cargo test --test generated_code -- --ignored`. It needs Rscript with sandwich, lmtest and AER, and `$PYTHON` (or python3)
//! with statsmodels.

use leastwise::document::{Change, Document, Edit, FileId, Link, Source};
use leastwise::engine::{Ask, Engine, Reply, Request};
use leastwise::numeric::pace::finish;
use leastwise::view::{Export, Language};
use std::process::Command;

/// Each prints n, R² and the residual degrees of freedom, then every estimate with its standard error and p.
const R_RESULT: &str = "cat('\\nRESULT', format(digits = 15, c(WHOLE t((if (exists('v')) lmtest::coeftest(fit, v, df = df) else coef(summary(fit)))[, -3]))))";
const PYTHON_RESULT: &str = "print('RESULT', WHOLE *np.ravel([fit.params, fit.bse, fit.pvalues], 'F'))";

fn awkward_file() -> String {
    let row = |i: usize| {
        let (label, x) = (
            ["=a\"b", "-c", "é 'd'", ""][i * i % 7 % 4],
            if i == 9 { String::new() } else { (i * i % 13).to_string() },
        );
        format!(
            "{},{x},\"{}\",2021-{:02}-{:02},{}\n",
            (i * i * i % 17) as f64 + i as f64 / 3.0,
            label.replace('"', "\"\""),
            1 + i * 5 % 12,
            1 + i % 28,
            i % 6
        )
    };
    format!("net sales,class,+g,day,if\n{}", (0..60).map(row).collect::<String>())
}

fn documents() -> Vec<Document> {
    let link = |query: &str| {
        Link::parse(&format!("#/analyze?{query}"))
            .document(&Document::of(Source::File(
                FileId { name: "my data.csv".into(), size: 0, serial: 1, ..FileId::default() },
                Default::default(),
            )))
            .unwrap()
    };
    let compute =
        |name: &str, formula: &str| Change::Edit(Edit::Compute { name: name.into(), formula: formula.into() });
    let mut documents: Vec<Document> = [
        "data=treasury&level=0.9&exclude=3,16",
        "data=ten_points&model=y ~ 0 + x^2",
        "data=cps1985&model=log(wage) ~ education * gender + relevel(occupation, ref = \"sales\")&filter=age >= 30 %26 sector != \"other\"&se=hc1",
        "data=cps1985&model=union ~ I(age > 40) + gender + gender:education&se=hc3&filter=!(occupation %25in%25 c(\"sales\", \"office\"))",
        "data=cps1985&model=wage ~ 0 + sector + cut(age, 3) + scale(education) + I((age > 30) + (education > 12))&se=hc0",
        "data=penguins&model=body_mass_g ~ poly(flipper_length_mm, 2) + species * sex&filter=year = 2008 | sex != \"male\"&se=hc2",
        "data=penguins&model=bill_depth_mm ~ I(bill_length_mm - mean(bill_length_mm)) + ifelse(sex == \"male\", island, \"none\")",
        "data=caschools&model=score ~ stratio + ln(income) + poly(english, 2, raw = TRUE)&se=cluster:county",
        "data=us_macro&model=diff(log(realcons)) ~ diff(log(realdpi)) + lag(unemp, 2)&se=hac:4&filter=year > 1970",
        "data=mtcars&model=I(1/mpg) ~ factor(cyl) + pmax(wt, 3) + sqrt(hp) + log(disp, 2) + abs(-qsec^2 + 300)",
        "data=mroz&model=log(hours) ~ educ + log1p(kidslt6) + round(huswage, 1) + I(age %25%25 5)",
        "model=`net sales` ~ class + `+g` + day&se=cluster:if&filter=day >= \"2021-02-10\" %26 `+g` != \"-c\"",
        "data=caschools&model=score ~ stratio + income&weights=students&se=hc1",
"data=mtcars&model=mpg ~ poly(wt, 2)&freq=carb&se=cluster:gear",
"data=engel&estimator=fgls",
"data=engel&estimator=percentage",
"data=mroz&model=inlf ~ educ + age&estimator=logit",
"data=cps1985&model=union ~ wage + gender&estimator=probit",
"data=us_macro&model=infl ~ unemp&estimator=prais&exclude=20,21,90&filter=year > 1960",
"data=mroz&model=log(wage) ~ educ + exper | motheduc + fatheduc + exper&se=hc1",
"data=engel&model=foodexp ~ a * income^b&estimator=nls&start=a = 1, b = 1",

"model=`net sales` ~ log(class) + month(day) + quarter(day) + `if`&se=hac:2&time=day",
    ]
    .map(link)
    .into();
    let edits = [
        compute("big", "hp > median(hp)"),
        compute("power", "ifelse(big, hp / wt, 0)"),
        Change::Edit(Edit::DeleteRows(vec![2, 5])),
        compute("t", "row()"),
        Change::Exclude(vec![20], true),
    ];
    documents.push(
        link("data=mtcars&model=mpg ~ power + big + t + wt")
            .with(edits)
            .with([Change::Edit(Edit::Move { row: 7, cells: vec![("wt".into(), 4.5)] })]),
    );
    documents
}

/// The programs order the terms differently, so each three numbers are placed by the first of them.
fn in_threes(numbers: Vec<f64>) -> Vec<f64> {
    let mut threes: Vec<&[f64]> = numbers.chunks(3).collect();
    threes.sort_by(|a, b| a[0].total_cmp(&b[0]));
    threes.concat()
}

#[test]
#[ignore = "needs R and Python"]
fn the_code_gives_our_numbers() {
    let (folder, python) =
        (std::path::Path::new(env!("CARGO_TARGET_TMPDIR")), std::env::var("PYTHON").unwrap_or("python3".into()));
    let mut faults = Vec::new();
    for document in documents() {
        let export = |format: Export| {
            let request = Request { document: document.clone(), ask: Ask::Export(format), ..Request::default() };
            match finish(Engine::new(awkward_file().into_bytes()).answer(&request)) {
                Reply::File { name, bytes } => (name, String::from_utf8(bytes).unwrap()),
                other => panic!("{}: {other:?}", document.formula()),
            }
        };
        let ((name, data), report) =
            (export(Export::Data), serde_json::from_str::<serde_json::Value>(&export(Export::Report).1).unwrap());
        std::fs::write(folder.join(name), data).unwrap();
        let terms =
            report["terms"].as_array().unwrap().iter().flat_map(|term| ["estimate", "se", "p"].map(|key| &term[key]));
        let has_r_squared = !report["model"]["r_squared"].is_null();
        let whole =
            ["n", "r_squared", "df_residual"].map(|key| &report["model"][key]).into_iter().filter(|_| has_r_squared);
        let expected = in_threes(terms.chain(whole).filter_map(|value| value.as_f64()).collect());
        for (language, program, result) in
            [(Language::R, "Rscript", R_RESULT), (Language::Python, &python, PYTHON_RESULT)]
        {
            let (name, mut code) = export(Export::Code(language));
            if code.contains("for R only") {
                continue;
            }
            let whole = if language == Language::R {
                "nobs(fit), summary(fit)$r.squared, df.residual(fit),"
            } else {
                "fit.nobs, fit.rsquared, fit.df_resid,"
            };
            let result = result.replace("WHOLE", if has_r_squared { whole } else { "" });
            // Where the columns can make an intercept, statsmodels centres R² and R does not.
            code += &if language == Language::Python && document.formula().contains("0 +") {
                result.replace("fit.rsquared", "1 - fit.ssr / fit.uncentered_tss")
            } else {
                result
            };
            std::fs::write(folder.join(&name), &code).unwrap();
            let output = Command::new(program).arg(name).current_dir(folder).env("LC_ALL", "C.UTF-8").output().unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            let actual = in_threes(
                printed
                    .rsplit("RESULT")
                    .next()
                    .unwrap()
                    .split_whitespace()
                    .filter_map(|word| word.parse().ok())
                    .collect(),
            );
            if actual.len() != expected.len()
                || actual
                    .iter()
                    .zip(&expected)
                    .any(|(a, b)| (a - b).abs() > b.abs() * if *b > 0.0 && *b < 1e-9 { 1e-3 } else { 2e-6 })
            {
                faults.push(format!(
                    "{code}\n{}\ngave {actual:?}\nexpected {expected:?}",
                    String::from_utf8_lossy(&output.stderr)
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
