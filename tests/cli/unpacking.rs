//! Zip archives: `judge new --from`, and `judge add --input`.

use std::fs::File;
use std::io::Write;

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::Folder;
use crate::support::programs::SUM;

/// Content that starts with `->` makes a link.
fn with_archive(entries: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    let mut archive =
        ZipWriter::new(File::create(folder.write("problems/.keep", "").path("x.zip")).unwrap());
    for (name, content) in entries {
        match content.strip_prefix("->") {
            Some(target) => archive
                .add_symlink(*name, target, SimpleFileOptions::default())
                .unwrap(),
            None => {
                archive
                    .start_file(*name, SimpleFileOptions::default())
                    .unwrap();
                archive.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    archive.finish().unwrap();
    folder
}

#[test]
fn packages_and_cases_unpack_ready_to_judge() {
    for (entries, cases) in [
        (&[("1.in", "1 2"), ("1.out", "3")][..], "1:AC"),
        (
            &[
                ("all/1.in", "1 2"),
                ("all/1.ans", "3"),
                ("__MACOSX/all/._1.in", "x"),
            ],
            "1:AC",
        ),
        (
            &[
                ("small\\1.in", "1"),
                ("small\\1.out", "1"),
                ("large/1.in", "2"),
                ("large/1.out", "2"),
            ],
            "large/1:AC small/1:AC",
        ),
        (&[("in/1.txt", "1"), ("out/1.txt", "1")], "1:AC"),
        (
            &[("data/sample/1.in", "1"), ("data/sample/1.ans", "1")],
            "sample/1:AC",
        ),
        (
            &[
                ("p/problem.yaml", ""),
                ("p/.timelimit", "1"),
                ("p/data/sample/1.in", "1"),
                ("p/data/sample/1.ans", "->1.in"),
            ],
            "sample/1:AC",
        ),
    ] {
        let folder = with_archive(entries);
        folder
            .write("templates/solution.rs", SUM)
            .judge("new a --from x.zip")
            .exits(0);
        folder.json("test").results_are("a:AC").cases_are(cases);
    }
}

#[test]
fn a_bad_archive_leaves_nothing_anywhere() {
    let case = [("1.in", "1"), ("1.out", "1")];
    for (extra, cause) in [
        (&[("../../../escaped", "x")][..], "leads out"),
        (&[("/absolute", "x")], "leads out"),
        (&[("up", "->.."), ("up/escaped", "x")], "names no file"),
        (&[("2.in", "->../../judge.toml")], "names no file"),
        (&[("1.in/x", "x")], "cannot unpack"),
    ] {
        let folder = with_archive(&[&case, extra].concat());
        let before = folder.contents();
        folder.judge("new a --from x.zip").exits(2).says(cause);
        assert_eq!(folder.contents(), before);
    }
    with_archive(&[("photo.jpg", "")])
        .judge("new a --from x.zip")
        .exits(2)
        .says("no cases");
    Folder::new()
        .write("x.zip", "text")
        .judge("new a --from x.zip")
        .exits(2)
        .says("x.zip is not a zip archive");
}

#[test]
fn an_archive_is_held_to_the_size_that_it_declares() {
    for (declared, cause) in [
        (3_u32 << 30, "limit of 2 GiB"),
        (1 << 30, "limit of 256 MiB"),
        (10, "cannot unpack"),
    ] {
        let folder = with_archive(&[("1.in", &"0".repeat(9999))]);
        let mut bytes = std::fs::read(folder.path("x.zip")).unwrap();
        let size = bytes
            .windows(4)
            .position(|mark| mark == b"PK\x01\x02")
            .unwrap()
            + 24;
        bytes[size..size + 4].copy_from_slice(&declared.to_le_bytes());
        folder
            .write("x.zip", bytes)
            .judge("new a --from x.zip")
            .exits(2)
            .says(cause);
        assert!(!folder.path("problems/a").exists());
    }
}

#[test]
fn add_takes_the_new_cases_of_an_archive_and_replaces_none() {
    let folder = with_archive(&[
        ("data/1.in", "5 5"),
        ("data/1.ans", "10"),
        ("data/same.in", "1 2\n"),
        ("data/same.ans", "3"),
        ("data/open.in", "2 2"),
    ]);
    let mut watch = folder.problem("a", SUM).watch("");
    folder.rename("x.zip", "problems/a/more.zip");
    const COMMAND: &str = "add a --input problems/a/more.zip";
    assert!(
        watch.until("warning")["message"]
            .to_string()
            .contains(COMMAND)
    );
    drop(watch);

    folder
        .judge(COMMAND)
        .exits(0)
        .says_all(&["added 2 cases", "left out 1"]);
    folder
        .json("test")
        .cases_are("1:AC 1-2:AC open:NA")
        .never_says("more.zip");
    let before = folder.contents();
    folder.judge(COMMAND).exits(0).says("added 0 cases");
    assert_eq!(folder.contents(), before);
}

#[test]
fn add_never_makes_a_case_of_an_archive() {
    for (entries, command, words) in [
        (
            &[("1.in", "1"), ("../2.in", "1")][..],
            "--input x.zip",
            "leads out",
        ),
        (&[("notes.md", "")], "--input x.zip", "holds no"),
        (
            &[("1.in", "1")],
            "--input x.zip --answer x.zip",
            "leave out --answer",
        ),
        (
            &[("1.in", "1")],
            "--input judge.toml --answer x.zip",
            "the answer is an archive",
        ),
        (
            &[("1.in", "1")],
            "--input download",
            "the input is an archive",
        ),
        (&[("1.in", "1")], "--input text.zip", "not a zip archive"),
    ] {
        let folder = with_archive(entries);
        let bytes = std::fs::read(folder.path("x.zip")).unwrap();
        folder
            .problem("a", SUM)
            .write("download", bytes)
            .write("text.zip", "1 2");
        let before = folder.contents();
        folder.judge(&format!("add {command}")).exits(2).says(words);
        assert_eq!(folder.contents(), before);
    }
}

#[test]
fn an_archives_answers_and_its_odd_files_are_named() {
    let folder = with_archive(&[("x.in", "1 2\n"), ("x.out", "4"), ("9.out", "0")]);
    folder.problem("a", SUM).rename("x.zip", "problems/a/x.zip");
    folder.rename("problems/a/tests/1.out", "answer");
    folder
        .judge("test")
        .says("`judge add a --input problems/a/x.zip`");
    folder.rename("answer", "problems/a/tests/1.out");
    let added = folder.judge("add a --input problems/a/x.zip");
    added.says_all(&["the same input as problems/a/tests/x.in", "left out: 9.out"]);
}
