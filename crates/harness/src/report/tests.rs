//! Tests the reports on simulated runs, with an emphasis on unusual ones.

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

/// Writes the report, checks that its charts are valid, and returns their names.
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
        findings.lead.headline,
        "auto//system/reuse//2 is the fastest: 40.0× as fast as textbook/packed/system/reuse//1"
    );
    let command = "gridrush solve --engine auto --allocator system --buffers reuse --threads 2 FILE";
    assert_eq!(findings.lead.command.unwrap().1, command);
    assert!(findings.summary.ends_with("Every other variant is measurably slower."));
    assert_eq!(findings.caveats, [""; 0]);
    let sentences: Vec<_> = findings.answers.iter().flat_map(|answer| &answer.sentences).collect();
    let starts = [
        "Pick auto: auto is 20.0× as fast as textbook (",
        "With auto, pick 2 threads: 2 threads are 2.00× as fast as 1 thread (",
        "With textbook, pick packed: packed is 2.00× as fast as nested (",
        "With textbook, either will do: system and mimalloc are the same within 0.1%.",
    ];
    // The second and third sentences may come in either order, because their effects differ only by noise.
    assert!(starts.iter().all(|start| sentences.iter().any(|it| it.starts_with(start))), "{sentences:?}");
    assert!(sentences.len() == 4 && sentences[0].starts_with(starts[0]) && sentences[3] == starts[3]);
}

#[test]
fn a_baseline_that_wins_is_named_with_its_margin_and_a_gate_leads_with_its_ruling() {
    let headline = |fail_above| {
        let mut plan = synthetic::plan(&["a"], &["@old", "@new"], 4);
        plan.goal.fail_above = fail_above;
        let mut noise = Noise::new(1);
        let run =
            synthetic::run(plan, |_, it, _| noise.jitter(0.0001) * if it.name == "@new" { 2.9 } else { 1.0 });
        let analysis = Analysis::new(&run);
        let headline = Findings::new(&analysis).lead.headline;
        assert!(
            terminal::summary(&analysis, 200).starts_with(&headline)
                && terminal::race(&analysis, None).starts_with(&headline)
        );
        headline
    };
    assert_eq!(headline(None), "@old is 2.90× as fast as @new");
    assert_eq!(headline(Some(0.05)), "Gate failed: @new takes 190% more time than @old");
    assert_eq!(headline(Some(2.0)), "Gate passed: @new takes 190% more time than @old");
}

#[test]
fn a_dataset_that_contradicts_the_pick_is_named() {
    let mut noise = Noise::new(1);
    let run =
        synthetic::run(synthetic::plan(&["a", "b"], &["e/one", "e/other"], 8), |dataset, variant, _| {
            let factor = if dataset.name == "a" { 0.25 } else { 1.5 };
            noise.jitter(0.0001) * if variant.name == "e/other" { factor } else { 1.0 }
        });
    let sentences = &Findings::new(&Analysis::new(&run)).answers[0].sentences;
    assert!(
        sentences[0].starts_with("Pick other:") && sentences[1] == "But on b, one is 1.50× as fast as other.",
        "{sentences:?}"
    );
}

#[test]
fn equals_have_no_winner() {
    let run = made_up(&["a"], &["one", "other"], 10);
    assert!(Findings::new(&Analysis::new(&run)).lead.headline.starts_with("No winner: "));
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
    let headline = Findings::new(&Analysis::new(&run)).lead.headline;
    assert_eq!(headline, "@steady is 1.11× as fast as auto");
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
    assert_eq!(charts_of(&made_up(&["a"], &MATRIX[..1], 4)), ["rounds"]);
    let all = charts_of(&made_up(&["a"], &[&MATRIX[..], &["auto//system/reuse//4"]].concat(), 4));
    let only_allocators = charts_of(&made_up(&["a"], &MATRIX[..2], 4));
    for name in ["allocator-layout", "threads"].map(String::from) {
        assert!(all.contains(&name) && !only_allocators.contains(&name), "{name}");
    }
}

