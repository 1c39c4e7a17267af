//! Baselines, verdicts, reports and the tools that act on them.

mod accept;
mod checkpoints;
mod durability;
mod foreign;
mod formats;
mod html;
mod output;
mod prune;
mod recording;
mod reports;
mod stage;
mod vis;
