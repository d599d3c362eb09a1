//! Reports on made-up runs, the odd ones above all.

use super::answer::Answer;
use super::findings::Findings;
use super::*;
use crate::record::synthetic::{self, Noise};
use crate::record::{Axis, Entry, Journal, Plan, Role, Run, Simulated, Simulation, Variant};

const MATRIX: [&str; 6] = [
    "textbook/packed/system/reuse//1",
    "textbook/packed/mimalloc/reuse//1",
    "textbook/nested/system/reuse//1",
    "textbook/nested/mimalloc/reuse//1",
    "auto//system/reuse//1",
    "auto//system/reuse//2",
];

fn seconds(variant: &Variant) -> f64 {
    match variant.name.as_str() {
        "read limit" => 0.002,
        "auto//system/reuse//2" => 0.01,
        "auto//system/reuse//1" => 0.02,
        name if name.contains("nested") => 0.8,
        _ => 0.4,
    }
}

fn made_up(datasets: &[&str], variants: &[&str], rounds: u32) -> Run {
    let mut noise = Noise::new(1);
    synthetic::run(synthetic::plan(datasets, variants, rounds), |_, variant, _| {
        seconds(variant) * noise.jitter(0.001)
    })
}

/// Writes the report, checks that its charts are sound, and returns their names.
fn charts_of(run: &Run) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let page = fs::read_to_string(write(&Analysis::new(run), folder.path()).unwrap()).unwrap();
    assert!(!page.contains(">NaN") && !page.contains(">inf"));
    let mut names = Vec::new();
    for file in fs::read_dir(folder.path().join("charts")).into_iter().flatten() {
        let path = file.unwrap().path();
        roxmltree::Document::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        names.push(path.file_stem().unwrap().to_str().unwrap().to_owned());
    }
    names.sort();
    names
}

#[test]
fn the_findings_tell_the_dull_along_with_the_striking() {
    let run = made_up(&["a", "b"], &MATRIX, 16);
    let findings = Findings::new(&Analysis::new(&run));
    assert_eq!(
        findings.headline,
        "Pick the packed layout (with textbook); the choice of allocator makes no measurable difference"
    );
    assert!(findings.summary.ends_with("Every other variant is measurably slower."));
    assert_eq!(findings.caveats, [""; 0]);
    let sentences: Vec<_> =
        findings.answers.iter().chain(&findings.background).flat_map(Answer::sentences).collect();
    assert_eq!(
        sentences,
        [
            "With textbook, pick packed. nested is slower than packed (0.50×, 0.50–0.50).",
            "With textbook, either will do. mimalloc is the same as system within 0.1%.",
            "Pick auto. auto is faster than textbook (20.0×, 20.0–20.0).",
            "With auto, pick 2 threads. 2 threads are faster than 1 thread (2.00×, 2.00–2.00).",
            "The baseline against itself comes to 1.00× (1.000–1.001).",
            "In 5 comparisons the most extreme quarter of the rounds is set aside, and the interval includes the result with them.",
        ]
    );
}

#[test]
fn equals_have_no_winner() {
    let run = made_up(&["a"], &["one", "other"], 10);
    assert_eq!(Findings::new(&Analysis::new(&run)).headline, "No variant is measurably the fastest");
}

#[test]
fn the_headline_does_not_deny_a_sure_lead_behind_a_noisy_one() {
    let mut noise = Noise::new(1);
    let run =
        synthetic::run(synthetic::plan(&["a"], &["auto", "@steady", "@wild"], 4), |_, variant, round| {
            noise.jitter(0.001)
                * match variant.name.as_str() {
                    "@steady" => 0.9,
                    "@wild" => [0.1, 2.0][round as usize % 2],
                    _ => 1.0,
                }
        });
    let headline = Findings::new(&Analysis::new(&run)).headline;
    assert_eq!(headline, "@steady beats the baseline, at 1.11× its speed");
}

#[test]
fn the_noise_warning_gives_the_size_of_the_noise() {
    let warning = |swing: f64| {
        let run = synthetic::run(synthetic::plan(&["a"], &["auto", "@rival"], 4), |_, variant, round| {
            if variant.is_contender() { [swing, swing.recip()][round as usize % 2] } else { 1.0 }
        });
        Findings::new(&Analysis::new(&run)).caveats.concat()
    };
    assert_eq!(warning(1.01), "");
    assert!(warning(1.1).contains("up to 20%") && warning(1.2).contains("up to 40%"), "{}", warning(1.1));
}

#[test]
fn a_discounted_variant_is_no_finding() {
    let discounted = vec!["auto//debug".to_owned()];
    let plan = Plan { discounted, ..synthetic::plan(&["a"], &["auto//system", "auto//debug"], 4) };
    let findings = Findings::new(&Analysis::new(&synthetic::run(plan, |_, _, _| 1.0)));
    assert!(findings.answers.iter().all(|answer| answer.topic != "Allocator"));
}

