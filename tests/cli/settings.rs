use crate::support::Folder;
use crate::support::programs::ECHO;

#[test]
fn a_mistake_names_the_file_the_line_the_key_and_the_fix() {
    let folder = Folder::with_sum();
    for (setting, fix) in [
        (
            "time_limt = 1",
            "unknown key `time_limt`; did you mean `time_limit`?",
        ),
        ("time_limit = 0", "`time_limit` cannot be `0`"),
        ("time_limit = -1", "such as \"2s\""),
        ("time_limit = 'soon'", "such as \"2s\""),
        ("time_limit = 2s", "a setting looks like"),
        ("time_limit = 1e300", "from 1 ms to 24 h"),
        ("memory_limit = '1 parsec'", "such as \"256MiB\""),
        ("compare = 'token'", "\"tokens\""),
        ("ignore_case = 'yes'", "true or false"),
        ("tolerance = 1e6", "did you mean 1e-6?"),
        ("tolerance = nan", "such as 1e-6"),
        ("output_file = '../x'", "without folders"),
        ("languages.cpp.flag = []", "did you mean `flags`?"),
        ("languages.pyton.flags = []", "did you mean `python`?"),
    ] {
        for file in ["judge.toml", "problems/a/problem.toml"] {
            folder.write(file, format!("# first line\n{setting}\n"));
            folder
                .judge("test")
                .exits(2)
                .says(&format!("{file}:2:"))
                .says(fix);
            folder.write(file, "");
        }
    }
    folder
        .write("judge.toml", "title = 'x'")
        .judge("test")
        .exits(2)
        .says("move it to a problem's problem.toml");
}

#[test]
fn limits_read_as_people_write_them() {
    let folder = Folder::with_sum();
    for (time, memory, shown) in [
        ("2", "256", "2 s, memory limit 256 MiB"),
        ("1.5", "'256 MB'", "1.5 s, memory limit 256 MiB"),
        ("'1500 ms'", "'1GiB'", "1.5 s, memory limit 1 GiB"),
        ("'2 seconds'", "'64 megabytes'", "2 s, memory limit 64 MiB"),
    ] {
        folder.write(
            "judge.toml",
            format!("time_limit = {time}\nmemory_limit = {memory}"),
        );
        folder
            .judge("show")
            .exits(0)
            .says(&format!("time limit {shown}"));
    }
}

#[test]
fn a_problems_settings_win() {
    let folder = Folder::new();
    folder
        .problem("a", ECHO)
        .case("a", "1", "1\n2", "1 2")
        .json("test")
        .is("PE");
    folder
        .write("judge.toml", "compare = 'tokens'")
        .json("test")
        .is("AC");
    folder
        .write("problems/a/problem.toml", "compare = 'exact'")
        .json("test")
        .is("PE");
}

#[test]
fn the_problems_may_live_elsewhere() {
    Folder::with_sum()
        .rename("problems", "uva")
        .write("judge.toml", "problems = 'uva'")
        .json("test")
        .results_are("a:AC");
}

#[test]
fn a_huge_settings_file_is_refused() {
    Folder::with_sum()
        .write("judge.toml", "#".repeat(2 << 20))
        .judge("test")
        .exits(2)
        .says("judge.toml is too large")
        .says("1 MiB");
}
