//! Each input of each cache is changed, and the verdict follows.

use std::fs::{self, File};

use crate::support::programs::{PRODUCT, SUM, main_of};
use crate::support::{Folder, Outcome};

/// Passes, is cached, and then fails after `change`.
#[track_caller]
fn goes_stale(folder: &Folder, change: impl FnOnce(&Folder) -> &Folder) {
    folder.json("test").is("AC");
    assert!(folder.json("test").is("AC").was_cached());
    change(folder).json("test").is("WA");
}

fn printing(constant: &str, before: &str) -> Folder {
    let folder = Folder::new().cold();
    folder.problem(
        "a",
        &format!("{before} fn main() {{ println!(\"{{}}\", {constant}); }}"),
    );
    folder
}

fn files_named(folder: &Folder, name: &str) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(folder.path(".judge"))
        .into_iter()
        .flatten();
    entries
        .filter(|entry| {
            entry.file_type().is_file() && entry.path().to_str().unwrap().ends_with(name)
        })
        .map(|entry| entry.into_path())
        .collect()
}

#[test]
fn a_source_of_the_same_size_and_time_is_noticed() {
    goes_stale(&printing("3", ""), |folder| {
        let path = folder.path("problems/a/solution.rs");
        let time = path.metadata().unwrap().modified().unwrap();
        folder.replace("problems/a/solution.rs", "3", "4");
        File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(time)
            .unwrap();
        folder
    });
}

#[test]
fn modules_and_included_files_are_followed_out_of_the_folder() {
    let folder = printing("lib::N", "#[path = \"../../lib/my lib.rs\"] mod lib;");
    folder
        .write(
            "lib/my lib.rs",
            "pub const N: u8 = include!(concat!(\"n\", \".txt\"));",
        )
        .write("lib/n.txt", "3");
    goes_stale(&folder, |folder| folder.write("lib/n.txt", "4"));
}

#[test]
fn flags_and_the_compiler_and_the_environment_are_part_of_the_key() {
    let by_flag = "if cfg!(other) { 4 } else { 3 }";
    goes_stale(&printing(by_flag, ""), |folder| {
        folder.write("judge.toml", "languages.rust.flags = ['--cfg', 'other']")
    });

    let folder = printing(by_flag, "");
    folder.script(
        "launcher",
        "test \"$1\" = --version && exec cat version; exec rustc $(cat version) \"$@\"",
    );
    folder
        .write("version", "--cfg=first")
        .write("judge.toml", "languages.rust.compiler = './launcher'");
    goes_stale(&folder, |folder| folder.write("version", "--cfg=other"));

    let folder = printing("env!(\"NUMBER\")", "");
    Outcome::of(folder.command("test --json").env("NUMBER", "3")).is("AC");
    Outcome::of(folder.command("test --json").env("NUMBER", "4")).is("WA");
}

#[test]
fn a_checker_is_rebuilt_too() {
    let folder = Folder::with_sum().cold();
    folder.write("problems/a/checker.rs", main_of(""));
    goes_stale(&folder, |folder| {
        folder.write("problems/a/checker.rs", main_of("process::exit(1);"))
    });
}

#[test]
fn headers_are_followed_even_when_a_new_one_hides_the_old() {
    needs!("gcc");
    let folder = Folder::new().cold();
    folder
        .write("judge.toml", "languages.c.flags = ['-Ilib']")
        .case("a", "1", "", "3")
        .write("lib/n.h", "#define N 3");
    folder.write(
        "problems/a/main.c",
        "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\", N); }",
    );
    goes_stale(&folder, |folder| folder.write("lib/n.h", "#define N 4"));
    goes_stale(folder.write("lib/n.h", "#define N 3"), |folder| {
        folder.write("problems/a/n.h", "#define N 5")
    });
}

#[test]
fn python_modules_are_followed() {
    needs!("python3");
    let folder = Folder::new().cold();
    folder
        .case("a", "1", "", "3")
        .write("problems/a/main.py", "import n\nprint(n.N)")
        .write("problems/a/n.py", "N = 3");
    goes_stale(&folder, |folder| folder.write("problems/a/n.py", "N = 4"));
    assert!(!folder.path("problems/a/__pycache__").exists());
}

