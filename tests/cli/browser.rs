//! Tests the HTML report in headless Chromium. If Chromium is not on the PATH, the tests are skipped, unless
//! `GRIDRUSH_REQUIRE_BROWSER=1` is set.

use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::workbench::Workbench;

const READER: &str = concat!("<script>", include_str!("../programs/reader.js"), "</script>");
const GLANCE: &str = concat!("<script>", include_str!("../programs/glance.js"), "</script>");

fn chromium() -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let found = env::split_paths(&path)
        .flat_map(|folder| names.map(|name| folder.join(name)))
        .find(|it| it.is_file());
    if found.is_none() {
        assert!(env::var_os("GRIDRUSH_REQUIRE_BROWSER").is_none_or(|it| it != "1"), "no Chromium on PATH");
        // Write to standard error directly, because the test runner captures `eprintln!`.
        std::io::stderr().write_all(b"skipped: no Chromium on PATH\n").unwrap();
    }
    found
}

fn reported() -> Workbench {
    let bench = Workbench::with("samples.jsonl", include_str!("../fixtures/samples-v1.jsonl"));
    bench.output("report .");
    bench
}

/// Appends `addition` to the body of `index.html`, and opens the page with the URL fragment `fragment`. The
/// page is loaded in an iframe, because a browser window cannot be made as narrow as a phone. Returns the
/// message that the page has posted, and the lines of the browser console.
fn visit(bench: &Workbench, width: u32, fragment: &str, addition: &str) -> Option<(String, Vec<String>)> {
    let mut browser = Command::new(chromium()?);
    bench.write("index.html", bench.read("index.html").replace("</body>", addition));
    let listener = "<title></title><script>onmessage = (event) => document.title = event.data</script>";
    bench.write(
        "frame.html",
        format!("{listener}<iframe src='index.html{fragment}' width={width} height=800></iframe>"),
    );
    let page = bench.path("frame.html");

    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--window-size=1400,900"]);
    browser.args(["--virtual-time-budget=20000", "--hide-scrollbars"]);
    browser.arg(format!("--user-data-dir={}", bench.path("profile").display()));
    // Chromium's sandbox does not start as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let run =
        browser.args(["--enable-logging=stderr", "--dump-dom"]).arg(&page).timeout(Duration::from_secs(120));
    let output = run.assert().success().get_output().clone();

    let dom = String::from_utf8_lossy(&output.stdout);
    let log = String::from_utf8_lossy(&output.stderr);
    let title = dom.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    Some((
        title.to_owned(),
        log.lines().filter(|line| line.contains(":CONSOLE")).map(str::to_owned).collect(),
    ))
}

fn read_at(width: u32, fragment: &str) -> Option<Value> {
    let (posted, console) = visit(&reported(), width, fragment, READER)?;
    assert_eq!(console, [""; 0]);
    let seen: Value = serde_json::from_str(&posted.replace("&amp;", "&")).unwrap();
    let expected = json!({
        "width": width, "requests": 0, "overflows": false, "links": ["summary.csv", "samples.jsonl"],
        "picked": ["#dataset=mazes.txt", "mazes.txt"],
        "back": ["#dataset=mazes.txt&sort=MB%2Fs&reverse=1", "mazes.txt"],
        "saysItScrolls": true, "keepsNames": true, "hiddenFocus": [],
        "muteMarks": [], "keyboard": true, "collisions": [], "printsWhole": true,
        "saysNoMatch": true, "jumps": true, "pickerStays": true, "wrongMarks": [],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&seen[key], value, "{key}");
    }

    let texts = |key: &str| -> Vec<String> { serde_json::from_value(seen[key].clone()).unwrap() };
    let numbers =
        |key| texts(key).iter().map_while(|text| text.replace(',', "").parse().ok()).collect::<Vec<f64>>();
    assert!(seen["charts"].as_u64() > Some(4) && texts("choices").iter().any(|it| it.starts_with("Layout")));
    assert!(texts("names").is_sorted());
    assert!(numbers("ranks").into_iter().eq((1..=13).map(f64::from)), "unranked rows go last");
    for rising in ["times", "reversed", "kept"] {
        assert!(numbers(rising).len() == 15 && numbers(rising).is_sorted(), "{rising}");
    }
    assert!(numbers("rates").into_iter().rev().eq(numbers("reversed")), "the best comes first");
    assert!(
        !texts("filtered").is_empty()
            && texts("filtered").iter().all(|name| name.contains("nested/mimalloc"))
    );
    Some(seen)
}

#[test]
fn the_page_works_on_a_desktop() {
    let Some(seen) = read_at(1280, "") else { return };
    assert_eq!(seen["opened"], json!(["", "All 2 datasets"]));
    assert_eq!(seen["showsMemory"], true);
}

#[test]
fn the_page_works_on_a_phone_and_opens_at_a_datasets_address() {
    let Some(seen) = read_at(360, "#dataset=mazes.txt&filter=t") else { return };
    assert!(seen["opened"][1] == "mazes.txt" && seen["opensAtTable"] == true);
}

/// Checks what is seen without scrolling, and returns its text.
fn first_screen(bench: &Workbench, width: u32) -> Option<String> {
    let (posted, console) = visit(bench, width, "", GLANCE)?;
    assert_eq!(console, [""; 0]);
    let seen: Value = serde_json::from_str(&posted).unwrap();
    assert!(
        seen["figures"].as_u64() >= Some(2) && seen["smallestChartText"].as_f64() >= Some(10.0),
        "{seen}"
    );
    assert!(seen["overflows"] == false && seen["collisions"] == json!([]), "{seen}");
    assert!(seen["showsWholeChart"] == true || width < 1280, "{seen}");
    Some(seen["text"].as_str().unwrap().to_owned())
}

#[test]
fn the_first_screen_has_the_winner_its_margin_and_its_command() {
    let without_gate = include_str!("../fixtures/samples-v2.jsonl").replace("fail_above", "unused");
    for width in [1280, 320] {
        let bench = Workbench::with("samples.jsonl", &without_gate);
        bench.output("report .");
        let Some(text) = first_screen(&bench, width) else { return };
        for words in ["× as fast as ", "95% confidence interval", "To run "] {
            assert!(text.contains(words), "{words}: {text}");
        }
    }
}

#[test]
fn the_first_screen_of_a_history_has_its_regression() {
    let bench = Workbench::new();
    let samples = include_str!("../fixtures/samples-v2.jsonl");
    for (name, century) in [("first", "18"), ("second", "19"), ("third", "20")] {
        let started = format!("\"started\":\"{century}");
        bench.write(&format!("{name}/samples.jsonl"), samples.replace("\"started\":\"20", &started));
    }
    bench.output("report first second third");
    let Some(text) = first_screen(&bench, 360) else { return };
    for words in [
        "3 regressions in 3 runs: the latest, third, added",
        "since the first run",
        "95% confidence interval",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
}

#[test]
fn an_error_or_a_request_would_be_noticed() {
    let Some((_, console)) =
        visit(&reported(), 1280, "", "<img src=missing.png><script>noSuchFunction()</script>")
    else {
        return;
    };
    for fault in ["missing.png", "noSuchFunction"] {
        assert!(console.iter().any(|line| line.contains(fault)), "{console:?}");
    }
}
