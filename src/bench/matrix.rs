//! Expands the lists of values for each axis (engine, layout, allocator and so on) into the variants of a
//! run, one for every valid combination. This set of combinations is called the *matrix*.
//!
//! A *variant* is one program with one set of options. An *axis* is an option that the run varies, such as
//! the allocator.

use std::path::Path;

use anyhow::{Context, Result};
use gridrush_engines::family::families;
use gridrush_engines::{AUTO, Buffers, Layout, TEXTBOOK};
use gridrush_harness::measure::{Workload, machine};
use gridrush_harness::record::{Axis, Role, Settings, Variant, distinct};

use super::{AllocatorChoice, Request, axes, workload};
use crate::input::Io;
use crate::memory::ALLOCATORS;

pub const ENGINE: &str = "engine";
const LAYOUT: &str = "layout";
pub const ALLOCATOR: &str = "allocator";
const IO: &str = "io";
pub const THREADS: &str = "threads";
pub const HUGE_PAGES: &str = "huge-pages";

/// The most threads that the default run uses. More threads would need so many cases that the run would
/// exceed its time budget.
const MOST_DEFAULT_THREADS: usize = 8;

/// The values to try on each axis. An empty list usually means the default of `solve`. The function `of`
/// makes exceptions for a sweep, and for a run with no choices or contenders.
#[derive(Clone, Default)]
pub struct Choices {
    pub engines: Vec<&'static str>,
    pub layouts: Vec<Layout>,
    pub allocators: Vec<AllocatorChoice>,
    pub buffers: Vec<Buffers>,
    pub io: Vec<Io>,
    pub threads: Vec<usize>,
    pub simd: Vec<&'static str>,
    pub huge_pages: Vec<bool>,
}

pub fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// The values that the user requested for one axis.
pub struct List {
    pub axis: &'static str,
    pub asked: Vec<String>,
    /// The value to use if `asked` is empty. If this is `None` too, the axis's flag is omitted.
    default: Option<String>,
}

impl Choices {
    pub fn lists(&self) -> [List; 8] {
        fn list<T: Clone, Name: ToString>(
            axis: &'static str,
            asked: &[T],
            default: Option<T>,
            name: impl Fn(T) -> Name,
        ) -> List {
            let name = |value| name(value).to_string();
            List { axis, asked: distinct(asked.iter().cloned().map(name)), default: default.map(name) }
        }
        [
            list(ENGINE, &self.engines, None, |name| name),
            list(LAYOUT, &self.layouts, None, Layout::name),
            list(ALLOCATOR, &self.allocators, Some((&ALLOCATORS[0]).into()), |allocator| allocator.name),
            list("buffers", &self.buffers, Some(Buffers::Reuse), Buffers::name),
            list(IO, &self.io, None, Io::name),
            list(THREADS, &self.threads, Some(machine::cores()), |threads| threads),
            list("simd", &self.simd, None, |name| name),
            list(HUGE_PAGES, &self.huge_pages, None, on_or_off),
        ]
    }

    pub fn are_none(&self) -> bool {
        self.lists().iter().all(|list| list.asked.is_empty())
    }

