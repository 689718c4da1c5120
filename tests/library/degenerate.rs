//! Data that leaves nothing to test, on every tab.

use crate::support::{Screen, estimates, fit, linked, opened, read, set};
use leastwise::document::Tab;
use leastwise::model::Inference;

const FOLDS: &str = "rows,reset,squares,pagan,white,godfrey,serial,correlogram,bootstrap,permutation,restricted,correlations,reading,options";

fn screen(file: &str, model: &str) -> Screen {
    Screen::of(set(&opened(), &[("model", model)]), file)
}

#[test]
fn an_exact_fit_has_errors_of_zero_and_no_tests() {
    let file = "x,y\n0.1,0.5\n0.2,0.7\n0.3,0.9\n0.7,1.7\n";
    let model = fit(&read(file).table, "y ~ x");
    let slope = Inference::classical(&model, 0.95).coefficient(1).unwrap();
    assert_eq!((slope.se, slope.t, slope.p), (Some(0.0), None, None));
    screen(file, "y ~ x").says("result", "fits every row exactly");
}

#[test]
fn no_degrees_of_freedom_leave_only_estimates() {
    let model = fit(&read("x,y\n1,2\n3,8\n").table, "y ~ x");
    assert_eq!(
        (estimates(&model), Inference::classical(&model, 0.95).coefficient(1).unwrap().se),
        (vec![-1.0, 3.0], None)
    );
}

#[test]
fn a_constant_response_has_no_r_squared() {
    let file = "x,y\n1,0.1\n2,0.1\n4,0.1\n5,0.1\n";
    assert_eq!(fit(&read(file).table, "y ~ x").fit.r_squared(), None);
    screen(file, "y ~ x").says("result", "y is the same in every row");
}

#[test]
fn what_is_left_out_is_explained() {
    let file = "y,male,female,g\n1,1,0,a\n3,0,1,a\n2,1,0,a\n5,0,1,a\n4,0,1,a\n";
    screen(file, "y ~ male + female + g")
        .says("result", "female = 1 − male")
        .says("result", "g is left out: it is a in every row");
    screen(file, "y ~ 0 + male + female").says("result", "Uncentred R²").says("result", "Centred R²");
}

#[test]
fn leverage_one_under_hc3_names_the_row() {
    let file = "y,d\n1,0\n2,0\n4,0\n9,1\n";
    Screen::of(set(&opened(), &[("model", "y ~ d"), ("se", "hc3")]), file).says("result", "row 4 has leverage 1");
}

fn awkward_files() -> [String; 11] {
    let rows = |row: &dyn Fn(usize) -> String, count: usize| {
        format!("y,x,z,g\n{}", (0..count).map(|i| row(i) + "\n").collect::<String>())
    };
    let wobble = |i: usize| (i * i * 7 % 11) as f64 + 1.0;
    [
        rows(&|_| "1,2,3,a".into(), 1),
        rows(&|i| format!("{},{i},{},a", i * i, 5 - i), 2),
        rows(&|i| format!("{},{i},{},{}", wobble(i), i * i, ["a", "b"][i % 2]), 3),
        rows(&|i| format!("{},{i},{},{}", wobble(i), i * i, ["a", "b"][i % 2]), 5),
        rows(&|i| format!("7,{i},{},{}", wobble(i), ["a", "b"][i % 2]), 12),
        rows(&|i| format!("{},4,0,a", wobble(i)), 12),
        rows(&|i| format!("{},{i},{},{}", 2 * i, 3 * i, ["a", "b"][i % 2]), 12),
        rows(&|i| format!("{},{},{},g{i}", i % 2, i / 2 % 2, i / 11), 12),
        rows(&|i| format!("{}e200,{i}e-200,{}e150,{}", wobble(i), wobble(i + 3), ["a", "b", ""][i % 3]), 15),
        rows(&|i| format!("{}e-200,{},,a", wobble(i), 1.7e12 + i as f64), 15),
        rows(&|i| format!("{},2021-03-{:02},{},{}", wobble(i), i + 1, wobble(i + 1), ["a", "b", "c"][i % 3]), 15),
    ]
}

