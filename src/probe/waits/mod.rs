//! Every way to wait with a time limit. One that is missing here would spin, or never end, on
//! the virtual clock.

mod descriptors;
mod locks;
mod sleeps;
