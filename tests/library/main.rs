//! The library, through its public API. One binary, so that it links once.

mod choices;
mod comparing;
mod course;
mod degenerate;
mod documents;
mod estimators;
mod exports;
mod findings;
mod formulas;
mod importing;
mod labs;
mod large;
mod mangled;
mod nist;
mod plots;
mod properties;
mod reference;
mod sharing;
mod support;
mod tabs;
mod traps;
mod words;
mod workbooks;
mod working;
