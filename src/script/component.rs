//! The names of the parts of Motif widgets.

use std::collections::BTreeSet;
use std::sync::LazyLock;

const SIMPLE: &str = "OkButton CancelButton HelpButton ApplyButton FilterButton Separator \
    MessageLabel SymbolLabel SelectionLabel SelectionListLabel SelectionText SelectionList \
    FileSelectionText FileFilterText FileFilterLabel FileSelectionLabel FileList FileListLabel \
    DirList DirListLabel DirFilterText DirFilterLabel ListItem SelectionListItem FileListItem \
    DirListItem TextChar SelectionTextChar FileSelectionTextChar FileFilterTextChar \
    DirFilterTextChar ScrollBar ScaleSlider ScaleUpOrLeftSliderArea ScaleDownOrRightSliderArea \
    HorizScrollBar VertScrollBar ScrolledWindow MenuBar CommandWindow MessageWindow WorkWindow \
    OptionButton Label TearOffButton Sash OutlineBtn IncrementBtn DecrementBtn \
    ComboBoxDropDownButton CloseButton WorkArea Scale ScaleLabel";

static NAMES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let mut names: BTreeSet<_> = SIMPLE.split(' ').map(|name| format!("R{name}")).collect();
    let mut add_bar = |bar: &str, ends: [&str; 2]| {
        names.insert(format!("R{bar}Slider"));
        names.extend(ends.map(|end| format!("R{bar}{end}Arrow")));
        names.extend(ends.map(|end| format!("R{bar}{end}SliderArea")));
    };
    add_bar("", ["UpOrLeft", "DownOrRight"]);
    add_bar("ScrollBar", ["UpOrLeft", "DownOrRight"]);
    for list in ["", "FileList", "DirList", "SelectList"] {
        add_bar(&format!("{list}HorizScrollBar"), ["Left", "Right"]);
        add_bar(&format!("{list}VertScrollBar"), ["Up", "Down"]);
    }
    names
});

/// A part of a Motif widget, such as `ROkButton` or `RVertScrollBarSlider`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Component(&'static str);

impl Component {
    pub fn from_word(word: &str) -> Option<Self> {
        let word = if word == "KMenuBar" { "RMenuBar" } else { word };
        word.starts_with('R').then(|| NAMES.get(word))?.map(|name| Self(name))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|name| Self(name))
    }

    /// As a script spells it.
    pub fn word(self) -> &'static str {
        self.0
    }

    /// The one spelling of its synonyms, in which both ends of any scroll bar have the same words.
    pub fn canonical(self) -> String {
        let word = match self.0.strip_prefix("RScale") {
            Some(part) if part.contains("Slider") => format!("RScrollBar{part}"),
            _ => self.0.replace("RSelectList", "RSelectionList"),
        };
        word.replace("HorizScrollBarLeft", "HorizScrollBarUpOrLeft")
            .replace("HorizScrollBarRight", "HorizScrollBarDownOrRight")
            .replace("VertScrollBarUp", "VertScrollBarUpOrLeft")
            .replace("VertScrollBarDown", "VertScrollBarDownOrRight")
    }
}
