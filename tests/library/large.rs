//! Large data takes short cuts of its own. A small table written out many times must give what the table gives with
//! frequencies, which is fitted in double-double and tested against R.

use crate::support::{Screen, assert_close, report};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

/// 120 rows with a frequency `f` of `copies`, and the same rows that many times over.
fn tables(copies: usize) -> [String; 2] {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let row = |i: usize| {
        let [x, z, e, hair] = [(); 4].map(|()| random.random_range(0.0..1.0));
        let (y, event) = (3.0 * (1.0 + x) * (1.0 + x) + z + e, (i / 12).is_multiple_of(3) || x + e > 1.3);
        let (near, year, w) = (x + 1e-5 * hair, 2000 + i % 23, 1 + i % 5);
        format!("{y},{},{},{z},{near},{year},{w},g{},{},{copies}\n", u8::from(event), 1.0 + x, i % 12, i % 31)
    };
    let (head, rows) = ("y,d,x,z,near,year,w,g,id,f\n", (0..120).map(row).collect::<String>());
    [format!("{head}{rows}"), format!("{head}{}", rows.repeat(copies))]
}

fn figures(report: &Value) -> Vec<f64> {
    let of_term = |term: &Value| [term["estimate"].as_f64(), term["se"].as_f64()];
    report["terms"].as_array().unwrap().iter().flat_map(of_term).flatten().collect()
}

fn agree(copies: usize, queries: &[&str], tolerance: f64) {
    let [small, large] = tables(copies);
    for query in queries {
        let (expected, actual) =
            (figures(&report(&format!("{query}&freq=f"), &small)), figures(&report(query, &large)));
        assert!(expected.len() > 3, "{query}");
        assert_close(query, &actual, &expected, tolerance);
    }
}

#[test]
fn cross_products_and_rare_levels_change_no_estimate() {
    let queries = [
        "model=y~x+z+g",
        "model=y~0+g+x:g&se=hc3",
        "model=y~x+z+g&se=cluster:id",
        "model=y~x+year+g&weights=w&se=hc2",
        "model=d~x+z+g&estimator=logit",
    ];
    agree(100, &queries, 1e-9);
}

#[test]
fn columns_too_alike_for_cross_products_keep_their_digits() {
    agree(100, &["model=y~x+near+g", "model=y~year+I(year^2)+g", "model=y~x+I(2*x)+g"], 1e-8);
}

#[test]
fn a_curve_found_from_a_sample_is_the_curve_of_all_rows() {
    let query = "model=y~a*x^b&estimator=nls&start=a=1,b=1&tab=fit";
    let [small, large] = tables(851);
    let shown = |query: &str, file: &str| Screen::linked(query, file).grid("Coefficients").rows.clone();
    let texts = |rows: Vec<leastwise::view::Row>| {
        Vec::from_iter(rows.into_iter().flat_map(|row| row.cells).map(|cell| cell.text))
    };
    assert_eq!(texts(shown(query, &large)), texts(shown(&format!("{query}&freq=f"), &small)));
}
