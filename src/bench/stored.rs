//! Upgrades stored runs whose `samples.jsonl` has format version 1 or 2. Those formats omit some information,
//! because it was the same for every run of the releases that wrote them.

use gridrush_harness::record::{Plan, Variant};

use super::matrix::ALLOCATOR;
use super::{axes, glossary};

/// Fills in the missing fields of a plan that was read from an older samples file.
pub fn upgrade(plan: &mut Plan) {
    if plan.axes.is_empty() {
        plan.axes = axes::standard();
    }
    if plan.configured_command.is_empty() {
        plan.configured_command = axes::COMMAND.into();
    }
    plan.glossary.nouns = glossary::nouns();
    if plan.is_race() {
        // Clear the commit and allocator versions, which describe gridrush and not the raced commands.
        plan.build.commit = None;
        plan.build.allocators.clear();
    }
    // Regenerate the dataset descriptions, because format 2 described every dataset as if all its boards had
    // the same size.
    let glossary = glossary::glossary(&plan.variants, &plan.datasets, &[]);
    plan.glossary.datasets.clone_from(&glossary.datasets);
    if plan.format == 1 {
        plan.glossary = glossary;
        discount_snmalloc(plan);
    }
}

/// Excludes the snmalloc variants from the report's findings, and adds a warning. The first release built
/// snmalloc with assertions enabled, except on Windows, so those timings are not representative.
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
