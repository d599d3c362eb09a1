//! From lists of choices to the variants of a run: every combination that makes sense.

use anyhow::{Context, Result, ensure};

use super::workload::Workload;
use super::{Request, machine};
use crate::grid::layout::Layout;
use crate::input::Io;
use crate::memory::{ALLOCATORS, Allocator};
use crate::record::{Axis, Role, Settings, Variant, distinct};
use crate::solver::{self, AUTO, Buffers, TEXTBOOK};

/// The values to try on each axis. An empty list means the default of `solve`.
#[derive(Clone, Default)]
pub struct Choices {
    pub engines: Vec<&'static str>,
    pub layouts: Vec<Layout>,
    pub allocators: Vec<&'static Allocator>,
    pub buffers: Vec<Buffers>,
    pub io: Vec<Io>,
    pub threads: Vec<u16>,
}

impl Choices {
    /// The values that were asked for, by name.
    pub fn levels(&self, axis: Axis) -> Vec<String> {
        fn names<T: Copy, Name: ToString>(values: &[T], name: impl Fn(T) -> Name) -> Vec<String> {
            distinct(values.iter().map(|&value| name(value).to_string()))
        }
        match axis {
            Axis::Engine => names(&self.engines, |name| name),
            Axis::Layout => names(&self.layouts, Layout::name),
            Axis::Allocator => names(&self.allocators, |allocator| allocator.name),
            Axis::Buffers => names(&self.buffers, Buffers::name),
            Axis::Io => names(&self.io, Io::name),
            Axis::Threads => names(&self.threads, |threads| threads),
        }
    }

    /// The engines that were asked for. Asking for layouts alone is asking for the engine that has them.
    fn engines(&self) -> Vec<&'static str> {
        let default = if self.layouts.is_empty() { AUTO } else { TEXTBOOK };
        if self.engines.is_empty() { vec![default] } else { distinct(self.engines.iter().copied()) }
    }

    /// The values of an axis for one engine. With none, the flag is left out.
    fn levels_for(&self, engine: &'static str, axis: Axis) -> Vec<String> {
        let default = match axis {
            Axis::Engine => return vec![engine.to_owned()],
            Axis::Layout if !has_layouts(engine) => return Vec::new(),
            Axis::Layout => Some(Layout::ALL[0].name().to_owned()),
            Axis::Allocator => Some(ALLOCATORS[0].name.to_owned()),
            Axis::Buffers => Some(solver::Variant::default().buffers.name().to_owned()),
            Axis::Io => None,
            Axis::Threads => Some(machine::cores().to_string()),
        };
        Some(self.levels(axis))
            .filter(|levels| !levels.is_empty())
            .unwrap_or_else(|| default.into_iter().collect())
    }

    /// Every combination, the first values first.
    fn cross(&self) -> Vec<Settings> {
        let of_engine = |engine| {
            Axis::ALL.into_iter().fold(vec![Settings::new()], |so_far, axis| {
                let levels = self.levels_for(engine, axis);
                let with = |settings: &Settings, level: &String| {
                    settings.clone().into_iter().chain([(axis, level.clone())]).collect()
                };
                let grown =
                    so_far.iter().flat_map(|settings| levels.iter().map(|level| with(settings, level)));
                if levels.is_empty() { so_far } else { grown.collect() }
            })
        };
        self.engines().into_iter().flat_map(of_engine).collect()
    }
}

fn has_layouts(engine: &'static str) -> bool {
    solver::Variant { engine, layout: Some(Layout::ALL[0]), ..Default::default() }.check(None).is_ok()
}

/// Both engines with every layout, allocator and buffer mode on one thread, and each on all cores.
fn default_matrix() -> Vec<Settings> {
    let mut allocators: Vec<_> = ALLOCATORS.iter().collect();
    allocators.sort_by_key(|allocator| allocator.name != "system");
    let on_all_cores = Choices { engines: vec![TEXTBOOK, AUTO], ..Choices::default() };
    let on_one = Choices {
        layouts: Layout::ALL.to_vec(),
        allocators,
        buffers: Buffers::ALL.to_vec(),
        threads: vec![1],
        ..on_all_cores.clone()
    };
    distinct([on_one, on_all_cores].iter().flat_map(Choices::cross))
}

