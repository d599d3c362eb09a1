//! The sentences that a report has on one topic, with the topic's heading.

pub struct ReportAnswer {
    pub topic: String,
    pub sentences: Vec<String>,
}

impl ReportAnswer {
    pub fn new(topic: &str, sentences: impl IntoIterator<Item = String>) -> Self {
        Self { topic: topic.into(), sentences: sentences.into_iter().collect() }
    }
}
