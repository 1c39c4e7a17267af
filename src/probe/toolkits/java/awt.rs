//! AWT's menus and lists, which its peers for X draw. Only those know where the entries are.
//!
//! Its `unsafe` relies on what `jni.rs` does.

use super::Record;
use super::jni::{self, Object};
use super::tree::{Owner, Walk, peer_of};
use crate::toolkits::Role;

impl Walk<'_, '_> {
    pub unsafe fn describe_awt_parts(&mut self, owner: &Owner, class: &str) -> Option<()> {
        self.describe_pop_up_menus(owner);
        match class {
            "Window" => {
                let bar = peer_of(owner.component)?
                    .field(c"menubarPeer", c"Lsun/awt/X11/XMenuBarPeer;")?;
                self.describe_menu(bar, owner.depth, Role::MenuBar)
            }
            "List" => {
                let peer = peer_of(owner.component)?;
                let (top, width) =
                    (peer.number_with(c"getItemY", c"(I)I", &[0])?, peer.number(c"getListWidth")?);
                self.describe_items(owner, [0, top, width, peer.number(c"getItemHeight")?])
            }
            "Choice" => self.describe_choices(owner),
            _ => None,
        }
    }

    unsafe fn describe_pop_up_menus(&mut self, owner: &Owner) -> Option<()> {
        let menus = owner.component.field(c"popups", c"Ljava/util/Vector;")?;
        for menu in menus.call(c"toArray", c"()[Ljava/lang/Object;", &[])?.items() {
            if let Some(peer) = menu.field(c"peer", c"Ljava/awt/peer/MenuComponentPeer;") {
                self.describe_menu(peer, owner.depth, Role::Menu);
            }
        }
        Some(())
    }

    /// A menu is an X window, and a bar lies at the corner of its frame's.
    unsafe fn describe_menu(&mut self, peer: Object, depth: usize, role: Role) -> Option<()> {
        let window = Some(peer.long(c"getWindow")? as usize).filter(|&it| it != 0)?;
        let mut owner = Owner { component: peer, depth, corner: [0; 2], enabled: true };
        let menu =
            self.part(&owner, role, [0, 0, peer.number(c"getWidth")?, peer.number(c"getHeight")?]);
        let window = if role == Role::Menu { window } else { 0 };
        self.answer.record(&Record { handle: peer.handle()?, window, ..menu });
        owner.depth += 1;
        for item in peer.call(c"copyItems", c"()[Lsun/awt/X11/XMenuItemPeer;", &[])?.items() {
            jni::in_frame(|| {
                let rect = item.call(c"getBounds", c"()Ljava/awt/Rectangle;", &[])?.rect()?;
                let role =
                    if item.flag(c"isSeparator")? { Role::Separator } else { Role::MenuItem };
                let mut entry = self.part(&owner, role, rect);
                entry.label = item
                    .text(c"getTargetLabel")
                    .filter(|_| role == Role::MenuItem)
                    .unwrap_or_default();
                (entry.enabled, entry.checked) =
                    (item.flag(c"isTargetItemEnabled")?, item.flag(c"getTargetState"));
                self.answer.record(&entry);
                Some(())
            });
        }
        let open = peer.field(c"showingSubmenu", c"Lsun/awt/X11/XMenuPeer;")?;
        self.describe_menu(
            open.field(c"menuWindow", c"Lsun/awt/X11/XMenuWindow;")?,
            owner.depth,
            Role::Menu,
        )
    }

    unsafe fn describe_choices(&mut self, choice: &Owner) -> Option<()> {
        let peer =
            peer_of(choice.component).filter(|it| it.flag_field(c"unfurled") == Some(true))?;
        let pop_up = peer.field(c"unfurledChoice", c"Lsun/awt/X11/XChoicePeer$UnfurledChoice;")?;
        let rows = peer.field(c"helper", c"Lsun/awt/X11/ListHelper;")?;
        let margins = 2 * rows.number_field(c"ITEM_MARGIN")?;
        let (width, height) =
            (pop_up.number(c"getWidth")?, rows.number(c"getItemHeight")? + margins);
        let mut owner = Owner { corner: [0; 2], ..*choice };
        let list = self.part(&owner, Role::List, [0, 0, width, pop_up.number(c"getHeight")?]);
        self.answer.record(&Record {
            handle: pop_up.handle()?,
            window: pop_up.long(c"getWindow")? as usize,
            ..list
        });
        owner.depth += 1;
        self.describe_items(
            &owner,
            [0, margins - rows.number(c"firstDisplayedIndex")? * height, width, height],
        )
    }

    /// The rectangle is that of the first item, wherever that has scrolled to.
    unsafe fn describe_items(
        &mut self,
        owner: &Owner,
        [x, top, width, height]: [i32; 4],
    ) -> Option<()> {
        /// More than any screen shows.
        const IN_VIEW: i32 = 200;
        let (list, first) = (owner.component, -top / height.max(1));
        for index in self.extent.rows_with(first..first + IN_VIEW, list.number(c"getItemCount")?) {
            jni::in_frame(|| {
                let mut item =
                    self.part(owner, Role::Item, [x, top + index * height, width, height]);
                (item.label, item.position) =
                    (list.text_at(c"getItem", index)?, index as isize + 1);
                let is_selected = list.flag_with(c"isIndexSelected", c"(I)Z", &[index as usize]);
                item.checked =
                    is_selected.or_else(|| Some(list.number(c"getSelectedIndex")? == index));
                self.answer.record(&item);
                Some(())
            });
        }
        Some(())
    }
}