#[test]
fn java_classes_are_followed() {
    needs!("javac");
    let folder = Folder::new().cold();
    folder
        .case("a", "1", "", "3")
        .write("problems/a/N.java", "class N { static int n = 3; }");
    folder.write(
        "problems/a/Main.java",
        "class Main { public static void main(String[] a) { System.out.println(N.n); } }",
    );
    goes_stale(&folder, |folder| {
        folder.replace("problems/a/N.java", "3", "4")
    });
}

#[test]
fn crates_are_built_once_for_all_problems_and_told_to_the_editor() {
    let folder = Folder::new().cold();
    let solution = "fn main() { proconio::input! { a: u8, b: u8 } println!(\"{}\", a + b); }";
    folder
        .write(
            "judge.toml",
            "[languages.rust.dependencies]\nproconio = '0.5'",
        )
        .problem("a", solution)
        .problem("b", solution);
    folder.json("test").results_are("a:AC b:AC");
    assert_eq!(files_named(&folder, "/graph").len(), 1);
    let project: serde_json::Value =
        serde_json::from_str(&folder.read(".judge/rust-project.json")).unwrap();
    assert_eq!(
        project["sysroot_src"],
        format!(
            "{}/lib/rustlib/src/rust/library",
            project["sysroot"].as_str().unwrap()
        )
    );
    let crates = project["crates"].as_array().unwrap();
    let own = crates
        .iter()
        .find(|one| one["root_module"] == folder.path("problems/b/solution.rs").to_str().unwrap())
        .unwrap();
    assert_eq!(own["deps"][0]["name"], "proconio");
    let library = &crates[own["deps"][0]["crate"].as_u64().unwrap() as usize]["root_module"];
    assert!(
        fs::read_to_string(library.as_str().unwrap())
            .unwrap()
            .contains("macro_rules! input")
    );
    folder.write("judge.toml", "").json("test a").is("CE");
}

#[test]
fn a_crate_of_the_users_own_is_followed() {
    let folder = printing("mine::n()", "");
    folder.write(
        "judge.toml",
        "languages.rust.dependencies.mine.path = 'mine'",
    );
    folder
        .write(
            "mine/Cargo.toml",
            "[package]\nname = 'mine'\nedition = '2021'",
        )
        .write("mine/src/lib.rs", "pub fn n() -> u8 { 3 }");
    goes_stale(&folder, |folder| {
        folder.replace("mine/src/lib.rs", "3", "4")
    });
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let folder = Folder::with_sum().cold();
    folder.json("test").is("AC");
    for name in ["/program", "/manifest", ""] {
        files_named(&folder, name)
            .iter()
            .for_each(|path| fs::write(path, "damaged").unwrap());
        assert!(!folder.json("test").is("AC").was_cached());
    }
}

#[test]
fn the_cache_may_be_deleted_in_the_middle_of_a_run() {
    let folder = Folder::new().cold();
    folder.write("judge.toml", "confine = false");
    let (mark, cache) = (folder.path("done"), folder.path(".judge"));
    folder.problem("a", &main_of(&format!("if fs::File::create_new({mark:?}).is_ok() {{ fs::remove_dir_all({cache:?}); }} println!(\"3\");")));
    folder
        .case("a", "2", "", "3")
        .json("test --jobs 1")
        .is("AC")
        .cases_are("1:AC 2:AC");
}

#[test]
fn several_processes_share_a_cache() {
    let folder = Folder::with_sum().cold();
    folder
        .problem("b", PRODUCT)
        .write("judge.toml", "cache_limit = 1");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                folder.json("test").results_are("a:AC b:WA");
            });
        }
    });
}

#[test]
fn the_cache_stays_under_its_limit() {
    const LIMIT: u64 = 1 << 20;
    let folder = Folder::with_sum().cold();
    folder.write("judge.toml", "cache_limit = 1");
    let mut built = 0;
    for edit in 0..5 {
        let outcome = folder
            .write("problems/a/solution.rs", format!("{SUM}// {edit}"))
            .json("test");
        assert!(!outcome.is("AC").was_cached());
        let sizes: Vec<u64> = files_named(&folder, "/program")
            .iter()
            .map(|path| path.metadata().unwrap().len())
            .collect();
        assert!(sizes.iter().sum::<u64>() <= LIMIT, "{sizes:?}");
        built += sizes.first().expect("the cache is empty");
    }
    assert!(built > LIMIT, "nothing had to be removed");
    assert!(folder.json("test").was_cached(), "the newest build is gone");
}