#[test]
fn too_few_rounds_give_no_verdict() {
    assert!(charts_of(&made_up(&["a", "b"], &MATRIX, 1)).contains(&"speedups".to_owned()));
    let summary = terminal::summary(&Analysis::new(&made_up(&["a"], &MATRIX, 1)), 200);
    assert!(
        summary.contains("the noise hides any difference between textbook and auto")
            && !summary.contains("as fast as"),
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
    assert!(charts_of(&run).contains(&"speedups".to_owned()));
    assert!(Findings::new(&Analysis::new(&run)).summary.starts_with("On a, auto//system/reuse//2 reaches"));
}

#[test]
fn a_name_of_any_length_or_script_is_drawn() {
    let long = "@".to_owned() + &"long".repeat(500);
    let wide = "盤".repeat(60);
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
        summary.starts_with("level 1 is the fastest: 2.00×")
            && summary.contains("Effort      Pick 1: 1 is 2.00× as fast as 9"),
        "{summary}"
    );
    let page = fs::read_to_string(write(&analysis, folder.path()).unwrap()).unwrap();
    assert!(!page.contains("Cases/s") && !page.contains("--engine"));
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
    let crossed = sweep(0.8);
    let level = sweep(1.0);
    let told = |run| sweep::sentences(&Analysis::new(run)).concat();
    for words in [
        "From side 32 to 256, nothing measurably beats textbook/bytes.",
        "At side 2048, nothing measurably beats textbook/packed.",
        "Crossing 1: at side 256, textbook/bytes is 1.2",
    ] {
        assert!(told(&crossed).contains(words), "{}", told(&crossed));
    }
    assert!(told(&level).starts_with("From side 32 to ") && !told(&level).contains("Crossing"));

    let chart = chart::of_run(&Analysis::new(&crossed)).unwrap().remove(0).svg;
    assert_eq!(
        ["L1 cache", "L2 cache", "L3 cache", "Crossing 1"].map(|it| chart.contains(it)),
        [true, true, false, true]
    );
}

#[test]
fn a_sweep_finds_a_crossing_of_two_variants_that_never_win() {
    let mut noise = Noise::new(1);
    let run = synthetic::run(
        synthetic::plan(&["32", "256"], &["e/best", "e/one", "e/other"], 8),
        |dataset, variant, _| {
            let falls_behind = variant.name == if dataset.size == Some(32) { "e/one" } else { "e/other" };
            noise.jitter(0.001) * if variant.name == "e/best" { 1.0 } else { 2.0 + f64::from(falls_behind) }
        },
    );
    let told = sweep::sentences(&Analysis::new(&run)).concat();
    assert!(told.contains("Crossing 1: at side 32, e/other is 1.50× as fast as e/one"), "{told}");
}

#[test]
fn a_history_multiplies_the_ratios_unless_the_old_program_stays_the_same() {
    let since_first = |old_programs: [&str; 3]| {
        let run_of = |(index, (old, time)): (usize, (&str, f64))| {
            let mut plan = synthetic::plan(&["a"], &["@old", "@new"], 4);
            plan.variants.truncate(2);
            for (variant, hash) in plan.variants.iter_mut().zip([old.to_owned(), format!("v{}", index + 1)]) {
                variant.role = Role::Contender { command: String::new(), hash };
            }
            // Simulate a machine that gets slower with each run.
            synthetic::run(plan, |_, it, _| (index + 1) as f64 * if it.name == "@new" { time } else { 1.0 })
        };
        let runs: Vec<Run> = old_programs.into_iter().zip([1.0, 1.2, 1.5]).enumerate().map(run_of).collect();
        let analyses: Vec<Analysis> = runs.iter().map(Analysis::new).collect();
        let steps = history::steps(analyses.iter().enumerate().map(|(index, it)| (index.to_string(), it)));
        steps.iter().map(|step| number::change(step.since_first.unwrap().inverse().value)).collect::<Vec<_>>()
    };
    assert_eq!(since_first(["v0", "v1", "v2"]), ["0%", "+20%", "+80%"]);
    assert_eq!(since_first(["v0", "v0", "v0"]), ["0%", "+20%", "+50%"]);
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
    // The branch misses differ most, but in the opposite direction to the time, so they cannot explain it.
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
    plan.warnings = vec!["two\nlines".into(); 30];
    plan.goal.fail_above = Some(0.02);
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
