//! `interactor INPUT OUTPUT ANSWER` talks to the solution on stdin and stdout. It accepts the
//! solution, unless it calls `refuse`.

fn refuse(why: &str) -> ! {
    eprintln!("{why}");
    std::process::exit(1)
}

fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();

    // An example: the solution guesses the case's number. Follow your problem's protocol.
    let secret: i64 = input.trim().parse().unwrap_or(42);
    for line in std::io::stdin().lines().map_while(Result::ok).take(30) {
        match line.trim().parse::<i64>() {
            Ok(guess) if guess == secret => {
                println!("=");
                return;
            }
            Ok(guess) => println!("{}", if secret < guess { "<" } else { ">" }),
            Err(_) => break,
        }
    }
    refuse("the number was not guessed");
}
