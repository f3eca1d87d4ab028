//! How each group of languages writes comments and strings.

/// The lexical rules of a group of languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// C and C++.
    C,
    Rust,
    Java,
    Kotlin,
    Python,
    Go,
    JavaScript,
    /// No comments or strings are known, so all of the text counts as code.
    Unknown,
}

/// One kind of string or character literal.
#[derive(Clone, Copy)]
pub struct Quote {
    /// It opens and closes the literal.
    pub mark: &'static str,
    pub is_multiline: bool,
    pub has_escapes: bool,
    /// What opens an expression inside the literal. The expression may have strings of its own.
    pub interpolation: Option<&'static str>,
}

impl Quote {
    fn new(mark: &'static str) -> Self {
        Self {
            mark,
            is_multiline: false,
            has_escapes: true,
            interpolation: None,
        }
    }

    fn multiline(mut self) -> Self {
        self.is_multiline = true;
        self
    }

    fn raw(mut self) -> Self {
        self.has_escapes = false;
        self
    }

    pub fn interpolated(mut self, open: &'static str) -> Self {
        self.interpolation = Some(open);
        self
    }
}

impl Syntax {
    /// The syntax of the sources with this file extension, if it is a well-known one.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "c" | "cpp" | "cc" | "cxx" | "c++" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "kt" => Some(Self::Kotlin),
            "py" | "py3" => Some(Self::Python),
            "go" => Some(Self::Go),
            "js" | "mjs" | "cjs" => Some(Self::JavaScript),
            _ => None,
        }
    }

    /// What starts a comment that runs to the end of the line.
    pub fn line_comment(self) -> Option<&'static str> {
        match self {
            Self::Python => Some("#"),
            Self::Unknown => None,
            _ => Some("//"),
        }
    }

    /// The kind of literal that `text` starts with. The scanner knows raw strings itself.
    pub(super) fn quote_at(self, text: &str) -> Option<Quote> {
        let single = Quote::new("'");
        let double = Quote::new("\"");
        let triple = Quote::new("\"\"\"").multiline();
        let backtick = Quote::new("`").multiline();
        // A longer mark comes before a shorter one that it starts with.
        let quotes: &[Quote] = match self {
            Self::C => &[double, single],
            Self::Rust => &[double.multiline(), single],
            Self::Java => &[triple, double, single],
            Self::Kotlin => &[
                triple.raw().interpolated("${"),
                double.interpolated("${"),
                single,
            ],
            Self::Python => &[triple, Quote::new("'''").multiline(), double, single],
            Self::Go => &[double, single, backtick.raw()],
            Self::JavaScript => &[double, single, backtick.interpolated("${")],
            Self::Unknown => &[],
        };
        quotes
            .iter()
            .copied()
            .find(|quote| text.starts_with(quote.mark))
    }
}
