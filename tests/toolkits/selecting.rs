use crate::*;

#[test]
fn select_sets_each_kind_of_control() {
    for toolkit in ALL.into_iter().chain([Gtk2, Swing]) {
        toolkit
            .play(
                "Select pages \"Second\"\nWaitFor \"second page\"\n\
                 Select size \"size 59\"\nExpect size value \"size 59\"\n\
                 Select volume 333\nExpect volume value 333\nSelect volume 7\nExpect volume value 7\n\
                 Select count 42\nExpect count value 42\n\
                 Select fruit \"fruit 70\"\nExpect fruit value \"fruit 70\"\n\
                 Select fruit \"fruit 2\"\nExpect fruit.\"fruit 2\" selected",
            )
            .exits(0);
    }
}

#[test]
fn select_sets_an_option_menu() {
    Motif.prints("Select shade \"dark\"\nExpect shade value \"dark\"", &["picked dark"]);
}

#[test]
fn a_value_that_cannot_be_set_fails() {
    Tk.play("Select volume 501").exits(1).says("could not be set to \"501\"; it is \"500\"");
    Tk.play("Select volume loud").exits(1).says("takes a number");
    Motif.play("Select fruit \"fruit 81\"").exits(1).says("`fruit` has no \"fruit 81\"");
    Motif.play("Select Apply 1").exits(1).says("is a button");
}

#[test]
fn the_items_of_an_athena_list_are_selected() {
    let script = "Launch form_list\nSelect names \"pear\"\nExpect names value \"pear\"";
    let suite = crate::support::Suite::with_script(script);
    assert_eq!(output_of(suite.compile("form_list", &["-lXaw", "-lXt", "-lX11"])), "pear\n");
}
