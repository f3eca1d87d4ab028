use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut _tokens = input.split_ascii_whitespace();
    let mut out = BufWriter::new(io::stdout().lock());

    out.flush()
}
