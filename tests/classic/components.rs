//! Each component is clicked, and the program says what was under the pointer.

use crate::parts_suite;
use std::collections::BTreeSet;
use xqa::script::Component;

/// A target, and how the program's report of it starts.
type Case = (String, String);

fn cases(table: &str) -> Vec<Case> {
    let rows = table.lines().filter_map(|line| line.split_once('='));
    rows.map(|(target, report)| (target.trim().into(), report.trim().into())).collect()
}

fn bar(prefix: &str, [first, last]: [&str; 2], name: &str) -> Vec<Case> {
    cases(&format!(
        "{prefix}Slider = {name} slider
         {prefix}{first}Arrow = {name} first arrow
         {prefix}{last}Arrow = {name} last arrow
         {prefix}{first}SliderArea = {name} before
         {prefix}{last}SliderArea = {name} after"
    ))
}

fn both_bars(prefix: &str, window: &str) -> Vec<Case> {
    let across = bar(
        &format!("{prefix}HorizScrollBar"),
        ["Left", "Right"],
        &format!("{window}.HorScrollBar"),
    );
    let down =
        bar(&format!("{prefix}VertScrollBar"), ["Up", "Down"], &format!("{window}.VertScrollBar"));
    [across, down].concat()
}

fn boxes() -> Vec<Case> {
    let children = cases(
        "message ROkButton = message.OK
         message RCancelButton = message.Cancel
         message RHelpButton = message.Help
         message RSeparator = message.Separator
         message RMessageLabel = message.Message
         message RSymbolLabel = message.Symbol
         selection RApplyButton = selection.Apply
         selection RSelectionLabel = selection.Selection
         selection RSelectionListLabel = selection.Items
         selection RSelectionText = selection.Text
         selection RSelectionTextChar 3 = selection.Text at 3
         selection RSelectionList = ItemsListSW.ItemsList
         selection RSelectionListItem 1 = ItemsListSW.ItemsList row 2
         selection RScrolledWindow = ItemsListSW.
         files RFilterButton = files.Apply
         files RFileSelectionLabel = files.Selection
         files RFileSelectionText = files.Text
         files RFileSelectionTextChar 2 = files.Text at 2
         files RFileFilterLabel = files.FilterLabel
         files RFileFilterText = files.FilterText
         files RFileFilterTextChar 1 = files.FilterText at 1
         files RDirFilterLabel = files.DirL
         files RDirFilterText = files.DirText
         files RDirFilterTextChar 4 = files.DirText at 4
         files RFileListLabel = files.Items
         files RFileList = ItemsListSW.ItemsList
         files RFileListItem 2 = ItemsListSW.ItemsList row 3
         files RDirListLabel = files.Dir
         files RDirList = DirListSW.DirList
         files RDirListItem 1 = DirListSW.DirList row 2
         files RScrolledWindow 0 = DirListSW.
         files RScrolledWindow 1 = ItemsListSW.
         command RLabel = command.Selection
         command RSelectionListItem Max = ItemsListSW.ItemsList row 2",
    );
    let lists = [
        ("selection RSelectList", "ItemsListSW"),
        ("files RFileList", "ItemsListSW"),
        ("files RDirList", "DirListSW"),
    ];
    [children, lists.map(|(prefix, window)| both_bars(prefix, window)).concat()].concat()
}

fn windows() -> Vec<Case> {
    let children = cases(
        "main RMenuBar = main.bar
         main RCommandWindow = main.prompt
         main RWorkWindow = main.work
         main RMessageWindow = main.status
         main RSeparator 1 = main.Separator1
         main RSeparator 3 = main.Separator3
         list RListItem = listSW.list row 2
         list RListItem 2 = listSW.list row 4
         list RListItem Max = listSW.list row 5
         listSW RVertScrollBar = listSW.VertScrollBar
         list RHorizScrollBar = listSW.HorScrollBar
         panes RSash 0 = panes.Sash
         panes RSeparator 0 = panes.Separator
         folder ROutlineBtn = container.OutlineButton",
    );
    [children, both_bars("listSW R", "listSW")].concat()
}

fn controls() -> Vec<Case> {
    let ends = ["UpOrLeft", "DownOrRight"];
    let children = cases(
        "scale RScrollBar = scale.Scrollbar
         scale RScaleLabel = scale.Title
         scale RScaleSlider = scale.Scrollbar slider
         scale RScaleUpOrLeftSliderArea = scale.Scrollbar before
         scale RScaleDownOrRightSliderArea = scale.Scrollbar after
         text RTextChar 8 = row.text at 8
         text Min = row.text at 0
         text Max = row.text at 12
         field RTextChar 6 = row.field at 6
         spin RIncrementBtn = row.spin up
         spin RDecrementBtn = row.spin down
         combo RComboBoxDropDownButton = row.combo arrow
         combo RSelectionText = combo.Text
         option ROptionButton = option.OptionButton
         option RLabel = option.OptionLabel",
    );
    [children, bar("own R", ends, "row.own"), bar("scale RScrollBar", ends, "scale.Scrollbar")]
        .concat()
}

