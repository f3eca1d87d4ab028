//! `checker INPUT OUTPUT ANSWER` accepts the output, unless it calls `refuse`.

fn refuse(why: &str) -> ! {
    eprintln!("{why}");
    std::process::exit(1)
}

/// The text of the file that the argument at `place` names.
fn read(place: usize) -> String {
    let bytes = std::fs::read(std::env::args().nth(place).unwrap()).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn main() {
    let [_input, output, answer] = [1, 2, 3].map(read);

    // An example: the same tokens as the answer. Check your problem's conditions instead.
    if !output.split_whitespace().eq(answer.split_whitespace()) {
        refuse("the output is not the answer");
    }
}