/// The baseline, the other solvers, the contenders, the control and the read limit. Each combination that
/// is left out gets a `note`.
pub fn variants(
    request: &Request,
    workloads: &[Workload],
    note: &mut dyn FnMut(&str),
) -> Result<Vec<Variant>> {
    let choices = &request.choices;
    for engine in
        choices.engines().into_iter().filter(|&engine| !choices.layouts.is_empty() && !has_layouts(engine))
    {
        note(&format!("skipping the layouts for {engine}: they belong to {TEXTBOOK}"));
    }
    let misfits = misfits(choices, workloads, note);
    let matrix = if request.is_default() { default_matrix() } else { choices.cross() };
    let solver = |settings: &Settings| {
        let applies =
            |misfit: &&Misfit| settings.get(&misfit.axis).is_some_and(|level| level == misfit.level);
        let skips = distinct(misfits.iter().filter(applies).flat_map(|misfit| misfit.datasets.clone()));
        Variant { name: name(settings, &matrix), role: Role::Solver(settings.clone()), skips }
    };
    let mut variants: Vec<_> =
        matrix.iter().map(solver).filter(|it| it.skips.len() < workloads.len()).collect();
    let baseline = variants.iter().position(|variant| variant.skips.is_empty());
    variants[..=baseline.context("no variant runs on every dataset, so none can be the baseline")?]
        .rotate_right(1);

    let contenders = request.contenders.iter().map(|contender| (contender.name.as_str(), contender.role()));
    for (name, role) in contenders.chain([("control", Role::Control), ("read limit", Role::ReadLimit)]) {
        let is_taken = variants.iter().any(|variant| variant.name == name || variant.program() == name);
        ensure!(!is_taken, "the name `{name}` is taken; give the contender another");
        variants.push(Variant { name: name.to_owned(), role, skips: Vec::new() });
    }
    Ok(variants)
}

/// A choice that cannot run on some datasets.
struct Misfit {
    axis: Axis,
    level: &'static str,
    datasets: Vec<String>,
}

fn misfits(choices: &Choices, workloads: &[Workload], note: &mut dyn FnMut(&str)) -> Vec<Misfit> {
    let mut misfits = Vec::new();
    let mut check = |axis: Axis, level, why, fits: &dyn Fn(&Workload) -> bool| {
        let datasets: Vec<_> =
            workloads.iter().filter(|it| !fits(it)).map(|it| it.dataset.name.clone()).collect();
        if !datasets.is_empty() {
            note(&format!("skipping --{} {level} on {}: {why}", axis.flag(), datasets.join(", ")));
            misfits.push(Misfit { axis, level, datasets });
        }
    };
    for engine in choices.engines() {
        check(Axis::Engine, engine, "it does not take those cases", &|workload| workload.suits(engine));
    }
    if choices.io.contains(&Io::Mmap) {
        check(Axis::Io, Io::Mmap.name(), "only plain files can be mapped", &Workload::can_be_mapped);
    }
    misfits
}

/// The engine, and the value of each axis that varies in the matrix.
fn name(settings: &Settings, matrix: &[Settings]) -> String {
    let varies = |axis: &Axis, level: &String| {
        matrix.iter().filter_map(|other| other.get(axis)).any(|other| other != level)
    };
    let telling = settings.iter().filter(|(axis, level)| **axis == Axis::Engine || varies(axis, level));
    telling.map(|(axis, level)| axis.tag(level)).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(matrix: &[Settings]) -> Vec<String> {
        matrix.iter().map(|settings| name(settings, matrix)).collect()
    }

    #[test]
    fn layouts_multiply_only_the_engine_that_has_them() {
        let choices = Choices {
            engines: vec![AUTO, TEXTBOOK, AUTO],
            layouts: vec![Layout::Nested, Layout::Bytes],
            ..Choices::default()
        };
        assert_eq!(names(&choices.cross()), ["auto", "textbook/nested", "textbook/bytes"]);
    }

    #[test]
    fn layouts_alone_choose_their_engine() {
        assert_eq!(
            names(&Choices { layouts: vec![Layout::Tiled], ..Choices::default() }.cross()),
            ["textbook"]
        );
    }

    #[test]
    fn the_default_baseline_is_the_plainest_variant() {
        assert_eq!(names(&default_matrix())[0].trim_end_matches("/1t"), "textbook/packed/system/reuse");
    }
}
