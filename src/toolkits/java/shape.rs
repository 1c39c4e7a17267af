//! Gives Swing's composite components the shape that those of other toolkits have.

use crate::model::{Role, Widget, readable};
use regex::Regex;
use std::sync::LazyLock;

/// For a widget whose children are tidy.
pub fn mend(widget: &mut Widget) {
    // A root pane names its parts after itself, and has no name.
    if widget.name.starts_with("null.") {
        widget.name.clear();
    }
    match widget.role {
        // Its field lies in an editor.
        Role::SpinBox => {
            let field = widget.walk().find(|it| it.role == Role::Entry).cloned();
            widget.children.retain(|it| it.role == Role::Button);
            widget.children.extend(field);
        }
        Role::ComboBox => {
            let field = widget.children.iter().find(|it| it.role == Role::Entry);
            widget.value = field.and_then(|it| it.value.clone()).or(widget.value.take());
        }
        Role::TabList => {
            let arrows = widget.children.iter_mut().filter(|it| it.class == "ScrollableTabButton");
            arrows.for_each(|it| it.quirks.scrolls_tabs = true);
            // They lie over the tabs.
            widget.children.sort_by_key(|it| it.quirks.scrolls_tabs);
        }
        // Only a JInternalFrame is a panel with a label.
        Role::Panel => widget.quirks.is_inner_window = !widget.label.is_empty(),
        Role::Menu => widget.quirks.is_inner_pop_up = widget.window == 0,
        _ => {}
    }
}

/// Any label of Swing's may be HTML.
pub fn strip_markup(widget: &mut Widget) {
    let is_choice =
        matches!(widget.role, Role::ComboBox | Role::List | Role::Table | Role::TabList);
    for text in
        [Some(&mut widget.label), widget.value.as_mut().filter(|_| is_choice)].into_iter().flatten()
    {
        if text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("<html>")) {
            *text = plain_text(text);
        }
    }
    widget.children.iter_mut().for_each(strip_markup);
}

fn plain_text(html: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(</?(?:br|p|div|li|tr|td|h\d)\b[^>]*>)|<[^>]*>|&(#?\w+);")
            .expect("the pattern is sound")
    });
    let plain = MARKUP.replace_all(html, |found: &regex::Captures| {
        match found.get(2).map(|it| it.as_str()) {
            None => found.get(1).map_or("", |_| " ").into(),
            Some(name) => entity(name).map_or_else(|| found[0].to_owned(), String::from),
        }
    });
    readable(&plain).into()
}

fn entity(name: &str) -> Option<char> {
    let named = [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("nbsp", ' ')];
    let by_name = named.into_iter().find(|it| it.0 == name).map(|it| it.1);
    by_name.or_else(|| char::from_u32(name.strip_prefix('#')?.parse().ok()?))
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_is_read_as_it_shows() {
        let html = "<html><b>R</b>12&nbsp;&lt;&#65;<br>Q&A &odd;</html>";
        assert_eq!(super::plain_text(html), "R12 <A Q&A &odd;");
    }
}
