//! Renders the two Markdown reports. `README.md` has the overall results, and GitHub shows it when someone
//! opens the run's folder. `comment.md` is a short summary to post on a pull request.

use std::fmt;

use anyhow::Result;
use askama::Template;

use super::chart::Chart;
use super::columns::Table;
use super::explain::Explanation;
use super::findings::Findings;
use super::{facts, glossary};
use crate::record::Analysis;

#[derive(Template)]
#[template(path = "README.md")]
struct Readme<'a> {
    analysis: &'a Analysis<'a>,
    findings: Findings,
    charts: &'a [Chart],
    table: Table,
    omission: Option<String>,
    explanation: Option<Explanation>,
}

/// A pull request comment is limited to 25 lines. The template takes up to 14 of them, which leaves 11 for
/// bullet points.
const COMMENT_BULLETS: usize = 11;
const COMMENT_CAVEATS: usize = 4;

#[derive(Template)]
#[template(path = "comment.md")]
struct Comment {
    findings: Findings,
    /// The bullet points, as pairs of topic and text.
    bullets: Vec<(String, String)>,
    byline: String,
}

pub fn render(analysis: &Analysis, charts: &[Chart]) -> Result<String> {
    let (table, omission) = Table::brief(analysis);
    Ok(Readme {
        analysis,
        findings: Findings::new(analysis),
        charts,
        table,
        omission,
        explanation: Explanation::new(analysis, &analysis.overall),
    }
    .render()?)
}

pub fn comment(analysis: &Analysis) -> Result<String> {
    let findings = Findings::new(analysis);
    let mut bullets: Vec<_> =
        findings.caveats.iter().map(|caveat| ("Beware".to_owned(), caveat.clone())).collect();
    shorten(&mut bullets, COMMENT_CAVEATS);
    bullets.extend(findings.answers.iter().map(|it| (it.topic.clone(), it.sentences.join(" "))));
    shorten(&mut bullets, COMMENT_BULLETS - 1);
    let terms = glossary::terms(&analysis.run.plan).into_iter();
    let said: String =
        bullets.iter().map(|(_, text)| text.as_str()).chain([findings.summary.as_str()]).collect();
    let terms: Vec<String> = terms
        .filter(|(name, _)| said.contains(name))
        .map(|(name, meaning)| format!("{name}: {meaning}."))
        .collect();
    bullets.extend((!terms.is_empty()).then(|| ("Names".to_owned(), terms.join(" "))));
    Ok(Comment { findings, bullets, byline: facts::byline(analysis.run) }.render()?)
}

fn shorten(bullets: &mut Vec<(String, String)>, most: usize) {
    if bullets.len() > most {
        let (topic, _) = bullets[most - 1].clone();
        let left_out = bullets.drain(most - 1..).count();
        bullets.push((topic, format!("The full report has {left_out} more.")));
    }
}

/// Escapes text so that GitHub does not interpret it as Markdown. The templates apply it to every value.
#[derive(Clone, Copy)]
pub struct Escape;

impl askama::filters::Escaper for Escape {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, text: &str) -> fmt::Result {
        let text = text.trim_start();
        for (index, char) in text.char_indices() {
            let before = &text[..index];
            let after = &text[index + char.len_utf8()..];
            let ends_number = || after.starts_with(' ') && before.bytes().all(|byte| byte.is_ascii_digit());
            let is_markup = match char {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '~' | '$' => true,
                // At the start of the text, these characters would start a list.
                '-' | '+' => before.is_empty(),
                '.' | ')' if ends_number() => true,
                // These characters could create a link, a mention or an emoji.
                '.' => before.ends_with("www"),
                ':' | '@' => !after.starts_with(' '),
                _ => false,
            };
            if is_markup {
                out.write_char('\\')?;
            }
            out.write_char(if char.is_control() { ' ' } else { char })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use askama::filters::Escaper;

    use super::*;
    use crate::record::synthetic;

    #[test]
    fn sentences_are_separated_by_spaces() {
        let plan = synthetic::plan(&["a", "b"], &["auto/x", "auto/y"], 10);
        let run = synthetic::run(plan, |dataset, variant, _| match (&*dataset.name, &*variant.name) {
            ("a", "auto/y") => 4.0,
            ("b", "auto/y") => 0.5,
            _ => 1.0,
        });
        let text = render(&Analysis::new(&run), &[]).unwrap();
        assert!(text.contains(". But on b") && text.contains(". The intervals also allow"), "{text}");
    }

    #[test]
    fn markup_is_escaped_and_prose_is_not() {
        for (text, expected) in [
            ("With auto: 1.5× (1.2–1.9), on maze-small.", "With auto: 1.5× (1.2–1.9), on maze-small."),
            ("    - a", r"\- a"),
            ("12. a", r"12\. a"),
            ("www.a.example :smile: @a", r"www\.a.example \:smile: \@a"),
        ] {
            let mut escaped = String::new();
            Escape.write_escaped_str(&mut escaped, text).unwrap();
            assert_eq!(escaped, expected);
        }
    }
}
