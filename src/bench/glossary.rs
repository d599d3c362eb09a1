//! Plain-language descriptions of what `bench` measures, shown in reports for readers who do not know
//! gridrush.

use gridrush_engines::family::families;
use gridrush_engines::{AUTO, Layout, PROBLEMS, TEXTBOOK};
use gridrush_harness::record::{DatasetInfo, Glossary, Nouns, Variant};

use crate::memory::ALLOCATORS;

const ABOUT: &str = "gridrush finds shortest paths on grids: a chess queen’s among walls, and a walker’s through a maze with keys \
                     and doors. Every variant solves the same boards, and its answers are checked.";

const AXES: [(&str, &str); 6] = [
    ("layout", "How an engine arranges the cells of a board in memory."),
    ("allocator", "The library that hands out memory."),
    ("buffers", "Whether a search keeps its memory for the next board, or asks for it afresh."),
    ("io", "Whether a file is mapped into memory, or read into buffers."),
    ("simd", "The vector instructions that the engines may use."),
    ("huge-pages", "Whether large blocks of memory are in pages of 2 MiB."),
];

/// The `(rows, columns)` of a dataset's smallest and largest boards, by number of cells.
pub type Shapes = [(usize, usize); 2];

/// Builds the glossary for a run's report. `shapes` has one entry per dataset, or is empty if the dataset
/// files are not available.
pub fn glossary(variants: &[Variant], datasets: &[DatasetInfo], shapes: &[Option<Shapes>]) -> Glossary {
    let mut glossary = Glossary { about: ABOUT.into(), nouns: nouns(), ..Glossary::default() };
    for (axis, value) in variants.iter().filter_map(Variant::settings).flatten() {
        glossary.axes.extend(
            AXES.iter().filter(|(name, _)| name == axis).map(|(_, about)| (axis.clone(), (*about).into())),
        );
        glossary
            .values
            .entry(axis.clone())
            .or_default()
            .extend(meaning(axis, value).map(|it| (value.clone(), it.into())));
    }
    // In a sweep over board sizes, all datasets have the same family (kind of board), so describe it only for
    // the first dataset.
    let tell = |(index, dataset): (usize, &DatasetInfo)| {
        Some((
            dataset.name.clone(),
            describe(dataset, shapes.get(index).copied().flatten(), index == 0 || dataset.size.is_none())?,
        ))
    };
    glossary.datasets = datasets.iter().enumerate().filter_map(tell).collect();
    glossary
}

pub fn nouns() -> Nouns {
    Nouns { case: "board".into(), unit: "cell".into(), size: "side".into() }
}

fn meaning(axis: &str, value: &str) -> Option<&'static str> {
    match (axis, value) {
        ("engine", AUTO) => Some("gridrush’s default, which searches many cells at once"),
        ("engine", TEXTBOOK) => Some("a tuned contest solution, which searches a cell at a time"),
        ("engine", _) => PROBLEMS.into_iter().find_map(|problem| Some(problem.engine(value)?.summary)),
        ("layout", _) => {
            Layout::ALL.iter().find(|layout| layout.name() == value).map(|layout| layout.summary())
        }
        ("allocator", _) => ALLOCATORS.iter().find(|it| it.name == value).map(|it| it.summary),
        _ => None,
    }
}

/// Describes a dataset's boards: their number, their size and, if `tells_kind` is true, their family. The
/// family is inferred from the dataset's name.
fn describe(dataset: &DatasetInfo, shapes: Option<Shapes>, tells_kind: bool) -> Option<String> {
    let (cases, cells) = dataset.cases.zip(dataset.units).filter(|&(cases, _)| cases > 0)?;
    let stem = dataset.name.split(['.', '@']).next().unwrap_or_default();
    let family = families().find(|(_, family)| family.name == stem);
    let boards = family.map_or("boards", |(problem, _)| problem.plural);
    let size = match shapes.map(|shapes| shapes.map(|(rows, cols)| format!("{rows}×{cols}"))) {
        Some([smallest, largest]) if smallest == largest => format!("of {smallest}"),
        Some([smallest, largest]) => format!("from {smallest} to {largest}"),
        None => format!("of {} cells on average", cells / cases),
    };
    let about = family.filter(|_| tells_kind).map(|(_, family)| format!("; {}", family.about));
    let boards = if cases == 1 { boards.trim_end_matches('s') } else { boards };
    Some(format!("{cases} {boards} {size}{}", about.unwrap_or_default()))
}
