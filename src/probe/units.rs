//! The root of the probe's unit tests. It has only the modules that stand in for nothing, since a hook
//! would take over the test's own C library.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, unused, reason = "a part of the probe")]

#[macro_use]
mod loader;
#[macro_use]
mod sys;

mod local;
mod mailbox;
mod shared;
mod spinning;