/// Each of `runs` is the program's arguments, and the cases to try with them.
fn check(runs: &[(String, Vec<Case>)]) {
    let suite = parts_suite("");
    for (arguments, cases) in runs {
        let clicks: String = cases.iter().map(|(target, _)| format!("Click {target}\n")).collect();
        let output = suite.script(&format!("Launch parts {arguments}\n{clicks}")).record();
        let wrong = cases
            .iter()
            .zip(output.lines())
            .filter(|((_, report), line)| !line.starts_with(report));
        assert_eq!(Vec::from_iter(wrong), [], "with {arguments}");
        assert_eq!(output.lines().count(), cases.len(), "{output}");
    }
}

#[test]
fn of_dialog_boxes() {
    check(&[("boxes".into(), boxes())]);
}

#[test]
fn of_windows_and_lists() {
    check(&[("windows".into(), windows())]);
}

#[test]
fn of_controls_and_a_subclass() {
    check(&[("controls -xrm '*showArrows: EACH_SIDE'".into(), controls())]);
}

#[test]
fn in_other_layouts() {
    let layouts = [
        ("BEGINNING", "MAX_SIDE", "LEFT_TO_RIGHT"),
        ("SPLIT", "MIN_SIDE", "LEFT_TO_RIGHT"),
        ("FLAT_END", "MAX_SIDE", "RIGHT_TO_LEFT"),
        ("FLAT_BEGINNING", "EACH_SIDE", "LEFT_TO_RIGHT"),
        ("END", "MIN_SIDE", "RIGHT_TO_LEFT"),
    ];
    let mut drawn = controls();
    drawn.retain(|(target, _)| !target.starts_with("text") && !target.starts_with("field"));
    check(&layouts.map(|(spin, arrows, direction)| {
        let resources = format!(
            "-xrm '*arrowLayout: ARROWS_{spin}' -xrm '*showArrows: {arrows}' -xrm '*layoutDirection: {direction}'"
        );
        (format!("controls {resources}"), drawn.clone())
    }));
}

#[test]
fn the_cases_hold_every_component() {
    let all = [boxes(), windows(), controls()].concat();
    let tried: BTreeSet<_> = all.iter().flat_map(|(target, _)| target.split(' ')).collect();
    let untried: Vec<_> =
        Component::all().map(Component::word).filter(|it| !tried.contains(it)).collect();
    // QATS never found the first two and the last; the tear-off button has its own test.
    assert_eq!(untried, ["RCloseButton", "RScale", "RTearOffButton", "RWorkArea"]);
}

#[test]
fn a_menu_tears_off() {
    let script =
        "Launch parts windows live\nClick File\nClick menu RTearOffButton\nWaitFor window:[2]";
    parts_suite(script).play().exits(0);
}

#[test]
fn sliders_and_selections_are_dragged() {
    let script = "Launch parts controls live
        LocatePointer scale RScaleSlider
        DragSliderValue Right 75.5
        Expect scale value 75.5
        DragSliderValue Left Min
        Expect scale value 0.0
        DragXYRelative Right 20
        Expect scale value 10.0
        DragXYAbs 1200 5
        Expect scale value 100.0
        LocatePointer own RSlider
        DragSliderValue Down Max
        Expect own value 80
        LocatePointer field RTextChar 1
        DragComponent field RTextChar 4
        ClickKey KBackSpace
        Expect field text lers
        LocatePointerXYRel field RTextChar 1 1
        PressMB Btn1
        ReleaseMB Btn1
        PressKey <Shift> Kx
        ReleaseKey <Shift> Kx
        Expect field text Xlers
        LocatePointer field Down
        ClickMB Btn1 2
        InputString y
        Expect field text Xylers
        LocatePointer scale RScaleSlider
        DragSliderValue Right 5";
    parts_suite(script).play().exits(1).says("that value lies Left of the slider, not Right");
}

#[test]
fn a_virtual_key_follows_the_home_s_own_bindings() {
    let script = "Set home home\nLaunch parts controls live\nClick field RTextChar 3\nKey KBeginLine\n\
                  InputString x\nExpect field text xletters";
    let suite = parts_suite(script);
    suite.write("home/.motifbind", "osfBeginLine : Ctrl <Key>F3\nosfEndLine : <Key>Home\n");
    suite.play().exits(0);
}

#[test]
fn a_missing_component_fails() {
    let suite = parts_suite("Launch parts windows\nClick list RListItem 4");
    suite.play().exits(1).says("`list` (XmList) shows no RListItem 4");
}

#[test]
fn a_stored_picture_is_really_compared() {
    let script = "Launch parts controls live
        AutoPerformMonitor On
        StoreVisual scale RScaleSlider knob
        AutoPerformMonitor Off
        StoreVisual scale whole
        System sh -c 'echo ignored; exit 3'
        CompareStoredVisual scale whole
        CompareVisual scale RScaleSlider
        Hover scale RScaleSlider
        DragXYRelative Right 30
        CompareStoredVisual scale RScaleSlider knob\n";
    let suite = parts_suite(script);
    assert_eq!(suite.record(), "ignored\n");
    assert_eq!(suite.pictures()[0].width, 30);
    suite.script(&format!("{script}CompareStoredVisual scale whole"));
    suite.play().exits(1).says("the picture is not the one stored as `whole`");
    suite.script(&format!("{script}CompareStoredVisual scale hole"));
    suite.play().exits(1).says("did you mean `whole`?");
}
