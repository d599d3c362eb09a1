//! Turns records into things to read: a page, Markdown, CSV and text for the terminal.
//!
//! Every byte follows from the samples, so a report can be made again anywhere. All the formats tell the
//! same `findings`, draw the same `chart`s and tabulate the same `columns`.

mod answer;
mod caveats;
mod chart;
mod choices;
mod columns;
mod explain;
mod export;
mod facts;
mod findings;
mod gate;
mod glossary;
mod history;
mod layout;
mod lead;
mod markdown;
mod number;
mod page;
mod race;
mod shortlist;
mod sweep;
pub mod terminal;
mod timing;
mod trend;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::record::Analysis;
pub use export::{bencher, github_benchmark};
pub use layout::wrapped;
pub use trend::{Missing, write_trend};

/// Every page and README that we write says this, and we overwrite no other.
const SIGNATURE: &str = "Written by gridrush report";

/// Writes `index.html`, `README.md` with its `charts/`, `comment.md` and `summary.csv` into the run's folder, and
/// returns the page's path.
pub fn write(analysis: &Analysis, folder: &Path) -> Result<PathBuf> {
    let [page, readme, comment] = ["index.html", "README.md", "comment.md"].map(|name| folder.join(name));
    [&page, &readme, &comment].into_iter().try_for_each(|path| ensure_ours(path))?;

    let charts = chart::of_run(analysis)?;
    for chart in &charts {
        save(&folder.join(chart.file()), &chart.standalone())?;
    }
    save(&readme, &markdown::render(analysis, &charts)?)?;
    save(&comment, &markdown::comment(analysis)?)?;
    save(&page, &page::render(analysis, trend::link_from(folder))?)?;
    save(&folder.join("summary.csv"), &export::summary_csv(analysis)?)?;
    Ok(page)
}

fn ensure_ours(path: &Path) -> Result<()> {
    match fs::read(path) {
        Ok(text) if text.is_empty() || memchr::memmem::find(&text, SIGNATURE.as_bytes()).is_some() => Ok(()),
        Ok(_) => bail!("{} is not a gridrush report, so it is left alone: move it first", path.display()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

fn save(path: &Path, text: &str) -> Result<()> {
    let save = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = fs::File::create(path)?;
        // A stump might lack the signature, and would then be taken for someone else's file.
        writeln!(file, "{}", text.trim_end()).inspect_err(|_| drop(file.set_len(0)))
    };
    save().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests;
