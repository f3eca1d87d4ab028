//! Whether a statement allows several right answers.

use super::pattern::regex;

/// Whether it has words such as "print any". It takes a statement in any markup. It does not read
/// the sentences, so it is quick enough to run before a verdict.
pub fn allows_many_answers(source: &str) -> bool {
    let untagged = regex!("</?[a-zA-Z][^<>]*>|[*_{}]").replace_all(source, " ");
    let text = Vec::from_iter(untagged.split_whitespace()).join(" ");
    let forbids_or_formats = regex!(
        "(not|never|n.t) (print|output|find) any|",
        "(print|output) any ([a-z]+ )?(letter|character|case|extra|space|blank|leading|white)"
    );
    let allows = regex!(
        "(print|output|find) any[ .,]|",
        "any [a-z ]{0,40}(will be|is|are) (accepted|acceptable|(considered|judged) correct)|",
        "(multiple|several|many|more than one) ([a-z]+ )?(answer|solution)[^.]* (any|either|arbitrary)[ .,]|",
        "(print|output) [^.]* in (any|arbitrary) order"
    );
    allows.is_match(&forbids_or_formats.replace_all(&text.to_lowercase(), ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_free_choice_of_the_answer_is_told_from_a_free_letter_case() {
        for (text, wanted) in [
            ("If several paths are shortest, print any.", true),
            ("<p>Output <b>any</b>\nsuch pair.</p>", true),
            ("Any valid colouring will be accepted.", true),
            ("With multiple solutions, you may give any one.", true),
            ("Print the edges in any order.", true),
            (
                "Print YES or NO. You may print any letter in any case.",
                false,
            ),
            ("Do not print any spaces.", false),
            ("If there are several answers, print the smallest.", false),
            (
                "Print the cost. You may visit the shops in any order.",
                false,
            ),
        ] {
            assert_eq!(allows_many_answers(text), wanted, "{text}");
        }
    }
}