#[test]
fn a_chart_whose_axis_was_not_varied_is_left_out() {
    assert_eq!(charts_of(&made_up(&["a"], &MATRIX[..1], 4)), ["rounds", "throughput"]);
    let all = charts_of(&made_up(&["a"], &[&MATRIX[..], &["auto//system/reuse//4"]].concat(), 4));
    let only_allocators = charts_of(&made_up(&["a"], &MATRIX[..2], 4));
    for name in ["allocator-layout", "threads"].map(String::from) {
        assert!(all.contains(&name) && !only_allocators.contains(&name), "{name}");
    }
}

#[test]
fn too_few_rounds_give_no_verdict() {
    assert!(!charts_of(&made_up(&["a", "b"], &MATRIX, 1)).contains(&"speedups".to_owned()));
    let summary = terminal::summary(&Analysis::new(&made_up(&["a"], &MATRIX, 1)), 200);
    assert!(
        summary.contains("auto is too noisy to tell from textbook") && !summary.contains("is faster"),
        "{summary}"
    );
}

#[test]
fn a_run_without_samples_says_so() {
    let run = Run::new(synthetic::plan(&["a"], &MATRIX, 5)).unwrap();
    assert_eq!(charts_of(&run), [""; 0]);
    assert!(terminal::summary(&Analysis::new(&run), 200).contains("it lacks 40 samples"));
}

#[test]
fn the_rest_are_ranked_by_time_when_the_baseline_fails() {
    let mut run = made_up(&["a"], &MATRIX, 5);
    run.add(synthetic::failure("a", MATRIX[0])).unwrap();
    assert!(!charts_of(&run).contains(&"speedups".to_owned()));
    assert!(Findings::new(&Analysis::new(&run)).summary.starts_with("On a, auto//system/reuse//2 solves"));
}

#[test]
fn a_name_of_any_length_or_script_is_drawn() {
    let (long, wide) = ("@".to_owned() + &"long".repeat(500), "盤".repeat(60));
    assert!(charts_of(&made_up(&[&wide, ""], &["auto", &long], 3)).contains(&"throughput".to_owned()));
}

#[test]
fn axes_are_data_and_any_program_may_be_the_baseline() {
    let mut plan = synthetic::plan(&["notes"], &["@gzip", "level 1", "level 9"], 8);
    plan.axes = vec![Axis::new("effort", "Effort")];
    for (variant, effort) in plan.variants[1..].iter_mut().zip(["1", "9"]) {
        variant.role = Role::Configured([("effort".into(), effort.into())].into());
    }
    plan.datasets[0].cases = None;
    plan.datasets[0].units = None;
    let folder = tempfile::tempdir().unwrap();
    drop(Journal::create(folder.path(), plan).unwrap());
    let stored = Journal::read(folder.path(), |_| ()).unwrap().plan;

    let mut noise = Noise::new(1);
    let seconds = |variant: &Variant| if variant.name == "level 1" { 0.5 } else { 1.0 };
    let run = synthetic::run(stored, |_, variant, _| seconds(variant) * noise.jitter(0.001));
    let analysis = Analysis::new(&run);
    let summary = terminal::summary(&analysis, 200);
    assert!(
        summary.contains("level 1 leads") && summary.contains("Effort      Pick 1. 9 is slower than 1"),
        "{summary}"
    );
    let page = fs::read_to_string(write(&analysis, folder.path()).unwrap()).unwrap();
    assert!(!page.contains("Cases/s") && !page.contains("gridrush solve"));
    assert!(export::summary_csv(&analysis).unwrap().starts_with("dataset,variant,effort,verdict,"));
}

#[test]
fn an_axis_cannot_name_a_file_outside_the_folder() {
    let plan = Plan { axes: vec![Axis::new("a/../../b", "")], ..synthetic::plan(&["a"], &["@one"], 1) };
    assert!(Run::new(plan).unwrap_err().to_string().contains("plain letters"));
}

#[test]
fn the_heat_map_is_drawn_only_where_a_cell_differs_measurably() {
    let mut noise = Noise::new(1);
    let equal = synthetic::run(synthetic::plan(&["a"], &MATRIX[..4], 8), |_, _, _| noise.jitter(0.05));
    assert!(!charts_of(&equal).contains(&"allocator-layout".to_owned()));
}

