//! Checks that files in other formats (such as images and maps) are identified in the error message, and that
//! a title line which resembles such a format is still accepted as a title.

use super::{Workbench, gzip};

const MAP: &str = "1:1: this is a Moving AI map, which has no starts or goals; pass its .scen file";
const IMAGE: &str = "1:1: this looks like an image";
const GRID: &str = "this looks like a grid without a header";

const FILES: &[(&[u8], &str)] = &[
    (b"type octile\nheight 2\nwidth 2\nmap\n..\n..\n", MAP),
    (b"Width 2\r\nHeight 2\r\nmap\r\n@T\r\n.@\r\n", MAP),
    (b"version 1\n0\tm.map\t2\t2\t0\t0\t1\t1\t1.4\n", "pass it as a file whose name ends in .scen"),
    (b"P2\n3 2\n255\n254 0 254\n254 254 254\n", IMAGE),
    (b"P1\n# a comment\n3 2\n0 1 0\n0 0 0\n", IMAGE),
    (b"P4\n8 2\n\xf0\x0f", IMAGE),
    (b"P5 2 1 255 \0\xfe", IMAGE),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", IMAGE),
    (b"\xff\xd8\xff\xe0\0\x10JFIF\0", IMAGE),
    (b"GIF89a\x02\0\x02\0", IMAGE),
    (b"BM\x46\0\0\0\0\0\0\0\x36\0", IMAGE),
    (b"II*\0\x08\0\0\0", IMAGE),
    (b"RIFF\x24\0\0\0WEBPVP8 ", IMAGE),
    (b"\x93NUMPY\x01\0v\0{'descr': '|u1'}\n", "a NumPy .npy file; read it with numpy.load"),
    (b"PK\x03\x04\x14\0\0\0\0\0\0\0!\0\0\0\0\0\0\0\0\0\0\0\0\0\x09\0\0\0arr_0.npy", "a NumPy .npz file"),
    (b"0,1,0\n0,0,0\n", "a table of numbers"),
    (b"%%%%%%\n%P  .%\n%%%%%%\n", GRID),
    (b"#######\n#S..#E#\n#.#...#\n#######\n", GRID),
    (b"Level one\n+--+--+\n|@    |\n+--+--+\n", GRID),
    (b"#####\n#@ $.#\n######\n", GRID),
    (b"S.X\n..F\n", GRID),
    (b"1111\n1001\n1111\n", GRID),
    ("████\n█S E\n████\n".as_bytes(), GRID),
];

#[test]
fn each_format_is_named_with_what_to_do_and_nothing_else_is_said() {
    for &(bytes, message) in FILES {
        let bench = Workbench::with("data", bytes);
        for ran in [bench.run("solve data"), bench.pipe("solve", &gzip(bytes)), bench.run("verify data")] {
            let remedy =
                if message == GRID { "convert FILE --walls CHARS --start CHAR --goal CHARS" } else { "; " };
            assert!(ran.err.lines().count() == 1 && ran.err.contains(remedy), "{}", ran.err);
            assert!(message != IMAGE || ran.err.contains("the Python package"));
            assert_eq!(ran.refused(message), "");
        }
    }
    Workbench::with("m.map", FILES[0].0).refuses("convert m.map", MAP);
}

#[test]
fn a_title_that_resembles_another_format_changes_no_answer_and_no_error() {
    for title in ["P1", "P2", "type octile\nheight 2", "=====\n= A =\n=====", "GIF89a", "1 2 9\n7 8 9"] {
        let ran = Workbench::with("data", format!("{title}\n2 2\n01\n11\n")).run("solve data");
        assert_eq!(ran.err, "note: data:1: skipped the title above the first header\n");
        assert_eq!(ran.good(), "1\n");
    }
    for title in ["P2", "=====\n= A =\n====="] {
        Workbench::with("data", format!("{title}\n1 3\nS?F\n")).refuses("solve data", "stray character `?`");
        Workbench::with("data", format!("{title}\n1 3\nS..\n")).refuses("solve data", "no finish");
    }
    Workbench::with("data", "Dear reader,\nhello again.\n").refuses("solve data", "no case found");
}

#[test]
fn a_run_goes_on_after_an_image_among_its_datasets() {
    let bench = Workbench::with("data/1.pgm", FILES[3].0);
    bench.write("data/2.txt", "1 2\nSF\n");
    assert_eq!(bench.run("solve data --keep-going").refused(IMAGE), "error\n1\n");
}
