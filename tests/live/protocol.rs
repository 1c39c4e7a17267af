use crate::piped;
use crate::support::Suite;
use serde_json::{Value, json};

/// The replies, without the greeting.
fn exchange(suite: &Suite, options: &[&str], requests: &[Value]) -> Vec<Value> {
    let input: String = requests.iter().map(|request| format!("{request}\r\n")).collect();
    let outcome = piped(suite, &[&["serve"], options].concat(), &input);
    let mut replies =
        outcome.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(replies.next().unwrap()["protocol"], 1);
    replies.collect()
}

fn play(text: &str) -> Value {
    json!({"op": "play", "text": text})
}

#[test]
fn commands_widgets_and_pictures_are_served() {
    let (suite, text) = (Suite::empty(), "a \"${b}\" # \\\nRun false");
    let replies = exchange(
        &suite,
        &[],
        &[
            json!({"op": "start"}),
            play("Launch xcalc\nInputString 6*7=\nRead LCD text as shown"),
            json!({"op": "do", "command": "Run", "arguments": ["echo", text, {"syntax": "${shown}"}]}),
            json!({"op": "output"}),
            json!({"op": "do", "command": "If", "arguments": [{"syntax": "nothing"}]}),
            json!({"op": "tree"}),
            json!({"op": "picture", "path": "lcd.png", "selector": "LCD"}),
            json!({"op": "finish"}),
        ],
    );
    assert!(replies.iter().all(|reply| reply["ok"] == true), "{replies:?}");
    assert_eq!(replies[1]["value"], "42");
    assert!(replies[3]["value"].as_str().unwrap().ends_with(&format!("{text} 42\n")));
    assert_eq!(replies[4]["value"], false);
    assert!(replies[5]["value"].to_string().contains("\"selector\":\"LCD\""));
    assert!(image::open(suite.path("lcd.png")).unwrap().height() < 100);
    assert!(!suite.path("xqa-results").exists());
}

#[test]
fn bad_requests_are_refused_and_the_server_goes_on() {
    let cases = [
        (json!({"op": "tree"}), "`start` one first"),
        (json!("tree"), "bad request"),
        (json!({"op": "start", "haeder": ""}), "unknown field"),
        (json!({"op": "start", "name": "a"}), "needs its `file`"),
        (json!({"op": "start", "header": "Key a"}), "a header has only"),
        (json!({"op": "start"}), ""),
        (json!({"op": "start"}), "`finish` it first"),
        (play("Env A=b"), "when the desktop starts"),
        (play("CompareScreen"), "only a test with a name"),
        (play("Clik a"), "did you mean `Click`"),
        (json!({"op": "do", "command": "Key", "arguments": [{"syntax": "a\nKey b"}]}), "one line"),
        (play(&"#".repeat(17 << 20)), "limited to 16 MiB"),
        (json!({"op": "finish", "failure": "it was wrong"}), "it was wrong"),
    ];
    let replies = exchange(&Suite::empty(), &[], &cases.clone().map(|case| case.0));
    assert_eq!(replies.len(), cases.len());
    for (reply, (_, why)) in replies.iter().zip(cases) {
        assert_eq!(reply["ok"], why.is_empty(), "{reply}");
        assert!(reply["message"].as_str().unwrap_or_default().contains(why), "{reply}");
    }
    Suite::empty().xqa(&["serve", "--protocol", "2"]).exits(2).says("version 1");
}

#[test]
fn a_crash_or_a_bad_exit_fails_the_test_whatever_the_client_says() {
    let passes = |lines| {
        let requests = [json!({"op": "start"}), play(lines), json!({"op": "finish"})];
        exchange(&Suite::empty(), &[], &requests)[2]["ok"] == true
    };
    assert!(!passes("Launch sh -c 'kill -SEGV $$'"));
    assert!(!passes("Launch sh -c 'exit 3'"));
    assert!(passes("Launch sh -c 'exit 3'\nExpectExit 3"));
}

#[test]
fn a_recording_needs_two_whole_plays() {
    let suite = Suite::empty();
    let (steps, finish) = (play("Launch xlogo\nCompareScreen"), json!({"op": "finish"}));
    let start = json!({"op": "start", "file": "t.js", "name": "logo"});
    let requests = [start, steps.clone(), finish.clone(), steps, finish];
    assert_eq!(
        exchange(suite.write("t.js", ""), &["-r"], &requests[..4])[2]["value"]["play"],
        true
    );
    assert!(!suite.path("t.js@logo.vis").exists());
    assert_eq!(exchange(&suite, &["-r"], &requests)[4]["value"]["result"]["status"], "recorded");
    assert_eq!(exchange(&suite, &[], &requests[..3])[2]["value"]["result"]["status"], "passed");
    assert!(suite.path("xqa-results/index.html").exists());
}
