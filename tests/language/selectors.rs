use crate::{assert_holds, seeded};
use proptest::prelude::*;
use xqa::base::source::Source;
use xqa::model::{Role, Selector, Widget, shortest_selectors};
use xqa::script::{Command, Script};

fn widget(role: Role, name: &str, label: &str, children: Vec<Widget>) -> Widget {
    Widget { role, name: name.into(), label: label.into(), children, ..Widget::default() }
}

fn desktop() -> Widget {
    let leaf = |role, label| widget(role, "", label, vec![]);
    let button = |label| widget(Role::Button, "", label, vec![leaf(Role::Label, label)]);
    let row =
        |first| widget(Role::Row, "", "", vec![leaf(Role::Cell, first), leaf(Role::Cell, "")]);
    let field = Widget { class: "XmText".into(), ..widget(Role::Entry, "search.text", "", vec![]) };
    let table = widget(Role::Table, "", "", vec![row("a"), row("b")]);
    let find = widget(Role::Window, "", "Find", vec![button("Find"), button("Close"), field]);
    let main = widget(Role::Window, "", "Notes", vec![button("Close"), table]);
    widget(Role::Desktop, "", "", vec![main, find])
}

fn find(selector: &str) -> Result<Widget, String> {
    let root = desktop();
    selector.parse::<Selector>()?.find(&root).cloned().map_err(|error| error.to_string())
}

#[test]
fn a_label_means_the_control_rather_than_its_caption_or_a_title() {
    for (selector, role) in [
        (r#""Find""#, Role::Button),
        (r#""Notes""#, Role::Window),
        (r#"window:"Find""#, Role::Window),
        (r#""Find"."Close""#, Role::Button),
        (r#""Close"[2].label:"#, Role::Label),
        ("XmText:'search.text'", Role::Entry),
    ] {
        assert_eq!(find(selector).map(|found| found.role), Ok(role), "{selector}");
    }
    assert_eq!(find("table:.row:[2].cell:[1]").unwrap().label, "b");
}

#[test]
fn a_failure_lists_the_candidates_or_the_nearest_names() {
    let ambiguous = find(r#""Close""#).unwrap_err();
    assert_holds(&ambiguous, "2 widgets match");
    assert_holds(&ambiguous, r#""Notes".button:"Close""#);
    assert_holds(&ambiguous, r#"window:"Find".button:"Close""#);
    assert_holds(&find(r#""Fnid""#).unwrap_err(), "The nearest:\n  window:\"Find\"");
    assert_holds(&find("Notes").unwrap_err(), "\n  \"Notes\"");
    assert_holds(&find("row:[3].cell:").unwrap_err(), "matches `row:[3]`\n`row:` matches only:");
}

fn trees() -> impl Strategy<Value = Widget> {
    let words =
        || prop::sample::select(&["", "", "", "a", "b1", "button", "it's \"${x}\".\\ #"][..]);
    let roles = [Role::Window, Role::Panel, Role::Button, Role::Label, Role::Row];
    let leaf = (prop::sample::select(roles.to_vec()), words(), words(), words()).prop_map(
        |(role, name, label, class)| Widget {
            class: class.into(),
            ..widget(role, name, label, vec![])
        },
    );
    leaf.clone().prop_recursive(5, 40, 5, move |child| {
        (leaf.clone(), prop::collection::vec(child, 0..5))
            .prop_map(|(parent, children)| Widget { children, ..parent })
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_made_selector_finds_its_widget_from_a_script(root in trees()) {
        for (widget, selector) in shortest_selectors(&root) {
            let found = selector.find_all(&root);
            prop_assert!(found.len() == 1 && std::ptr::eq(found[0], widget), "{selector}");
            prop_assert_eq!(selector.to_string().parse(), Ok(selector.clone()));
            let source = Source::new("x.scr".as_ref(), format!("Dump {selector}").as_bytes()).unwrap();
            let script = Script::parse(&source, &Default::default()).unwrap();
            prop_assert_eq!(script.steps().next().unwrap().command, Command::Dump(selector));
        }
    }
}

#[test]
fn a_pattern_is_one_piece_and_matches_a_whole_label() {
    use xqa::model::{Role, Selector, Widget};
    let window = Widget { role: Role::Window, label: "a/b.txt - Ed".into(), ..Widget::default() };
    for (text, count) in
        [(r"window:/a\/b\.txt - .*/[1]", 1), ("window:/txt/", 0), ("window:/a|Ed/", 0)]
    {
        let selector: Selector = text.parse().unwrap();
        assert_eq!((selector.find_all(&window).len(), selector.to_string()), (count, text.into()));
    }
    assert!("window:/a)(b/".parse::<Selector>().unwrap_err().contains("is no pattern"));
}
