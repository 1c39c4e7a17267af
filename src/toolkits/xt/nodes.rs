//! Reads Xt's widget tree from the probe, which `probe/xt/tree.rs` describes.

use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::desktop::Desktop;
use crate::toolkits::probed;

/// A resource to read from each widget of a class: the class, the resource, and its form (`String`,
/// `owned string`, `XmString`, `XmList`, `XawList`, `XawText`, `pixels`, `u8`, `i16`, `u16`, `i32` or `i64`).
pub type Wanted = [&'static str; 3];

#[derive(Debug, Clone, Default)]
pub struct Node {
    /// Its parent's index; none for a shell that has no showing parent.
    pub parent: Option<usize>,
    pub address: u64,
    pub name: String,
    /// Its class and then each superclass, with a space after each.
    classes: String,
    /// 0 for a gadget, and before it is realised.
    pub window: u32,
    /// On the root window, with its border.
    pub rect: Rect,
    pub border: i32,
    pub is_managed: bool,
    pub is_showing: bool,
    pub is_sensitive: bool,
    /// Whether it gets the keys when its shell does.
    pub has_focus: bool,
    pub resources: Vec<(String, String)>,
}

impl Node {
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.classes.split_terminator(' ')
    }

    pub fn is_a(&self, class: &str) -> bool {
        self.classes().any(|own| own == class)
    }

    pub fn resource(&self, name: &str) -> Option<&str> {
        self.resources.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, name: &str) -> Option<i64> {
        self.resource(name)?.parse().ok()
    }

    /// The corner inside its border, from which its children are placed.
    pub fn inner_origin(&self) -> Point {
        self.rect.origin().moved(self.border, self.border)
    }
}

/// The widgets of a process, each parent before its children. None while the program is blocked
/// where the probe cannot answer.
pub fn nodes(
    desktop: &mut Desktop,
    pid: i32,
    with_hidden: bool,
    wanted: &[Wanted],
) -> Result<Option<Vec<Node>>> {
    let question = [&[if with_hidden { "all" } else { "showing" }], wanted.as_flattened()].concat();
    let Some(answer) = probed::ask(desktop, pid, &question)? else { return Ok(None) };
    let (mut fields, mut nodes, mut ancestors) = (answer.split('\0'), Vec::new(), Vec::new());
    while let Some((depth, node)) = read_node(&mut fields) {
        ancestors.truncate(depth);
        nodes.push(Node { parent: ancestors.last().copied(), ..node });
        ancestors.push(nodes.len() - 1);
    }
    place(desktop, &mut nodes)?;
    Ok(Some(nodes))
}

fn read_node<'a>(fields: &mut impl Iterator<Item = &'a str>) -> Option<(usize, Node)> {
    let (depth, address) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    let (name, classes) = (fields.next()?.into(), fields.next()?.into());
    let [window, x, y, width, height, border, managed, sensitive, focused] =
        [(); 9].map(|()| fields.next().and_then(|field| field.parse::<i32>().ok()).unwrap_or(0));
    let resource =
        || Some((fields.next().filter(|name| !name.is_empty())?.into(), fields.next()?.into()));
    let node = Node {
        parent: None,
        address,
        name,
        classes,
        window: window as u32,
        rect: Rect::new(x, y, width + 2 * border, height + 2 * border),
        border,
        is_managed: managed != 0,
        is_showing: false,
        is_sensitive: sensitive != 0,
        has_focus: focused != 0,
        resources: std::iter::from_fn(resource).collect(),
    };
    Some((depth, node))
}

/// Asks the server what Xt does not know: where shells are, and which windows are mapped.
fn place(desktop: &Desktop, nodes: &mut [Node]) -> Result<()> {
    let windows_of = |only_shells: bool| -> Vec<u32> {
        let realised = nodes.iter().filter(|node| node.window != 0);
        realised.filter(|node| !only_shells || node.is_a("Shell")).map(|node| node.window).collect()
    };
    let mut viewable = desktop.display.are_viewable(&windows_of(false))?.into_iter();
    let mut shell_rects = desktop.display.rects(&windows_of(true))?.into_iter();
    for index in 0..nodes.len() {
        let parent = nodes[index]
            .parent
            .map(|parent| (nodes[parent].inner_origin(), nodes[parent].is_showing));
        let ((origin, parent_shows), node) = (parent.unwrap_or_default(), &mut nodes[index]);
        node.is_showing = match node.window {
            0 => parent_shows && node.is_managed && !node.is_a("Core"),
            _ => viewable.next() == Some(true),
        };
        if !node.is_a("Shell") {
            node.rect = node.rect.moved(origin.x, origin.y);
        } else if node.window != 0 {
            node.rect = shell_rects.next().unwrap_or_default();
        }
    }
    Ok(())
}
