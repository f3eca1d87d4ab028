use crate::support::programs::{SUM, generator, on_numbers};
use crate::support::{Folder, text};

#[test]
fn a_linear_solution_passes_and_a_quadratic_one_fails() {
    let folder = Folder::with_sum().cold();
    let numbers = r#"print!("{}", (0..size * 3000).map(|_| format!("{} ", next(1000))).collect::<String>());"#;
    folder
        .write("judge.toml", "time_limit = 0.5")
        .write("problems/a/generator.rs", generator(numbers));
    let outcome = folder.json("scale");
    assert_eq!(outcome.is("AC").events("case").last().unwrap()["size"], 100);
    folder
        .judge("scale")
        .exits(0)
        .says("size 100 fits")
        .says("█")
        .says("against the input's length");

    let pairs = "let mut equal = 0_u64; for a in &v { for b in &v { equal += u64::from(std::hint::black_box(a) == b); } } println!(\"{equal}\");";
    let outcome = folder
        .write("slow.rs", on_numbers(pairs))
        .json("scale --solution slow.rs");
    let last = outcome.is("TLE").events("case").pop().unwrap();
    let kept = std::fs::metadata(text(&last, "input_path")).unwrap();
    assert_eq!(last["input_bytes"], kept.len());
    folder
        .judge(&format!("run --case {}", text(&last, "case")))
        .exits(0);
}

#[test]
fn it_needs_inputs_that_grow() {
    let folder = Folder::new();
    folder
        .problem("a", SUM)
        .judge("scale")
        .exits(0)
        .says("the format does not get longer");
    folder
        .write("problems/a/generator.rs", generator("println!(\"1\");"))
        .judge("scale")
        .exits(0)
        .says("does not get longer");
    folder
        .write(
            "problems/a/generator.rs",
            generator("println!(\"{}\", size.pow(4));"),
        )
        .judge("scale")
        .says("against SIZE")
        .never_says("does not get longer");
}

#[test]
fn a_formats_inputs_have_one_number_of_tests_and_many_different_values() {
    let format = "tests 1..1e4 { n: 1..2e4; a[n]: 1..1e9; sum n <= 2e4 }";
    let checks = "let different = std::collections::BTreeSet::from_iter(&v).len();
        assert!(v[0] == 1 && (v.len() < 99 || different > v.len() / 2));";
    Folder::new()
        .problem("a", &on_numbers(checks))
        .json(&format!("scale --format '{format}'"))
        .is("AC");
}
