//! A recording in QATS's format as the baseline. It is made here as QATS made one: with forced
//! colours, which are then stored as their codes.

use crate::osf_file::encode;
use crate::{classic_suite, set_flags};
use xqa::visual::osf::{Image, PALETTE, Recording};

#[test]
fn an_old_recording_is_compared_by_the_rule_of_qats() {
    let script = "CompareVisual row\nLocatePointer button\nPressMB Btn1\nCompareVisual button\nReleaseMB Btn1\nExit";
    let suite = classic_suite("-u red", script);
    suite.xqa(&["-r", "-T", "--set", "colors=forced"]).exits(0);
    let code = |pixel: &u32| {
        PALETTE
            .iter()
            .position(|colour| colour == pixel)
            .unwrap_or_else(|| panic!("{pixel:06x} is not forced")) as u8
    };
    let images: Vec<_> = (suite.pictures().iter())
        .map(|it| Image {
            width: it.width,
            height: it.height,
            codes: it.pixels.iter().map(code).collect(),
        })
        .collect();
    let store = |images: &[Image]| std::fs::write(suite.own("vis"), encode(images, true)).unwrap();
    store(&images);
    let output = std::fs::read_to_string(suite.own("prt")).unwrap();
    let mishap =
        output.replace("Exit\n", "Exit\n     SCRWARNING** : WindowRaise : Command failure\n");
    std::fs::write(suite.own("prt"), format!("# A header that no run prints.\n{mishap}")).unwrap();

    for flags in ["-u red", ""] {
        set_flags(&suite, flags);
        suite.xqa(&[]).exits(0);
    }
    set_flags(&suite, "-u wide");
    suite.xqa(&[]).exits(1).says("picture 1 differs from OSF's");

    set_flags(&suite, "");
    let mut changed = images.clone();
    *changed[1].codes.last_mut().unwrap() = 6;
    store(&changed);
    suite.xqa(&[]).exits(1).says("picture 2 differs from OSF's: 1 pixel wrong");
    store(&images[..1]);
    suite.xqa(&[]).exits(1).says("picture 2 has no image");
    std::fs::write(suite.own("vis"), &encode(&images, true)[..40]).unwrap();
    suite.xqa(&[]).exits(1).says("is cut short");

    store(&images);
    suite.xqa(&["-r"]).exits(2).says("one of OSF's recordings");
    suite.xqa(&["-r", "--replace-osf"]).exits(0);
    assert!(!Recording::is_at(&suite.own("vis")));
    suite.xqa(&[]).exits(0);
}

#[test]
fn colours_can_be_forced_on_any_motif_program() {
    let suite = crate::parts_suite(
        "Set colors forced\nLaunch parts boxes -bg red\nCompareVisual selection",
    );
    suite.record();
    let colours: std::collections::BTreeSet<_> =
        suite.pictures().remove(0).pixels.into_iter().collect();
    assert!(colours.len() >= 4 && colours.iter().all(|it| PALETTE.contains(it)), "{colours:x?}");
}