#[test]
fn a_sweep_names_a_crossing_only_if_both_leads_are_sure() {
    let sweep = |gain: f64| {
        let mut plan = synthetic::plan(&["32", "256", "2048"], &["textbook/packed", "textbook/bytes"], 10);
        plan.machine.caches = Some("L1d 32K, L1i 32K, L2 1024K, L3 65536K".into());
        let mut noise = Noise::new(1);
        synthetic::run(plan, |dataset, variant, _| {
            let factor = if dataset.size == Some(2048) { 1.5 } else { gain };
            noise.jitter(0.01) * if variant.name.ends_with("bytes") { factor } else { 1.0 }
        })
    };
    let [crossed, level] = [sweep(0.8), sweep(1.0)];
    let told = |run| sweep::sentences(&Analysis::new(run)).concat();
    let crossing =
        "Crossing 1: textbook/packed overtakes textbook/bytes between side 256, where that leads (1.2";
    assert!(told(&crossed).starts_with(crossing), "{}", told(&crossed));
    assert_eq!(told(&level), "From side 32 to 2048, no variant measurably overtakes another.");

    let chart = chart::of_run(&Analysis::new(&crossed)).unwrap().remove(0).svg;
    assert_eq!(
        ["L1 cache", "L2 cache", "L3 cache", "Crossing 1"].map(|it| chart.contains(it)),
        [true, true, false, true]
    );
}

#[test]
fn the_explanation_names_the_largest_difference_and_says_why_a_column_is_blank() {
    let explained = |results: [Simulated; 2]| {
        let mut run = made_up(&["a"], &[MATRIX[0], MATRIX[2]], 8);
        run.plan.explains = true;
        for (variant, result) in [MATRIX[0], MATRIX[2]].into_iter().zip(results) {
            run.add(Entry::Simulation(Simulation { dataset: "a".into(), variant: variant.into(), result }))
                .unwrap();
        }
        terminal::summary(&Analysis::new(&run), 200)
    };
    // The branch misses differ most of all, but the other way than the time.
    let counts = [(100, 10, 900), (110, 50, 1)];
    let text = explained(counts.map(|(instructions, cache_misses, branch_misses)| Simulated::Counts {
        instructions,
        cache_misses,
        branch_misses,
    }));
    assert!(
        text.contains("that way is cache misses (5.00×, simulated)") && text.contains("Instructions*"),
        "{text}"
    );
    let text = explained([(); 2].map(|()| Simulated::Obstacle("valgrind is missing.".into())));
    assert!(text.contains("are blank, because valgrind is missing.\n") && !text.contains('*'), "{text}");
    let nearly_equal = |instructions| Simulated::Counts { instructions, cache_misses: 7, branch_misses: 7 };
    let text = explained([1000, 1001].map(nearly_equal));
    assert!(text.contains("which none of these counts explains"), "{text}");
}

#[test]
fn a_comment_has_at_most_25_lines_and_no_image() {
    let mut plan = synthetic::plan(&["a"], &["auto", "@rival"], 4);
    plan.axes = (0..30).map(|axis| Axis::new(&"x".repeat(axis + 1), &format!("Topic {axis}"))).collect();
    let variant = |changed: usize| {
        let settings = plan
            .axes
            .iter()
            .enumerate()
            .map(|(index, axis)| (axis.name.clone(), (index == changed).to_string()));
        Variant {
            name: format!("![v{changed}](x)"),
            role: Role::Configured(settings.collect()),
            skips: Vec::new(),
        }
    };
    let variants: Vec<_> = (0..=30).rev().map(variant).collect();
    plan.variants.splice(..1, variants);
    (plan.warnings, plan.goal.fail_above) = (vec!["two\nlines".into(); 30], Some(0.02));
    let comment = markdown::comment(&Analysis::new(&synthetic::run(plan, |_, _, _| 1.0))).unwrap();
    assert!(comment.lines().count() <= 25 && !comment.contains("!["), "{comment}");
    assert!(comment.contains("Gate: pass") && comment.contains("The full report has"), "{comment}");
}

#[test]
fn a_difference_that_starting_up_explains_draws_a_warning() {
    let caveats = |start_up_ms: u64| {
        let plan = synthetic::plan(&["a"], &["auto//system", "auto//preloaded"], 8);
        let mut noise = Noise::new(1);
        let seconds = |variant: &Variant| if variant.name.ends_with("preloaded") { 0.014 } else { 0.01 };
        let mut run = synthetic::run(plan, |_, variant, _| seconds(variant) * noise.jitter(0.001));
        for (variant, millis) in [("auto//system", 1), ("auto//preloaded", start_up_ms)] {
            let observed = crate::record::Observed::StartUpNs(millis * 1_000_000);
            let observation =
                crate::record::Observation { dataset: "a".into(), variant: variant.into(), observed };
            run.add(crate::record::Entry::Observation(observation)).unwrap();
        }
        caveats::all(&Analysis::new(&run)).concat()
    };
    assert!(caveats(5).contains("auto//preloaded takes 4.00 ms longer than auto//system just to start"));
    assert!(!caveats(2).contains("just to start"));
}
