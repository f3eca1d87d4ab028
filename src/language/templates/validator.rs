//! `validator` reads an input on stdin. The input is valid, unless it calls `refuse`.

fn refuse(why: &str) -> ! {
    eprintln!("{why}");
    std::process::exit(1)
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let number = |token: &str| token.parse().unwrap_or_else(|_| refuse("not a number"));
    let numbers: Vec<i64> = input.split_whitespace().map(number).collect();

    // An example: a count, then that many numbers. Check your problem's limits instead.
    let Some(count @ 1..=200_000) = numbers.first().copied() else {
        refuse("the count is out of range");
    };
    if numbers.len() as i64 != count + 1 {
        refuse("the count is not the number of values");
    }
}
