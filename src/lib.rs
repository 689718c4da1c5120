//! Leastwise without the browser. Each module uses only those listed before it.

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
