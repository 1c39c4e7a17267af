//! Random runs of each language's own words: a parser answers, and an error says where.

use crate::{Files, seeded};
use proptest::prelude::*;
use std::path::Path;
use xqa::base::source::Source;
use xqa::model::{quote, quote_word};
use xqa::script::{Command, Script};
use xqa::suite::Suite;

fn soup(words: &'static str) -> impl Strategy<Value = String> {
    let words: Vec<_> = words.split('¦').collect();
    let word = (prop::sample::select(words), prop::sample::select(&[" ", " ", " ", "", "\n"][..]));
    prop::collection::vec(word, 0..14)
        .prop_map(|words| words.into_iter().flat_map(|(word, gap)| [word, gap]).collect())
}

fn parse(text: &str) -> xqa::base::error::Result<Script> {
    Script::parse(&Source::new(Path::new("x.scr"), text.as_bytes())?, &Default::default())
}

const ARGUMENTS: &str = "ok¦\"é\"¦\"¦'¦\\¦${¦}¦${port}¦${x}¦<Ctrl>¦<¦>¦<é>¦Btn1¦-¦.5¦-0¦7¦\
    99999999999999999999¦Any¦Up¦Min¦RListItem¦KTab¦ctrl+¦U+¦:¦.¦[¦]¦[2]¦#¦/*¦*/¦as¦to¦at¦matches¦\
    text¦\\u{¦\u{a0}¦\u{1b}¦\r¦End¦Repeat 2¦North¦RIconMenu¦date¦screen¦=";
const COMMANDS: &str = "Click Drag Scroll Key Expect WaitFor CompareVisual Mask Repeat Set Env \
    Fixture Wait LocatePointer LocatePointerXYRel ClickMB ClickKey InputString DragComponent \
    DragXYRelative DragSliderValue WindowResize WindowMenuSelect WindowItemCheck System Matrix";
const CSH: &str = "set¦set a =¦setenv¦a¦=¦$a¦${¦}¦$?a¦$¦\"¦'¦`¦\\¦(¦)¦if (¦==¦) then¦else¦endif¦\
    \nforeach t (¦end¦#¦é¦-S¦-D¦-r¦--¦|¦\"$a\"¦'p -V'¦\"\"";
const TOML: &str = "screen =¦wm =¦date =¦timeout =¦volatile =¦masks =¦[¦]¦,¦\"¦\"(\"¦\"\"¦1e400¦nan¦\
    -1¦2033-05-17¦{¦}¦é¦#¦true";

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn scripts(
        command in prop::sample::select(COMMANDS.split_whitespace().collect::<Vec<_>>()),
        arguments in soup(ARGUMENTS),
        classic: bool,
    ) {
        match parse(&format!("{command} {arguments}{}", if classic { "\nExit" } else { "" })) {
            Ok(script) => script.steps().for_each(|step| _ = step.trace(1)),
            Err(error) => prop_assert!(error.to_string().contains("x.scr:"), "{error}"),
        }
    }

    #[test]
    fn quoted_text_reads_back(text in "(\\PC|[\"'\\\\$#{} \\x00-\\x1f]|\\$\\{){0,12}") {
        let script = parse(&format!("Run {} {}", quote(&text), quote_word(&text))).unwrap();
        prop_assert_eq!(script.steps().next().unwrap().command, Command::Run(vec![text; 2]));
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn run_custom(text in soup(CSH)) {
        let files = Files::new(&[("RUN.custom", &text)]);
        let suite = Suite::find(std::slice::from_ref(&files.root), &Default::default()).unwrap();
        for problem in suite.problems {
            prop_assert!(problem.to_string().contains("RUN.custom"), "{problem}");
        }
    }

    #[test]
    fn settings(text in soup(TOML)) {
        let files = Files::new(&[("xqa.toml", &text)]);
        if let Err(error) = xqa::settings::Settings::load(&files.root.join("xqa.toml")) {
            prop_assert!(error.to_string().contains("xqa.toml"), "{error}");
        }
    }
}
