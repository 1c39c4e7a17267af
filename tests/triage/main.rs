//! Baselines, verdicts, reports and the tools that act on them.

mod accept;
mod checkpoints;
mod dialog;
mod durability;
mod explanations;
mod filmstrip;
mod foreign;
mod formats;
mod html;
mod output;
mod prune;
mod recording;
mod reports;
mod stage;
mod terminal;
mod vis;
