//! The commands that messages suggest. Each works if it is pasted in the user's current folder.

use std::fmt;

/// How the command line names a problem, and one of its solutions.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub problem: String,
    /// `None` for the default one.
    pub solution: Option<String>,
}

impl Target {
    /// `judge VERB` on the problem and the solution.
    pub fn command(&self, verb: &str) -> Suggestion {
        let command = self.problem_command(verb);
        match &self.solution {
            Some(solution) => command.option("--solution", solution),
            None => command,
        }
    }

    /// `judge VERB` on the problem, for a command that takes no solution.
    pub fn problem_command(&self, verb: &str) -> Suggestion {
        Suggestion(vec!["judge".into(), verb.into(), self.problem.clone()])
    }
}

/// The words of a command. It prints as it must be typed in a shell.
pub struct Suggestion(Vec<String>);

impl Suggestion {
    /// The same command, with a flag that takes no value.
    pub fn flag(mut self, flag: &str) -> Self {
        self.0.push(flag.to_owned());
        self
    }

    /// The same command, with a flag and its value.
    pub fn option(self, flag: &str, value: &str) -> Self {
        // As a word of its own, it would be taken for another flag.
        if value.starts_with('-') {
            return self.flag(&format!("{flag}={value}"));
        }
        self.flag(flag).flag(value)
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = Vec::from_iter(self.0.iter().map(String::as_str));
        formatter.write_str(&command_line(&words))
    }
}

/// Words as they must be typed in a shell.
pub fn command_line(words: &[&str]) -> String {
    shlex::try_join(words.iter().copied()).unwrap_or_else(|_| words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::Target;

    #[test]
    fn each_word_survives_a_shell_and_stays_a_value() {
        let target = Target {
            problem: "my a".into(),
            solution: Some("b#.cpp".into()),
        };
        let command = target.command("run").option("--case", "-1").to_string();
        let words = ["judge", "run", "my a", "--solution", "b#.cpp", "--case=-1"];
        assert_eq!(shlex::split(&command).unwrap(), words);
        assert_eq!(
            target.problem_command("add").to_string(),
            "judge add 'my a'"
        );
    }
}
