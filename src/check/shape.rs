//! Whether an output could be another right answer, by its look alone.

use super::tokens::is_space;

/// Whole lines that say whether a solution exists. All right outputs agree on them.
const DECISIONS: [&[u8]; 5] = [b"yes", b"no", b"possible", b"impossible", b"-1"];

/// Whether both have as many lines, and as many tokens in each, with numbers in the same places.
pub fn has_same_shape(answer: &[u8], output: &[u8]) -> bool {
    let mut outputs = lines(output);
    for answer in lines(answer) {
        if !outputs
            .next()
            .is_some_and(|output| is_alike(answer, output))
        {
            return false;
        }
    }
    outputs.next().is_none()
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii)
}

fn is_alike(answer: &[u8], output: &[u8]) -> bool {
    if is_decision(answer) || is_decision(output) {
        return answer.eq_ignore_ascii_case(output);
    }
    tokens(answer)
        .map(is_number)
        .eq(tokens(output).map(is_number))
}

fn is_decision(line: &[u8]) -> bool {
    DECISIONS.iter().any(|word| line.eq_ignore_ascii_case(word))
}

fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let tokens = line.split(|&byte| is_space(byte));
    tokens.filter(|token| !token.is_empty())
}

fn is_number(token: &[u8]) -> bool {
    let is_part = |byte: &u8| byte.is_ascii_digit() || b"+-.".contains(byte);
    token.iter().all(is_part) && token.iter().any(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_is_the_lines_the_tokens_and_the_decisions() {
        for (answer, output, wanted) in [
            ("YES\n1 2 3\n", "yes\n3  -2 1 \n\n", true),
            ("abba\n", "baab", true),
            ("..#\n", "...\n", true),
            ("1 -1\n", "0 0\n", true),
            ("YES\n", "NO\n", false),
            ("-1\n", "7\n", false),
            ("1 2\n", "1\n2\n", false),
            ("1 2\n", "1 2 3\n", false),
            ("1\n", "1\n2\n", false),
            ("1\n2\n", "1\n", false),
            ("1.5\n", "nan\n", false),
            ("1\n", "", false),
        ] {
            let is_same = has_same_shape(answer.as_bytes(), output.as_bytes());
            assert_eq!(is_same, wanted, "{answer:?} {output:?}");
        }
    }
}
