//! Tests how `scripts/slurm-solve` splits shards into job arrays, using mocks of Slurm's commands.
#![cfg(target_os = "linux")]

use super::{CLEAN, Workbench};

/// Submits five shards to a mock cluster with the configuration `config`, and returns the task list of each
/// job array.
fn arrays(config: &str) -> Vec<String> {
    let bench = Workbench::with("data", CLEAN);
    bench.write("config", config);
    let stand_ins = r#"scontrol() { cat config; }; squeue() { :; }; sbatch() { echo "$*" >>jobs; echo 1; }"#;
    bench.write("stand-ins", stand_ins);
    let script = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-solve")).unwrap();
    bench.shell(&format!(r#"BASH_ENV=./stand-ins GRIDRUSH="$0" bash {script} data out 5"#)).good();
    let tasks = |job: &str| Some(job.split_once(" --array ")?.1.split_once(' ')?.0.to_owned());
    bench.read("jobs").lines().filter_map(tasks).collect()
}

#[test]
fn an_array_keeps_to_both_of_the_clusters_limits() {
    let config =
        |size, parameters| format!("MaxArraySize        = {size}\nSchedulerParameters = {parameters}\n");
    assert_eq!(arrays(&config(1001, "(null)")), ["0,1,2,3,4"]);
    assert_eq!(arrays(&config(1001, "max_array_tasks=5")), ["0,1,2,3,4"]);
    assert_eq!(arrays(&config(1001, "max_array_tasks=4")), ["0,1,2,3", "0"]);
    assert_eq!(arrays(&config(1001, "bf_continue,Max_Array_Tasks=2,defer")), ["0,1", "0,1", "0"]);
    assert_eq!(arrays(&config(3, "max_array_tasks=4")), ["0,1,2", "0,1"]);
}
