//! What the samples of formats 1 and 2 left unsaid, because it was the same in all runs of their release.

use gridrush_harness::record::{Plan, Variant};

use super::matrix::ALLOCATOR;
use super::{axes, glossary};

/// Completes an older plan as it is read.
pub fn upgrade(plan: &mut Plan) {
    if plan.axes.is_empty() {
        plan.axes = axes::standard();
    }
    if plan.configured_command.is_empty() {
        plan.configured_command = axes::COMMAND.into();
    }
    plan.glossary.nouns = glossary::nouns();
    if plan.is_race() {
        // These describe gridrush, and not the commands.
        plan.build.commit = None;
        plan.build.allocators.clear();
    }
    // Format 2 described any dataset as if its boards had one size.
    let glossary = glossary::glossary(&plan.variants, &plan.datasets, &[]);
    plan.glossary.datasets.clone_from(&glossary.datasets);
    if plan.format == 1 {
        plan.glossary = glossary;
        discount_snmalloc(plan);
    }
}

/// The first release built snmalloc with its assertions on, except on Windows.
fn discount_snmalloc(plan: &mut Plan) {
    let uses_it = |variant: &&Variant| {
        variant.settings().and_then(|settings| settings.get(ALLOCATOR)).is_some_and(|name| name == "snmalloc")
    };
    if plan.machine.os != "windows" {
        plan.discounted = plan.variants.iter().filter(uses_it).map(|variant| variant.name.clone()).collect();
    }
    if !plan.discounted.is_empty() {
        let warning = "This run's snmalloc was built with its assertions on. Its rows say nothing about snmalloc, and it is \
                       left out of the findings.";
        plan.warnings.push(warning.into());
    }
}
