//! What the text of a source says about the files that it opens, and about its debug prints.

use super::definition::Language;
use super::lexer::Syntax;

impl Language {
    /// The file that `text` reopens `stream` on, as in `freopen("in.txt", "r", stdin)`.
    pub fn reopened_file(&self, text: &str, stream: &str) -> Option<String> {
        let code = self.syntax().code(text);
        let with_strings = self.syntax().without_comments(text);
        for (start, _) in code.match_indices("freopen") {
            let call = start..start + code[start..].find(')')?;
            if code[call.clone()].contains(stream)
                && let Some(name) = with_strings[call].split('"').nth(1)
            {
                return Some(name.to_owned());
            }
        }
        None
    }

    /// Whether `text` has a string literal with exactly this value.
    pub fn has_string(&self, text: &str, value: &str) -> bool {
        if !text.contains(&format!("\"{value}\"")) && !text.contains(&format!("'{value}'")) {
            return false;
        }
        let mut tokens = self.syntax().tokens(text);
        self.syntax() == Syntax::Unknown || tokens.any(|token| token.string_value() == Some(value))
    }

    /// Whether `text` has a file's `name` in a string: whole, or in two parts, as with
    /// `setIO("ride")`. A number in a string is more likely something to print.
    pub fn names_file(&self, text: &str, name: &str) -> bool {
        let has_string = |words: &str| {
            self.has_string(text, words) || self.has_string(text, &format!("./{words}"))
        };
        has_string(name)
            || name.rsplit_once('.').is_some_and(|(stem, extension)| {
                stem.contains(char::is_alphabetic)
                    && has_string(stem)
                    && has_string(&format!(".{extension}"))
            })
    }

    /// Whether `text` opens a file for writing outside the folder that it runs in.
    pub fn writes_outside(&self, text: &str) -> bool {
        const WRITES: [&str; 4] = ["\"w", "\"a", "ofstream", "O_WRONLY"];
        self.syntax().without_comments(text).lines().any(|line| {
            let is_absolute = line.contains("(\"/") && !line.contains("\"/dev/");
            let is_outside = is_absolute || line.contains("(\"../");
            is_outside && WRITES.iter().any(|mark| line.contains(mark))
        })
    }

    /// Whether a program with these sources may print more in the `debug` profile. Strings count,
    /// as in `getenv("LOCAL")` and `#include "debug.h"`.
    pub fn has_local_prints(&self, texts: &[String]) -> bool {
        const SWITCHES: &str = "LOCAL ONLINE_JUDGE ATCODER atcoder) debug_assertions";
        const PRINTS: &str = "cerr clog stderr eprint dbg debug System.err";
        let all: String = texts
            .iter()
            .map(|text| self.syntax().without_comments(text))
            .collect();
        let has_any = |marks: &str| marks.split(' ').any(|mark| all.contains(mark));
        has_any(SWITCHES) && has_any(PRINTS)
    }
}

#[cfg(test)]
mod tests {
    use crate::language::Languages;

    #[test]
    fn facts_come_from_code_and_not_from_comments() {
        let languages = Languages::built_in();
        let cpp = languages.named("cpp").unwrap();
        let code = "if (LOCAL) freopen(\"/a (1).in\", \"r\", stdin), \
                    freopen(\"/b\", \"w\", stderr);";
        assert_eq!(cpp.reopened_file(code, "stdin").unwrap(), "/a (1).in");
        assert_eq!(cpp.reopened_file(code, "stdout"), None);
        assert!(cpp.has_string(code, "/b"));
        assert!(cpp.writes_outside(code));
        assert!(cpp.has_local_prints(&[code.to_owned()]));

        let comment = format!("// {code}");
        assert_eq!(cpp.reopened_file(&comment, "stdin"), None);
        assert!(!cpp.has_string(&comment, "/b"));
        assert!(!cpp.writes_outside(&comment));
        assert!(!cpp.has_local_prints(&[comment]));
        assert!(!cpp.has_string("puts(\"no 'a.in' here\");", "a.in"));

        let python = languages.named("python").unwrap();
        assert!(python.has_string("print(f\"{solve(open('a.in'))}\")", "a.in"));
    }
}
