//! The roles of widgets. The probe compiles this file too.

use core::fmt;

macro_rules! roles {
    ($($(#[$note:meta])* $variant:ident $word:literal,)*) => {
        /// What a widget is for: one list for all toolkits.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub enum Role {
            $($(#[$note])* $variant,)*
        }

        impl Role {
            pub const ALL: &[Role] = &[$(Role::$variant,)*];

            /// The word that selectors use.
            pub fn word(self) -> &'static str {
                match self {
                    $(Role::$variant => $word,)*
                }
            }
        }
    };
}

roles! {
    /// The root of the tree.
    Desktop "desktop",
    /// A launched program; its children are its windows.
    App "app",
    /// A top-level window or a dialog.
    Window "window",
    MenuBar "menubar",
    /// An open menu pane.
    Menu "menu",
    /// An entry of a menu or of a menu bar, also one that opens a submenu or has a check mark.
    MenuItem "menuitem",
    ToolBar "toolbar",
    Button "button",
    /// A check box or a toggle button.
    CheckBox "checkbox",
    Radio "radio",
    Label "label",
    /// A text field of one line.
    Entry "entry",
    /// A text area.
    Text "text",
    /// A combo box or an option menu.
    ComboBox "combobox",
    SpinBox "spinbox",
    Slider "slider",
    ScrollBar "scrollbar",
    /// A scrolled window, which clips what it holds.
    ScrollPane "scrollpane",
    Progress "progress",
    List "list",
    Item "item",
    /// A table or a tree view.
    Table "table",
    Header "header",
    Row "row",
    Cell "cell",
    TabList "tablist",
    Tab "tab",
    Image "image",
    Separator "separator",
    /// Text as it is drawn. It is in a tree only when it is asked for, as is the next.
    Words "words",
    /// A place at which the screen shows the picture in a file.
    Picture "picture",
    /// A container, a drawing area, or anything else.
    #[default]
    Panel "panel",
}

impl Role {
    /// Whether it is found in the pixels, and no toolkit tells of it.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Words | Self::Picture)
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.word() == word)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.word())
    }
}
