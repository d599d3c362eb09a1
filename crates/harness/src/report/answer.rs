//! What a report says on one topic.

/// A name and what it stands for.
pub type Term = (String, String);

pub struct Answer {
    pub topic: String,
    pub lines: Vec<Line>,
    /// What the topic is, and what each name in it stands for.
    pub about: String,
    pub terms: Vec<Term>,
}

pub struct Line {
    /// What to pick, or nothing.
    pub advice: String,
    pub text: String,
}

impl Answer {
    pub fn of_sentences(topic: &str, sentences: impl IntoIterator<Item = String>) -> Self {
        let lines = sentences.into_iter().map(|text| Line { advice: String::new(), text }).collect();
        Self { topic: topic.into(), lines, about: String::new(), terms: Vec::new() }
    }

    /// Its lines as plain text.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| format!("{} {}", line.advice, line.text).trim_start().to_owned())
    }
}
