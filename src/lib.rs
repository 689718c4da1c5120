//! Leastwise without the browser. Each module uses only those listed before it.
//!
//! ```
//! use leastwise::{formula::Rows, import, model::{Effort, Inference, Model}, numeric::pace::finish};
//!
//! let table = import::read_text("x,y\n1,2\n2,5\n3,6\n", &Default::default())?.table;
//! let model = finish(Model::new("y ~ x", &table, Rows::only(table.positions()), Effort::Full))?;
//! let slope = Inference::classical(&model, 0.95).coefficient(1).ok_or("x is redundant")?;
//! assert_eq!(slope.value, 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod numeric;

pub mod data;

pub mod import;

pub mod formula;

pub mod model;

pub mod estimate;

pub mod select;

pub mod diagnose;

pub mod simulate;

pub mod document;

pub mod plot;

pub mod view;

pub mod explain;

pub mod working;

pub mod export;

pub mod screen;

pub mod labs;

pub mod course;

pub mod share;

pub mod engine;
