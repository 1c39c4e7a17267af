//! What a comparison leaves out.

use super::Selector;
use crate::base::geometry::Rect;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Mask {
    Widget(Selector),
    /// On the root window.
    Rect(Rect),
}
