//! The commands that help to write tests.

mod capture;
mod starting;
mod streams;
#[path = "../support/mod.rs"]
mod support;
