//! Coefficients in words, the omitted-variable identity, and other programs' layouts.

use crate::support::{Screen, example_table, fit};
use leastwise::explain::interpret;
use leastwise::model::Inference;
use leastwise::view::runs;

#[test]
fn each_kind_of_term() {
    let models = [
        ("engel", "foodexp ~ income"),
        ("engel", "log(foodexp) ~ log(income)"),
        ("engel", "foodexp ~ log(income)"),
        ("mtcars", "mpg ~ I(1/wt)"),
        ("mroz", "log1p(hours) ~ educ + city"),
        ("cps1985", "log(wage) ~ education + gender + I(age > 40)"),
        ("cps1985", "wage ~ experience + I(experience^2)"),
        ("cps1985", "wage ~ gender * union"),
        ("cps1985", "log(wage) ~ education * gender"),
        ("cps1985", "wage ~ education * experience"),
        ("cps1985", "wage ~ 0 + gender + gender:education"),
        ("cps1985", "wage ~ gender + gender:education"),
        ("cps1985", "wage ~ 0 + gender * education"),
        ("cps1985", "wage ~ 0 + gender * union"),
        ("cps1985", "wage ~ gender + gender:union"),
        ("cps1985", "wage ~ education * gender + education * union"),
        ("cps1985", "wage ~ experience * gender * union"),
        ("cps1985", "wage ~ gender * experience + I(experience^2)"),
        ("mtcars", "log(hp) ~ I(1/wt)"),
        ("mroz", "log1p(hours) ~ kidslt6"),
        ("mtcars", "log10(mpg) ~ scale(wt) + log2(hp)"),
    ];
    let mut lines = Vec::new();
    for (id, formula) in models {
        let model = fit(&example_table(id), formula);
        let reading = |j: usize| {
            runs(&interpret(&Inference::classical(&model, 0.95), j, "rows").text).map(|run| run.0).collect::<String>()
        };
        lines.push(formula.to_string());
        lines.extend(
            model
                .fit
                .kept
                .iter()
                .map(|&j| format!("    {} {:.5}: {}", model.label(j), model.fit.estimates[j].unwrap(), reading(j))),
        );
    }
    assert!(!lines.concat().contains("cause"));
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn the_omitted_variable_identity() {
    for (model, was) in
        [("score ~ stratio + english", "score ~ stratio"), ("score ~ stratio", "score ~ stratio + english")]
    {
        let screen = Screen::example("caschools", &[("tab", "interpret"), ("model", model), ("was", was)]);
        screen.says("omitted", "is −2.280; with, it is −1.101").says("omitted", "1.814 then −0.6498");
    }
    Screen::example("penguins", &[("tab", "interpret"), ("model", "body_mass_g ~ flipper_length_mm + sex")])
        .says("omitted", "uses 342 rows and gives 49.69. On the 333 rows");
}

#[test]
fn the_rest_are_controls() {
    let screen = |tab| Screen::example("cps1985", &[("tab", tab), ("interest", "gender")]);
    screen("fit").says("result", "education (control)").says("result", "where gender is male");
    screen("interpret").says("input0", "so that gender is compared among similar workers");
}

#[test]
fn familiar_layouts() {
    let excel = Screen::example("treasury", &[("layout", "excel")]);
    for figure in ["Multiple R 0.93918668 ", "Standard Error 0.8965961 ", " 48.6182013 9.2367E-07 "] {
        excel.says("output", figure);
    }
    assert_eq!(
        Screen::example("ten_points", &[("layout", "excel")]).grid("Residual output").rows[0].cells[3].text,
        "−1.528044662"
    );
    Screen::example("treasury", &[("layout", "r")]).says("output", "tbill3m 2.3760 0.93741 2.535 0.0249 *");
    Screen::example("treasury", &[("layout", "stata")])
        .says("output", "Root MSE 0.8966")
        .says("output", "Prob > F 9.2 × 10⁻⁷");
}

#[test]
fn a_long_reading_folds_on_screen_and_is_whole_in_the_report() {
    let file = format!("y,g\n{}", (0..90).map(|i| format!("{},g{}\n", i * i % 17, 10 + i % 30)).collect::<String>());
    let read = |more: &str| {
        let screen = Screen::linked(&format!("model=y~g&tab=interpret{more}"), &file);
        let cards = screen.0.cards.iter().flatten();
        cards.map(|card| screen.text(&card.id).matches("Where g is").count()).sum::<usize>()
    };
    assert_eq!(
        [read(""), read("&open=readings0"), read(&format!("&page={}", leastwise::document::key::WHOLE))],
        [8, 29, 29]
    );
}
