//! `nextpass INPUT OUTPUT PASS` gets the input, the output and the number of the pass that has just
//! ended. It prints the input of the next pass, unless it calls `refuse`.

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
    let [_input, message] = [1, 2].map(read);

    // An example: the word "second", and then the solution's message. Follow your problem's protocol.
    if message.is_empty() {
        refuse("the message is empty");
    }
    print!("second\n{message}");
}