#[track_caller]
pub fn assert_sound(document: leastwise::document::Document, file: &str) {
    let (link, screen) = (document.link(), Screen::of(document, file));
    assert!(screen.0.cards.is_some() || screen.0.problem.is_some());
    let text = screen.text("") + &screen.0.problem.clone().unwrap_or_default().message;
    assert_eq!(
        text.split(|c: char| !c.is_alphabetic()).find(|word| ["NaN", "inf"].contains(word)),
        None,
        "{link}\n{file}\n{text}"
    );
    crate::plots::draw_all(&screen);
}

#[test]
fn nor_does_any_estimator_or_comparison() {
    let estimators = [
        "weights=z",
        "freq=z",
        "estimator=percentage",
        "estimator=fgls",
        "estimator=prais&time=(rows)",
        "estimator=logit",
        "estimator=probit&se=hc3",
        "estimator=lad&draws=20",
        "estimator=lowess",
        "estimator=bayes",
    ];
    let own = [
        "y ~ x | z",
        "y ~ x | z + g&se=hc1",
        "y ~ a * x^b&estimator=nls&start=a=1,b=1",
        "y ~ a&estimator=nls&start=a=0",
    ];
    let mut links: Vec<String> = own.map(String::from).into();
    for model in ["y ~ x", "y ~ 1", "y ~ 0 + x + z", "I(y > 3) ~ x + g"] {
        links.extend(estimators.map(|estimator| format!("{model}&{estimator}")));
    }
    for file in awkward_files() {
        for (link, tab) in links.iter().flat_map(|link| Tab::ALL.map(|tab| (link, tab))) {
            assert_sound(
                linked(&format!("model={link}&tab={}&test=b1=1&open=rows,anova&pin.1=y ~ z", tab.id())),
                &file,
            );
        }
        for model in ["y ~ x", "y ~ 1", "log(y) ~ x * g + z", "y ~ x&estimator=lad&draws=20"] {
            for part in [
                "select&step=end",
                "select&search=backward&criterion=bic",
                "subsets&pool=all",
                "validate",
                "validate&scheme=loo",
                "validate&scheme=last",
                "curves",
            ] {
                assert_sound(linked(&format!("model={model}&tab=compare&part={part}&pin.1=y ~ z")), &file);
            }
        }
    }
}

#[test]
fn no_tab_panics_or_shows_what_is_not_a_number() {
    let files = awkward_files();
    let models = [
        "y ~ x",
        "y ~ 1",
        "y ~ 0 + x",
        "y ~ x + z",
        "log(y) ~ x * g",
        "y ~ g",
        "y ~ x + I(x^2)",
        "y ~ lag(y) + factor(z)",
    ];
    let views: [&[(&str, &str)]; 4] = [
        &[("test", "b1 = 1"), ("split", "g"), ("by", "g")],
        &[
            ("se", "hc3"),
            ("time", "(rows)"),
            ("shape", "stem"),
            ("against", "partial:x"),
            ("plot", "added"),
            ("variable", "g"),
            ("split", "x"),
        ],
        &[
            ("se", "cluster:g"),
            ("shape", "histogram"),
            ("against", "by:g"),
            ("residuals", "squares"),
            ("variable", "x"),
            ("method", "spearman"),
            ("x", "g"),
        ],
        &[
            ("se", "hac:2"),
            ("time", "x"),
            ("shape", "box"),
            ("variance", "fitted"),
            ("variable", "z"),
            ("before", "linearity:y ~ x"),
            ("cases", "1"),
        ],
    ];
    for (file, model) in files.iter().flat_map(|file| models.map(|model| (file, model))) {
        for (view, tab) in views.into_iter().flat_map(|view| Tab::ALL.map(|tab| (view, tab))) {
            let document =
                set(&set(&opened(), view), &[("model", model), ("tab", &tab.id()), ("open", FOLDS), ("draws", "100")]);
            assert_sound(document, file);
        }
    }
}

#[test]
fn a_dash_or_an_empty_model_has_its_reason() {
    let empty = crate::support::Screen::linked("", "a,b\nNA,NA\nNA,NA\nNA,NA\n").0.problem.unwrap();
    assert!(empty.message.starts_with("No column holds any numbers"), "{}", empty.message);
    let huge = crate::support::Screen::linked("model=y~x", "x,y\n1,1e300\n2,3e300\n3,2e300\n4,6e300\n");
    assert!(huge.text("anova").contains("too large or small to write"));
}
