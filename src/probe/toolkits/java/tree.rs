//! Walks the showing components, each parent before its children.
//!
//! Its `unsafe` relies on what `jni.rs` does.

use super::jni::{self, Object};
use super::{Record, kinds};
use crate::mailbox::Answer;
use crate::toolkits::record::Extent;
use crate::toolkits::{Role, utf8};

/// The walk through one window.
pub struct Walk<'a, 'b> {
    pub answer: &'a mut Answer<'b>,
    pub extent: Extent,
    /// Pixels to each of Java's units.
    pub scale: i32,
}

/// A component whose parts are being described.
pub struct Owner {
    pub component: Object,
    pub depth: usize,
    /// In Java's units, from the corner of the X window.
    pub corner: [i32; 2],
    pub enabled: bool,
}

pub unsafe fn peer_of(component: Object) -> Option<Object> {
    component.field(c"peer", c"Ljava/awt/peer/ComponentPeer;")
}

pub unsafe fn describe_all(extent: Extent, answer: &mut Answer) -> Option<()> {
    for window in
        jni::call_static(c"java/awt/Window", c"getWindows", c"()[Ljava/awt/Window;", &[])?.items()
    {
        jni::in_frame(|| {
            let peer = peer_of(window)?;
            let mut walk = Walk { answer, extent, scale: peer.number(c"getScale").unwrap_or(1) };
            // A window's units start outside the window manager's frame; a menu bar counts as frame.
            let insets = peer.call(c"getInsets", c"()Ljava/awt/Insets;", &[])?;
            let bar = peer.number(c"getMenuBarHeight").unwrap_or(0);
            let corner = [-insets.number_field(c"left")?, bar - insets.number_field(c"top")?];
            walk.visit(window, 0, corner, peer.long(c"getWindow")? as usize)
        });
    }
    Some(())
}

impl Walk<'_, '_> {
    /// A part of `owner`, with a rectangle that counts from its corner.
    pub fn part(
        &self,
        owner: &Owner,
        role: Role,
        [x, y, width, height]: [i32; 4],
    ) -> Record<'static> {
        let rect =
            [owner.corner[0].saturating_add(x), owner.corner[1].saturating_add(y), width, height];
        let rect = rect.map(|length| length.saturating_mul(self.scale));
        Record { enabled: owner.enabled, ..Record::new(owner.depth + 1, role, rect) }
    }

    /// `origin` is the corner of its parent, or of itself if it is the one with an X `window`.
    unsafe fn visit(
        &mut self,
        component: Object,
        depth: usize,
        origin: [i32; 2],
        window: usize,
    ) -> Option<()> {
        component.flag(c"isVisible")?.then_some(())?;
        let [x, y, width, height] =
            component.call(c"getBounds", c"()Ljava/awt/Rectangle;", &[])?.rect()?;
        let (class, role) = kinds::of(component);
        (width > 0 && height > 0 && class != "CellRendererPane").then_some(())?;
        let corner = if window == 0 {
            [origin[0].saturating_add(x), origin[1].saturating_add(y)]
        } else {
            origin
        };
        let mut owner = Owner { component, depth, corner, enabled: true };
        // A class with no name of its own goes by that of its superclass.
        let mut names = component.classes().map(kinds::spelled);
        let last_word = |name: &kinds::ClassName| {
            utf8(name.as_ptr()).rsplit(['.', '$']).next().unwrap_or_default()
        };
        let name =
            names.find(|it| !last_word(it).starts_with(|first: char| first.is_ascii_digit()))?;
        let mut record = Record {
            depth,
            window,
            class: last_word(&name),
            ..self.part(&owner, role, [0, 0, width, height])
        };
        kinds::describe(component, class, &mut record)?;
        self.answer.record(&record);
        owner.enabled = record.enabled;
        let is_bare =
            !class.contains('J') && !matches!(class, "Window" | "Container" | "ScrollPane");
        if !is_bare {
            self.visit_children(&owner, class == "JLayeredPane");
        }
        self.describe_swing_parts(&owner, class);
        self.describe_awt_parts(&owner, class);
        Some(())
    }

    /// The first child is on top, which matters only where they are meant to overlap.
    unsafe fn visit_children(&mut self, owner: &Owner, are_stacked: bool) -> Option<()> {
        let mut children =
            owner.component.call(c"getComponents", c"()[Ljava/awt/Component;", &[])?.items();
        while let Some(child) = if are_stacked { children.next_back() } else { children.next() } {
            jni::in_frame(|| self.visit(child, owner.depth + 1, owner.corner, 0));
        }
        Some(())
    }
}
