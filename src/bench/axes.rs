//! Describes the axes of a benchmark to the harness. An *axis* is an option of `gridrush solve` that a run
//! can vary, such as the engine or the allocator.

use gridrush_harness::record::{Axis, AxisUse};

use super::matrix::{ALLOCATOR, ENGINE, HUGE_PAGES};

/// The command that has a flag for each axis.
pub const COMMAND: &str = "gridrush solve";

/// Returns the axes that every run includes, even if it does not vary them, because the CSV always has a
/// column for each.
pub fn standard() -> Vec<Axis> {
    vec![
        Axis { usage: Some(AxisUse::Program), ..Axis::new(ENGINE, "Engine") },
        Axis { usage: Some(AxisUse::MapColumns), ..for_each_engine("layout", "Layout") },
        Axis {
            usage: Some(AxisUse::MapRows),
            // Compare allocators separately for each buffer mode, because reusing buffers hides most of their
            // differences.
            depends_on: vec![ENGINE.into(), "buffers".into()],
            ..Axis::new(ALLOCATOR, "Allocator")
        },
        Axis {
            usage: Some(AxisUse::MapPanels),
            phrases: phrases(&[("reuse", "reused buffers"), ("{}", "{} buffers")]),
            ..for_each_engine("buffers", "Buffers")
        },
        for_each_engine("io", "Reading"),
        Axis {
            usage: Some(AxisUse::Scaling),
            tag: "{}t".into(),
            phrases: phrases(&[("1", "1 thread"), ("{}", "{} threads")]),
            ..for_each_engine("threads", "Threads")
        },
    ]
}

/// Returns the axes that a run includes only if one of its variants sets them.
pub fn optional() -> Vec<Axis> {
    vec![
        for_each_engine("simd", "Vector set"),
        Axis {
            tag: "huge-{}".into(),
            phrases: phrases(&[("on", "huge pages"), ("off", "small pages")]),
            ..for_each_engine(HUGE_PAGES, "Pages")
        },
    ]
}

pub fn all() -> Vec<Axis> {
    [standard(), optional()].concat()
}

fn for_each_engine(name: &str, topic: &str) -> Axis {
    Axis { depends_on: vec![ENGINE.into()], ..Axis::new(name, topic) }
}

fn phrases(pairs: &[(&str, &str)]) -> std::collections::BTreeMap<String, String> {
    pairs.iter().map(|&(value, phrase)| (value.into(), phrase.into())).collect()
}
