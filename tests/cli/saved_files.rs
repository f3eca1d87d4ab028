//! However a file was saved, it gives the clean file's verdict.

use crate::support::Folder;
use crate::support::programs::{SUM, main_of};

fn variants(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        windows.clone().into(),
        format!("\u{feff}{text}").into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ]
}

#[test]
fn the_solution_gets_clean_input_and_no_file_is_rewritten() {
    let folder = Folder::new();
    folder
        .problem(
            "a",
            &main_of(r#"println!("{:?}\nend", io::read_to_string(io::stdin()).unwrap());"#),
        )
        .remove("problems/a/tests");
    let answers = variants("\"1 2\\n3 4 5 6 é\\n\"\nend\n");
    for (number, (input, answer)) in variants("1 2\n3 4 5 6 é\n")
        .into_iter()
        .zip(answers)
        .enumerate()
    {
        folder.case("a", &number.to_string(), input, answer);
    }
    let before = folder.write("judge.toml", "compare = 'exact'").contents();
    folder
        .json("test")
        .cases_are("0:AC 1:AC 2:AC 3:AC 4:AC 5:AC");
    assert_eq!(folder.contents(), before);
}

#[test]
fn settings_read_alike() {
    let folder = Folder::with_sum();
    for variant in variants("time_limit = 7\nmemory_limit = 99\n") {
        for file in ["judge.toml", "problems/a/problem.toml"] {
            folder
                .write(file, &variant)
                .judge("show")
                .exits(0)
                .says("7 s, memory limit 99 MiB");
            folder.write(file, "");
        }
    }
}

#[test]
fn sources_compile_alike() {
    let folder = Folder::with_sum();
    let has_line_feeds = |variant: &Vec<u8>| variant.contains(&b'\n');
    for variant in variants(&format!("// comment\n{SUM}"))
        .into_iter()
        .filter(has_line_feeds)
    {
        folder
            .write("problems/a/solution.rs", variant)
            .json("test")
            .is("AC");
    }
}
