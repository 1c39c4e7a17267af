//! The calls of AT-SPI that are used, and the numbers of `atspi-constants.h`.

use crate::base::geometry::Rect;
use crate::desktop::bus::{Body, Call, Message, Values};
use crate::model::Role;

const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const TEXT: &str = "org.a11y.atspi.Text";
pub const TABLE: &str = "org.a11y.atspi.Table";

fn plain<'a>(path: &'a str, member: &'static str) -> Call<'a> {
    Call { path, method: [ACCESSIBLE, member], body: Body::default() }
}

fn property<'a>(path: &'a str, interface: &str, name: &str) -> Call<'a> {
    let body = Body::of("ss").text(interface).text(name);
    Call { path, method: ["org.freedesktop.DBus.Properties", "Get"], body }
}

pub fn state(path: &str) -> Call<'_> {
    plain(path, "GetState")
}

pub fn role(path: &str) -> Call<'_> {
    plain(path, "GetRole")
}

pub fn interfaces(path: &str) -> Call<'_> {
    plain(path, "GetInterfaces")
}

pub fn children(path: &str) -> Call<'_> {
    plain(path, "GetChildren")
}

pub fn name(path: &str) -> Call<'_> {
    property(path, ACCESSIBLE, "Name")
}

pub fn number(path: &str) -> Call<'_> {
    property(path, "org.a11y.atspi.Value", "CurrentValue")
}

pub fn text(path: &str) -> Call<'_> {
    Call { path, method: [TEXT, "GetText"], body: Body::of("ii").number(0).number(-1) }
}

/// GTK 4, which alone has paths of its own, knows no positions on the screen.
pub fn counts_from_window(path: &str) -> bool {
    !path.starts_with("/org/a11y/atspi/")
}

pub fn extents(path: &str) -> Call<'_> {
    let body = Body::of("u").number(counts_from_window(path).into());
    Call { path, method: ["org.a11y.atspi.Component", "GetExtents"], body }
}

pub fn table_size(path: &str) -> [Call<'_>; 2] {
    ["NRows", "NColumns"].map(|name| property(path, TABLE, name))
}

pub fn cell(path: &str, row: i32, column: i32) -> Call<'_> {
    Call {
        path,
        method: [TABLE, "GetAccessibleAt"],
        body: Body::of("ii").number(row).number(column),
    }
}

pub fn header(path: &str, column: i32) -> Call<'_> {
    Call { path, method: [TABLE, "GetColumnHeader"], body: Body::of("i").number(column) }
}

/// What a call returned, if anything.
pub struct Reply(pub Option<Message>);

impl Reply {
    fn values(&self) -> Option<Values<'_>> {
        Some(self.0.as_ref()?.values())
    }

    pub fn number(&self) -> Option<i32> {
        self.values()?.number()
    }

    pub fn real(&self) -> Option<f64> {
        self.values()?.real()
    }

    pub fn text(&self) -> Option<String> {
        self.values()?.text().map(String::from)
    }

    /// Whether an array of strings holds `wanted`.
    pub fn has_text(&self, wanted: &str) -> bool {
        let Some(mut values) = self.values() else { return false };
        values.number();
        std::iter::from_fn(|| values.text()).any(|text| text == wanted)
    }

    pub fn rect(&self) -> Option<Rect> {
        let mut it = self.values()?;
        Some(Rect::new(it.number()?, it.number()?, it.number()?, it.number()?))
    }

    pub fn state(&self) -> Option<State> {
        let mut it = self.values()?;
        let [_length, low, high] = [it.number()?, it.number()?, it.number()?];
        Some(State(u64::from(low as u32) | u64::from(high as u32) << 32))
    }

    pub fn object(&self) -> Option<String> {
        object(&mut self.values()?).filter(|path| !path.ends_with("/null"))
    }

    pub fn objects(&self) -> Vec<String> {
        let Some(mut values) = self.values() else { return Vec::new() };
        values.number();
        std::iter::from_fn(|| object(&mut values)).collect()
    }
}

fn object(values: &mut Values) -> Option<String> {
    let _bus_name = values.structure()?.text()?;
    values.text().map(String::from)
}

#[derive(Clone, Copy, Default)]
pub struct State(u64);

impl State {
    pub const CHECKED: u64 = 1 << 4;
    pub const FOCUSED: u64 = 1 << 12;
    pub const MULTI_LINE: u64 = 1 << 17;
    pub const SELECTED: u64 = 1 << 23;
    pub const SENSITIVE: u64 = 1 << 24;
    pub const SHOWING: u64 = 1 << 25;
    pub const VISIBLE: u64 = 1 << 30;
    pub const CHECKABLE: u64 = 1 << 41;

    pub fn has(self, flags: u64) -> bool {
        self.0 & flags != 0
    }
}

/// The role of an object that has `state`.
pub fn role_of(number: i32, state: State) -> Role {
    match number {
        2 | 9 | 16 | 19 | 22 | 23 | 69 => Role::Window,
        34 => Role::MenuBar,
        33 | 41 => Role::Menu,
        8 | 35 | 45 | 59 => Role::MenuItem,
        63 => Role::ToolBar,
        43 if state.has(State::CHECKABLE) => Role::CheckBox,
        43 | 88 | 129 => Role::Button,
        7 | 62 => Role::CheckBox,
        44 => Role::Radio,
        29 | 81 | 116 => Role::Label,
        60 | 61 if state.has(State::MULTI_LINE) => Role::Text,
        40 | 61 | 79 => Role::Entry,
        11 => Role::ComboBox,
        52 => Role::SpinBox,
        15 | 51 => Role::Slider,
        48 => Role::ScrollBar,
        49 => Role::ScrollPane,
        42 | 103 => Role::Progress,
        31 | 98 => Role::List,
        32 => Role::Item,
        55 | 65 | 66 => Role::Table,
        10 | 57 => Role::Header,
        90 => Role::Row,
        56 | 91 => Role::Cell,
        38 => Role::TabList,
        37 => Role::Tab,
        26 | 27 => Role::Image,
        50 => Role::Separator,
        _ => Role::Panel,
    }
}

/// Whether the role is that of an internal frame or of a web document.
pub fn holds_page(number: i32) -> bool {
    matches!(number, 28 | 95)
}
