//! Tests `--with`, and the settings that are inferred from the output file's name.

use serde_json::{Value, json};

use super::{ANSWERS, CLEAN, Workbench};

const MIXED: &str = "2 2\n.s\nF.\n1 2\nS\"\n1 6\n1..0.1\n1 4\n1#0.\n1 5\n1#0#1\n";

#[test]
fn each_field_has_its_columns_and_a_broken_case_leaves_the_numbers_empty() {
    let bench = Workbench::with("a", "1 2\nSF\n");
    bench.write("b", MIXED);
    let table =
        bench.run("solve a b --keep-going --format csv --with error,ends --with file").refused("stray");
    let expected = r#"case,problem,rows,cols,moves,file,case_in_file,start,finish,error
1,queen,1,2,1,"a",1,"[0,0]","[0,1]",
2,queen,2,2,1,"b",1,"[0,1]","[1,0]",
3,,,,,"b",2,,,"stray character `""`: a queen board holds `.`, `X`, `S` and `F`"
4,maze,1,6,2,"b",3,"[0,3]","[0,5]",
5,maze,1,4,-1,"b",4,"[0,2]","[0,0]",
6,maze,1,5,-1,"b",5,"[0,2]",,
"#;
    assert_eq!(table, expected);
}

#[test]
fn json_lines_have_the_same_keys_whether_or_not_the_case_is_broken() {
    let bench = Workbench::with("b", MIXED);
    let lines = bench.run("solve b --keep-going --paths --with file,ends,time,error").refused("stray");
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().all(|line| line.as_object().unwrap().len() == 12));
    assert!(
        lines[0]["micros"].as_f64().unwrap() > 0.0
            && lines[0]["error"].is_null()
            && lines[1]["micros"].is_null()
    );
    assert_eq!(
        (&lines[2]["finish"], &lines[2]["path"][2], &lines[1]["case_in_file"]),
        (&json!([0, 5]), &json!([0, 5]), &json!(2))
    );
    bench.refuses("solve b --format plain --with time", "no room for --with");
}

#[cfg(unix)]
#[test]
fn a_file_name_stays_text() {
    for (name, in_csv) in [("=1+1", "'=1+1"), ("a,\"b\"\nc", "a,\"b\"\nc"), ("é\\", "é\\")] {
        let bench = Workbench::with(name, "1 2\nSF\n");
        let output = |format| {
            bench.command("solve --with file --format").args([format, name]).output().unwrap().stdout
        };
        let record = csv::Reader::from_reader(&output("csv")[..]).records().next().unwrap().unwrap();
        assert_eq!(
            (&record[5], &serde_json::from_slice::<Value>(&output("jsonl")).unwrap()["file"]),
            (in_csv, &json!(name))
        );
    }
}

#[test]
fn the_name_asks_for_compression_but_only_hints_at_a_format() {
    let bench = Workbench::with("data", CLEAN);
    let ran = bench.run("solve data -o a.csv");
    assert!(ran.err.contains("add `--format csv`") && bench.read("a.csv") == ANSWERS, "{}", ran.err);

    bench.write("data", CLEAN.repeat(12_000));
    let lines = bench.output("solve data --format jsonl");
    assert_eq!(bench.run("solve data --format jsonl -o a.jsonl.gz --threads 3").err, "");
    bench.output("solve data --format jsonl -o a.zst --threads 3");
    bench.output("solve data --format jsonl --shard 0/1 -o part.zst");
    bench.output("merge part.zst -o b.zst");
    let bytes = |name| std::fs::read(bench.path(name)).unwrap();
    assert!(
        std::io::read_to_string(flate2::read::MultiGzDecoder::new(&bytes("a.jsonl.gz")[..])).unwrap()
            == lines
    );
    assert!(
        zstd::decode_all(&bytes("a.zst")[..]).unwrap() == lines.as_bytes()
            && bytes("a.zst") == bytes("b.zst")
    );
}
