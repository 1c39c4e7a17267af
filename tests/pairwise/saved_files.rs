//! Models and seeds as people save them.

use crate::{SAMPLE, pict, pict_with_rows};

const SEEDS: &str = "Größe\tLocale\n24\tde_DE\n8\t日本語\n";

fn variants(clean: &str) -> Vec<Vec<u8>> {
    let texts = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n"),
        clean.replace('\n', "\n\n"),
        clean.replace(": ", ":\t"),
        clean.trim_end().to_owned(),
    ];
    let latin1_comment = [b"# gr\xf6\xdfer\n", clean.as_bytes()].concat();
    texts.into_iter().map(String::into_bytes).chain([latin1_comment]).collect()
}

#[test]
fn every_variant_gives_the_same_rows() {
    let clean = pict_with_rows(SAMPLE, SEEDS, &["/e:rows.tsv"]);
    assert!(clean.rows().len() > 9 && clean.out != pict(SAMPLE, &[]).out);
    for (model, seeds) in variants(SAMPLE).into_iter().zip(variants(SEEDS)) {
        assert_eq!(
            pict_with_rows(&model, seeds, &["/e:rows.tsv"]),
            clean,
            "{}",
            model.escape_ascii()
        );
    }
}

#[test]
fn other_encodings_are_named() {
    pict(b"A: 1, 2\nB: gr\xf6\xdfer, x\n", &[])
        .assert_says(4, "model.pict:2: this line is not UTF-8");
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    pict(utf16("\u{feff}A: 1, 2"), &[]).assert_says(4, "not UTF-8");
    pict(utf16("A: 1, 2"), &[]).assert_says(4, "not UTF-8");
    pict_with_rows(SAMPLE, utf16(SEEDS), &["/e:rows.tsv"]).assert_says(6, "not UTF-8");
}
