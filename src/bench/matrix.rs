//! From lists of choices to the variants of a run: every combination that makes sense.

use std::path::Path;

use anyhow::{Context, Result};
use gridrush_engines::{AUTO, Buffers, Layout, TEXTBOOK};
use gridrush_harness::measure::{Workload, machine};
use gridrush_harness::record::{Axis, Role, Settings, Variant, distinct};

use super::{Request, axes, workload};
use crate::input::Io;
use crate::memory::{ALLOCATORS, Allocator};

pub const ENGINE: &str = "engine";
const LAYOUT: &str = "layout";
pub const ALLOCATOR: &str = "allocator";
const IO: &str = "io";
pub const THREADS: &str = "threads";

/// The values to try on each axis. An empty list means the default of `solve`.
#[derive(Clone, Default)]
pub struct Choices {
    pub engines: Vec<&'static str>,
    pub layouts: Vec<Layout>,
    pub allocators: Vec<&'static Allocator>,
    pub buffers: Vec<Buffers>,
    pub io: Vec<Io>,
    pub threads: Vec<usize>,
}

/// The values of one axis.
pub struct List {
    pub axis: &'static str,
    pub asked: Vec<String>,
    /// The value to take if none was asked for. Without one, the flag is left out.
    default: Option<String>,
}

impl Choices {
    pub fn lists(&self) -> [List; 6] {
        fn list<T: Copy, Name: ToString>(
            axis: &'static str,
            asked: &[T],
            default: Option<T>,
            name: impl Fn(T) -> Name,
        ) -> List {
            let name = |value| name(value).to_string();
            List { axis, asked: distinct(asked.iter().copied().map(name)), default: default.map(name) }
        }
        [
            list(ENGINE, &self.engines, None, |name| name),
            list(LAYOUT, &self.layouts, Some(Layout::ALL[0]), Layout::name),
            list(ALLOCATOR, &self.allocators, Some(&ALLOCATORS[0]), |allocator| allocator.name),
            list("buffers", &self.buffers, Some(Buffers::Reuse), Buffers::name),
            list(IO, &self.io, None, Io::name),
            list(THREADS, &self.threads, Some(machine::cores()), |threads| threads),
        ]
    }

    /// The engines that were asked for. Asking for layouts alone is asking for the engine that has them.
    fn engines(&self) -> Vec<&'static str> {
        let default = if self.layouts.is_empty() { AUTO } else { TEXTBOOK };
        if self.engines.is_empty() { vec![default] } else { distinct(self.engines.iter().copied()) }
    }

    /// Every combination, the first values first.
    fn cross(&self) -> Vec<Settings> {
        let of_engine = |engine: &'static str| {
            self.lists().into_iter().fold(vec![Settings::new()], |so_far, List { axis, asked, default }| {
                let values = match axis {
                    ENGINE => vec![engine.to_owned()],
                    LAYOUT if !has_layouts(engine) => Vec::new(),
                    _ if asked.is_empty() => Vec::from_iter(default),
                    _ => asked,
                };
                let with = |settings: &Settings, value: &String| {
                    settings.clone().into_iter().chain([(axis.to_owned(), value.clone())]).collect()
                };
                let grown =
                    so_far.iter().flat_map(|settings| values.iter().map(|value| with(settings, value)));
                if values.is_empty() { so_far } else { grown.collect() }
            })
        };
        self.engines().into_iter().flat_map(of_engine).collect()
    }
}

fn has_layouts(engine: &'static str) -> bool {
    gridrush_engines::Variant { engine, layout: Some(Layout::ALL[0]), ..Default::default() }
        .check(None)
        .is_ok()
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

/// The baseline, and then the other variants of `solve`. Each combination that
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
        let applies = |misfit: &&Misfit| settings.get(misfit.axis).is_some_and(|value| value == misfit.value);
        let skips = distinct(misfits.iter().filter(applies).flat_map(|misfit| misfit.datasets.clone()));
        Variant { name: name(settings, &matrix), role: Role::Configured(settings.clone()), skips }
    };
    let mut variants: Vec<_> =
        matrix.iter().map(solver).filter(|it| it.skips.len() < workloads.len()).collect();
    let baseline = variants.iter().position(|variant| variant.skips.is_empty());
    variants[..=baseline.context("no variant runs on every dataset, so none can be the baseline")?]
        .rotate_right(1);
    Ok(variants)
}

/// A choice that cannot run on some datasets.
struct Misfit {
    axis: &'static str,
    value: &'static str,
    datasets: Vec<String>,
}

fn misfits(choices: &Choices, workloads: &[Workload], note: &mut dyn FnMut(&str)) -> Vec<Misfit> {
    let mut misfits = Vec::new();
    let mut check = |axis, value, why, fits: &dyn Fn(&Path) -> bool| {
        let datasets: Vec<_> = workloads
            .iter()
            .filter(|it| !it.path.as_deref().is_some_and(fits))
            .map(|it| it.dataset.name.clone())
            .collect();
        if !datasets.is_empty() {
            note(&format!("skipping --{axis} {value} on {}: {why}", datasets.join(", ")));
            misfits.push(Misfit { axis, value, datasets });
        }
    };
    for engine in choices.engines() {
        check(ENGINE, engine, "it does not take those cases", &|path| workload::suits(path, engine));
    }
    if choices.io.contains(&Io::Mmap) {
        check(IO, Io::Mmap.name(), "only plain files can be mapped", &workload::can_be_mapped);
    }
    misfits
}

/// The engine, and the value of each axis that varies in the matrix.
fn name(settings: &Settings, matrix: &[Settings]) -> String {
    let part = |axis: &Axis| {
        let value = settings.get(&axis.name)?;
        let varies = matrix.iter().filter_map(|other| other.get(&axis.name)).any(|other| other != value);
        (varies || axis.name == ENGINE).then(|| axis.tag(value))
    };
    axes().iter().filter_map(part).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(matrix: &[Settings]) -> Vec<String> {
        matrix.iter().map(|settings| name(settings, matrix)).collect()
    }

    #[test]
    fn every_list_has_its_axis() {
        assert!(
            Choices::default()
                .lists()
                .map(|list| list.axis)
                .into_iter()
                .eq(axes().iter().map(|axis| &axis.name))
        );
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
