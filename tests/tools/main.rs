//! The commands that help to write tests.

mod capture;
mod starting;
#[path = "../support/mod.rs"]
mod support;
