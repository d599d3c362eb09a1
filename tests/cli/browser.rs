//! The report's page in headless Chromium. Without one on PATH the tests are skipped, unless
//! `GRIDRUSH_REQUIRE_BROWSER=1`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use assert_cmd::Command;
use serde_json::Value;

use crate::workbench::Workbench;

/// Uses the page as a reader would, and leaves what it saw in the title.
const READER: &str = r#"<script>addEventListener("load", () => {
  const shown = () => [...document.querySelectorAll(".panel")].filter((panel) => panel.offsetHeight > 0);
  const names = () => shown().map((panel) => panel.querySelector(".scope").textContent);
  const first = names();
  const picker = document.querySelector("select");
  picker.value = "mazes.txt";
  picker.dispatchEvent(new Event("change"));

  const table = shown()[0].querySelector("table");
  const sortBy = (name) => {
    const heading = [...table.tHead.rows[0].cells].find((cell) => cell.textContent.trim() === name);
    heading.querySelector("button").click();
    return [...table.tBodies[0].rows].map((row) => row.cells[heading.cellIndex].textContent.trim());
  };
  document.title = JSON.stringify({
    first, picked: names(), rising: sortBy("MB/s"), falling: sortBy("MB/s"), ranks: sortBy('#'), names: sortBy("Variant"),
    requests: performance.getEntriesByType("resource").length,
    overflows: document.documentElement.scrollWidth > innerWidth,
  });
})</script>"#;

fn chromium() -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let found = env::split_paths(&path)
        .flat_map(|folder| names.map(|name| folder.join(name)))
        .find(|it| it.is_file());
    if found.is_none() {
        assert!(env::var_os("GRIDRUSH_REQUIRE_BROWSER").is_none_or(|it| it != "1"), "no Chromium on PATH");
        // The test runner would swallow `eprintln!`.
        std::io::stderr().write_all(b"skipped: no Chromium on PATH\n").unwrap();
    }
    found
}

/// Opens the fixture's page with `addition` at its end. Returns the page's title and the console's lines.
fn visit(addition: &str) -> Option<(String, Vec<String>)> {
    let mut browser = Command::new(chromium()?);
    let bench = Workbench::with("samples.jsonl", include_str!("../fixtures/samples-v1.jsonl"));
    bench.output("report .");
    let page = bench.path("index.html");
    fs::write(&page, fs::read_to_string(&page).unwrap().replace("</body>", addition)).unwrap();

    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--window-size=500,900"]);
    browser.arg(format!("--user-data-dir={}", bench.path("profile").display()));
    // Chromium's sandbox does not start as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let run =
        browser.args(["--enable-logging=stderr", "--dump-dom"]).arg(&page).timeout(Duration::from_secs(120));
    let output = run.assert().success().get_output().clone();

    let (dom, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let title = dom.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    Some((
        title.to_owned(),
        log.lines().filter(|line| line.contains(":CONSOLE")).map(str::to_owned).collect(),
    ))
}

#[test]
fn the_page_works_without_an_error_or_a_request() {
    let Some((title, console)) = visit(READER) else { return };
    assert_eq!(console, [""; 0]);
    let seen: Value = serde_json::from_str(&title).unwrap();
    let texts = |key: &str| -> Vec<String> { serde_json::from_value(seen[key].clone()).unwrap() };
    let numbers =
        |key| texts(key).iter().map_while(|text| text.replace(',', "").parse().ok()).collect::<Vec<f64>>();

    assert_eq!((&seen["requests"], &seen["overflows"]), (&0.into(), &false.into()));
    assert_eq!([texts("first"), texts("picked")], [["All 2 datasets"], ["mazes.txt"]]);
    assert!(numbers("rising").len() == 15 && numbers("rising").is_sorted());
    assert!(numbers("falling").into_iter().rev().eq(numbers("rising")));
    assert!(numbers("ranks").into_iter().eq((1..=13).map(f64::from)), "unranked rows go last");
    assert!(texts("names").is_sorted());
}

#[test]
fn an_error_or_a_request_would_be_noticed() {
    let Some((_, console)) = visit("<img src=missing.png><script>noSuchFunction()</script>") else { return };
    for fault in ["missing.png", "noSuchFunction"] {
        assert!(console.iter().any(|line| line.contains(fault)), "{console:?}");
    }
}
