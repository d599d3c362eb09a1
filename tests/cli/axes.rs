//! Tests the options that `bench` can vary besides engines and layouts, its `--explain` table, and how its
//! output fits the terminal's width.

use serde_json::Value;

use crate::workbench::Workbench;

fn with_boards() -> Workbench {
    Workbench::with("boards.txt", "1 3\nS.F\n1 3\nSXF\n")
}

/// Returns `field` of each element of `list` (the variants or the datasets) in the run's plan, which is the
/// first line of its samples file.
fn planned(bench: &Workbench, list: &str, field: &str) -> Vec<Value> {
    bench.lines()[0][list].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn without_flags_it_tells_of_layout_allocator_and_buffers_in_any_width() {
    let bench = with_boards();
    let at_width = |columns: usize| {
        let mut command = bench.command("bench boards.txt --rounds 2 --out run --resume");
        let text = crate::workbench::stdout(command.env("COLUMNS", columns.to_string()).assert().success());
        assert!(text.lines().all(|line| line.chars().count() <= columns), "{text}");
        text
    };
    let wide = at_width(80);
    let narrow = at_width(40);
    for topic in ["Layout", "Allocator", "Buffers", "Engine"] {
        assert!(wide.contains(&format!("\n{topic} ")), "{wide}");
    }
    let opening = wide.split("\n\n").next().unwrap();
    let is_whole = |word: &str| narrow.split_whitespace().any(|other| other == word);
    assert!(
        opening.split_whitespace().chain(planned(&bench, "variants", "name")[0].as_str()).all(is_whole),
        "{narrow}"
    );
    assert!(bench.read("run/comment.md").contains("a tuned contest solution"));
}

#[test]
fn a_sweep_has_a_dataset_for_each_side_with_cases_for_every_thread() {
    let bench = Workbench::new();
    let text = bench
        .output("bench --sweep maze-random --sides 200,32 --scale 0.02 --threads 1,3 --rounds 1 --out run");
    assert_eq!(planned(&bench, "datasets", "side"), [32, 200]);
    assert_eq!(planned(&bench, "datasets", "cases"), [20, 12]);
    assert!(
        text.contains("From side 32 to 200") && bench.read("run/charts/sweep.svg").contains("ns per cell")
    );
    bench.refuses("bench --sweep maze-random --sides 5000 --out other", "5000");
}

#[test]
fn every_instruction_set_of_this_cpu_is_a_variant_and_no_other() {
    let bench = with_boards();
    let sets: Vec<&str> = gridrush_engines::instruction_sets().iter().map(|&(name, _)| name).collect();
    bench.output(&format!(
        "bench boards.txt --simd {} --buffers reuse,fresh --rounds 1 --out run",
        sets.join(",")
    ));
    assert_eq!(planned(&bench, "variants", "name").len(), 2 * sets.len() + 2);
    let foreign = if sets.contains(&"neon") { "avx2" } else { "neon" };
    bench.refuses(&format!("bench boards.txt --simd {foreign} --out other"), "this CPU has");
    bench.refuses(&format!("solve boards.txt --simd {foreign}"), "this CPU has");
}

#[cfg(target_os = "linux")]
#[test]
fn huge_pages_are_proved_on_and_off_or_refused() {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    // The kernel's count of page faults for which it had no free huge page.
    let shortages = || {
        read("/proc/vmstat").lines().find(|line| line.starts_with("thp_fault_fallback ")).map(str::to_owned)
    };
    let bench = with_boards();
    let shortages_before = shortages();
    let ran =
        bench.run("bench boards.txt --huge-pages off,on --allocator system,mimalloc --rounds 1 --out run");
    // Accept a refusal too, because the kernel may not provide transparent huge pages.
    if ran.status == 0 {
        assert!(planned(&bench, "variants", "name").contains(&"auto/mimalloc/huge-on".into()));
    } else {
        let modes = read("/sys/kernel/mm/transparent_hugepage/enabled");
        let had_shortage = ran.err.contains("has got no huge pages") && shortages() != shortages_before;
        assert!(modes.is_empty() || modes.contains("[never]") || had_shortage, "{}", ran.err);
        ran.refused("--huge-pages");
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_preloaded_allocator_must_be_the_one_that_the_child_calls() {
    let bench = with_boards();
    bench.write(
        "own.c",
        "void *__libc_malloc(unsigned long); void *malloc(unsigned long n) { return __libc_malloc(n); }",
    );
    bench.write("idle.c", "int idle;");
    bench.shell("cc -shared -fPIC own.c -o own.so && cc -shared -fPIC idle.c -o idle.so").good();
    bench.output("bench boards.txt --allocator system,own=own.so --rounds 1 --out run");
    assert_eq!(planned(&bench, "variants", "name")[1], "auto/own");
    assert!(!bench.read("run/samples.jsonl").contains(bench.path("").to_str().unwrap()));
    for library in ["idle.so", "idle.c"] {
        bench.refuses(
            &format!("bench boards.txt --allocator idle={library} --out other"),
            "does not take effect",
        );
    }
    bench.refuses("bench boards.txt --allocator idle=absent.so --out other", "cannot read absent.so");
}

#[cfg(target_os = "linux")]
#[test]
fn an_explanation_is_counted_or_simulated_or_says_what_to_install() {
    const FLAGS: &str =
        "bench boards.txt --layout packed,nested --threads 1 --rounds 1 --explain --out run --resume";
    let bench = with_boards();
    // Leave only `getconf` on the PATH. It reports the C library's version, which must be unchanged for the
    // run to be resumed.
    bench.shell("ln -s $(command -v getconf) .");
    bench.command(FLAGS).env("PATH", bench.path("")).assert().success();
    let has_counters = bench.read("run/samples.jsonl").contains("\"with_kernel\"");
    assert_eq!(bench.read("run/README.md").contains("apt install valgrind"), !has_counters);

    let text = bench.output(FLAGS);
    let is_simulated = !has_counters && bench.shell("valgrind --version").status == 0;
    assert_eq!(text.contains("Simulated by cachegrind"), is_simulated, "{text}");
    assert!(text.to_lowercase().contains("allocations"), "{text}");
}
