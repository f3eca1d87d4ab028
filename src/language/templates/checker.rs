//! `checker INPUT OUTPUT ANSWER` exits with 0 to accept, and with 1 to refuse. Its stderr is the message.

use std::process::ExitCode;

/// An example: the same tokens as the answer. Check your problem's conditions.
fn check(_input: &str, output: &str, answer: &str) -> Result<(), String> {
    match output.split_whitespace().eq(answer.split_whitespace()) {
        true => Ok(()),
        false => Err("the output is not the answer".to_owned()),
    }
}

fn main() -> ExitCode {
    let [input, output, answer] = [1, 2, 3].map(|place| {
        let bytes = std::fs::read(std::env::args().nth(place).unwrap()).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    });
    match check(&input, &output, &answer) {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("{why}");
            ExitCode::FAILURE
        }
    }
}