    /// Returns the engines to benchmark. If the user named layouts but no engines, each layout selects the
    /// first engine that supports it.
    fn engines(&self) -> Vec<&'static str> {
        if !self.engines.is_empty() {
            distinct(self.engines.iter().copied())
        } else if !self.layouts.is_empty() {
            distinct(self.layouts.iter().map(|layout| layout.engines()[0]))
        } else {
            vec![AUTO]
        }
    }

    /// Returns the requested layouts that `engine` supports. For `textbook` this defaults to
    /// `Layout::Packed`, so that its variants always have an explicit layout.
    fn layouts_of(&self, engine: &str) -> Vec<Layout> {
        let asked =
            distinct(self.layouts.iter().copied().filter(|layout| layout.engines().contains(&engine)));
        if asked.is_empty() && engine == TEXTBOOK { vec![Layout::Packed] } else { asked }
    }

    /// Returns every combination of the axes' values (their Cartesian product), in the order in which the
    /// values were listed.
    fn cross(&self) -> Vec<Settings> {
        let of_engine = |engine: &'static str| {
            self.lists().into_iter().fold(vec![Settings::new()], |so_far, List { axis, asked, default }| {
                let values = match axis {
                    ENGINE => vec![engine.to_owned()],
                    LAYOUT => self.layouts_of(engine).iter().map(|layout| layout.name().to_owned()).collect(),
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

/// Returns the default variants, which change one setting at a time. They cover the layouts of `textbook`,
/// and the allocators, layouts and thread counts of the default engine `auto`. Each allocator is tried with
/// both fresh and reused buffers, because reuse hides most of the differences between allocators.
fn default_matrix() -> Vec<Settings> {
    let mut allocators: Vec<AllocatorChoice> = ALLOCATORS.iter().map(Into::into).collect();
    allocators.sort_by_key(|allocator| allocator.name != "system");
    let plain = Choices { allocators: allocators[..1].to_vec(), threads: vec![1], ..Choices::default() };
    let steps = [
        Choices { layouts: Layout::of_engine(TEXTBOOK).collect(), ..plain.clone() },
        Choices { allocators, buffers: Buffers::ALL.to_vec(), ..plain.clone() },
        Choices { layouts: Layout::of_engine(AUTO).collect(), ..plain.clone() },
        Choices { threads: vec![machine::cores().min(MOST_DEFAULT_THREADS)], ..plain },
    ];
    distinct(steps.iter().flat_map(Choices::cross))
}

/// Returns the settings of every variant that `request` asks for. A sweep over board sizes studies the caches
/// of one core, so it defaults to one thread.
pub fn of(request: &Request) -> Vec<Settings> {
    let mut choices = request.choices.clone();
    match (&request.sweep, request.is_default()) {
        (None, true) => return default_matrix(),
        (Some(sweep), true) => {
            let problem =
                families().find(|(_, family)| family.name == sweep.family).map(|(it, _)| it.problem);
            let applies = |layout: &Layout| problem.is_some_and(|problem| layout.applies_to(problem));
            choices.layouts = Layout::ALL.iter().copied().filter(applies).collect();
        }
        (_, false) => {}
    }
    choices.threads.extend((request.sweep.is_some() && choices.threads.is_empty()).then_some(1));
    choices.cross()
}

/// Returns the largest thread count among these variants.
pub fn most_threads<'a>(all: impl IntoIterator<Item = &'a Settings>) -> usize {
    all.into_iter().filter_map(|settings| settings.get(THREADS)?.parse().ok()).max().unwrap_or(1)
}

/// Returns the variants of `solve` to benchmark. The default baseline, which is the earliest variant that
/// runs on every dataset, is moved to the front. Calls `note` with a message for each combination that is
/// skipped.
pub fn variants(
    request: &Request,
    workloads: &[Workload],
    note: &mut dyn FnMut(&str),
) -> Result<Vec<Variant>> {
    let choices = &request.choices;
    note_foreign_layouts(choices, note);
    let misfits = misfits(choices, workloads, note);
    let matrix = of(request);
    let mut variants = Vec::new();
    for (index, settings) in matrix.iter().enumerate() {
        let applies = |misfit: &&Misfit| settings.get(misfit.axis).is_some_and(|value| value == misfit.value);
        let unsuited = misfits.iter().filter(applies).flat_map(|misfit| misfit.datasets.clone());
        let repeated = repeated_on(settings, &matrix[..index], workloads);
        let name = name(settings, &matrix);
        if !repeated.is_empty() && !request.is_default() {
            note(&format!(
                "skipping {name} on {}: its layout changes nothing for those cases",
                repeated.join(", ")
            ));
        }
        let skips = distinct(unsuited.chain(repeated));
        if skips.len() < workloads.len() {
            variants.push(Variant { name, role: Role::Configured(settings.clone()), skips });
        }
    }
    let baseline = variants.iter().position(|variant| variant.skips.is_empty());
    variants[..=baseline.context("no variant runs on every dataset, so none can be the baseline")?]
        .rotate_right(1);
    Ok(variants)
}

fn note_foreign_layouts(choices: &Choices, note: &mut dyn FnMut(&str)) {
    for engine in choices.engines() {
        let owners = distinct(choices.layouts.iter().flat_map(|layout| layout.engines()).copied());
        if !owners.is_empty() && !owners.contains(&engine) {
            note(&format!("skipping the layouts for {engine}: they belong to {}", owners.join(" and ")));
        }
    }
    for layout in distinct(choices.layouts.iter().copied()) {
        if !choices.engines().iter().any(|engine| layout.engines().contains(engine)) {
            note(&format!("skipping --{LAYOUT} {}: none of the engines has it", layout.name()));
        }
    }
}

/// Returns the datasets on which this variant would duplicate one of the `earlier` variants, because the two
/// differ only in a layout that has no effect on those datasets.
fn repeated_on(settings: &Settings, earlier: &[Settings], workloads: &[Workload]) -> Vec<String> {
    let layout =
        Layout::ALL.iter().find(|layout| settings.get(LAYOUT).is_some_and(|name| name == layout.name()));
    let is_twin = |other: &Settings| {
        settings.iter().all(|(axis, value)| axis == LAYOUT || other.get(axis) == Some(value))
    };
    let Some(&layout) = layout.filter(|_| earlier.iter().any(is_twin)) else { return Vec::new() };
    let is_affected = |workload: &Workload| {
        workload.path.as_deref().is_some_and(|path| workload::is_affected_by(path, layout))
    };
    workloads.iter().filter(|it| !is_affected(it)).map(|it| it.dataset.name.clone()).collect()
}

/// A value of an axis, such as a specialised engine, that cannot be used on the listed datasets.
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

/// Builds a variant's name from its engine and its value on each axis that varies within `matrix`, such as
/// `textbook/bytes`.
fn name(settings: &Settings, matrix: &[Settings]) -> String {
    let part = |axis: &Axis| {
        let value = settings.get(&axis.name)?;
        let varies = matrix.iter().filter_map(|other| other.get(&axis.name)).any(|other| other != value);
        (varies || axis.name == ENGINE).then(|| axis.tag(value))
    };
    axes::all().iter().filter_map(part).collect::<Vec<_>>().join("/")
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
                .eq(axes::all().iter().map(|axis| &axis.name))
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
    fn each_engine_takes_its_own_layouts() {
        let layouts = vec![Layout::Blocks8, Layout::Bytes, Layout::Blocks32];
        let alone = Choices { layouts, ..Choices::default() };
        assert_eq!(names(&alone.cross()), ["auto/8x64", "auto/32x64", "textbook/bytes"]);
        let with_engines = Choices { engines: vec!["rays", "blocks"], ..alone };
        assert_eq!(names(&with_engines.cross()), ["rays", "blocks/8x64", "blocks/32x64"]);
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

    #[test]
    fn each_default_variant_is_one_choice_from_an_earlier_one() {
        let matrix = default_matrix();
        for (index, settings) in matrix.iter().enumerate().skip(1) {
            let differences = |other: &Settings| {
                settings.iter().filter(|&(axis, value)| other.get(axis) != Some(value)).count()
            };
            assert_eq!(matrix[..index].iter().map(differences).min(), Some(1), "{settings:?}");
        }
    }
}
