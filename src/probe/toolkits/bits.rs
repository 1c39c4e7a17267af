//! The supervisor compiles this file too.

/// Those whose widgets the probe reads.
#[derive(Clone, Copy, PartialEq)]
pub enum ToolkitBit {
    Xt = 1,
    Gtk = 2,
    Qt = 4,
    Java = 8,
}
