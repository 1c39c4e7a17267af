//! Models as people save, edit and damage them.

use crate::{SAMPLE, scripts, with_model, xqa};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use xqa::flow::model::Model;
use xqa::flow::{Flow, Walk, picture};

#[test]
fn a_model_as_people_save_it_gives_the_same_tests() {
    let suite = with_model();
    let saved =
        format!("\u{feff}\r\n{}", SAMPLE.trim().replace('\n', "\r\n\r\n").replace("  ", "\t"));
    suite.write("mödel 2.json", saved);
    xqa(&suite, "generate m.json --all -o a").exits(0);
    suite.xqa(&["generate", "mödel 2.json", "--all", "-o", "ö b"]).exits(0);
    assert_eq!(scripts(&suite, "a"), scripts(&suite, "ö b"));
}

#[test]
fn a_bad_model_is_refused_with_the_cause() {
    let suite = with_model();
    let many = |count, next: &[&str]| {
        let event =
            |it| json!({"name": format!("e{it}"), "window": "lab", "action": "pick", "next": next});
        let first =
            serde_json::from_str::<Value>(SAMPLE).unwrap()["events"].as_array().unwrap().clone();
        Value::from_iter(first.into_iter().chain((0..count).map(event)))
    };
    let cases = [
        ("/version", json!(2), "version 2"),
        ("/start", json!("gone.scr"), "start script"),
        ("/settings/0", json!("confine on\nRun x=1"), "no such setting"),
        ("/events/1/selector", json!("Once\nRun x"), "is no selector"),
        ("/events/1/name", json!("x\nRun x"), "is bad"),
        ("/events/1/next/0", json!("lba"), "no window \"lba\""),
        ("/windows/1/opened_by", json!("options/a"), "no way"),
        ("/events", many(20_000, &[]), "limited to 20000 events"),
        ("/events", many(3000, &["lab"]), "limited to 5000000 edges"),
    ];
    for (pointer, value, message) in cases {
        let mut model: Value = serde_json::from_str(SAMPLE).unwrap();
        *model.pointer_mut(pointer).unwrap() = value;
        suite.write("m.json", model.to_string());
        xqa(&suite, "generate m.json --all -o t").exits(2).says(message);
    }
    suite.write("m.json", &SAMPLE[..300]);
    xqa(&suite, "generate m.json --preview").exits(2).says("is no model");
    assert!(!suite.path("t").exists());
}

#[test]
fn a_scrambled_model_is_refused_or_walked() {
    let (sample, mut walked): (Model, _) = (serde_json::from_str(SAMPLE).unwrap(), 0);
    for seed in 0..3000 {
        let (mut model, mut dice) = (sample.clone(), rand_chacha::ChaCha8Rng::seed_from_u64(seed));
        for _ in 0..3 {
            let event = Some(sample.events[dice.random_range(0..12)].name.clone());
            let (window, at) = (dice.random_range(0..3), dice.random_range(0..12));
            match dice.random_range(0..7) {
                0 => model.events[at].under = event,
                1 => model.events[at].enabled_by = event,
                2 => model.events[at].window = sample.windows[window].name.clone(),
                3 => model.events[at].closes ^= true,
                4 => model.events[at].escapes ^= 1,
                5 => model.events[at].opens.clear(),
                _ => model.windows[window].opened_by = event,
            }
        }
        let Ok(flow) = Flow::new(&model) else { continue };
        let mut walk = Walk::new(&flow);
        for event in (0..12).rev() {
            walk.lead_to(event);
            walk.perform(event, "x");
        }
        assert!(
            walk.take_lines().len() < 200 && picture(&flow).ends_with("</svg>\n"),
            "seed {seed}"
        );
        walked += 1;
    }
    assert!(walked > 500, "{walked}");
}
