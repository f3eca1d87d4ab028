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

/// The part of a syntax that fits in a table. The scanner has the rest, such as raw strings.
pub struct Rules {
    pub line_comment: Option<&'static str>,
    pub block_comments: BlockComments,
    /// A longer mark comes before a shorter one that it starts with.
    pub quotes: &'static [Quote],
    /// The words that may start a string, in lower case.
    pub string_prefixes: &'static [&'static str],
}

/// How `/* */` works.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockComments {
    None,
    Flat,
    Nested,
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
    const fn new(mark: &'static str) -> Self {
        Self {
            mark,
            is_multiline: false,
            has_escapes: true,
            interpolation: None,
        }
    }

    const fn multiline(mut self) -> Self {
        self.is_multiline = true;
        self
    }

    const fn raw(mut self) -> Self {
        self.has_escapes = false;
        self
    }

    pub const fn interpolated(mut self, open: &'static str) -> Self {
        self.interpolation = Some(open);
        self
    }
}

const SINGLE: Quote = Quote::new("'");
const DOUBLE: Quote = Quote::new("\"");
const TRIPLE: Quote = Quote::new("\"\"\"").multiline();
const BACKTICK: Quote = Quote::new("`").multiline();

const C: Rules = Rules {
    line_comment: Some("//"),
    block_comments: BlockComments::Flat,
    quotes: &[DOUBLE, SINGLE],
    string_prefixes: &["l", "u", "u8"],
};

const RUST: Rules = Rules {
    line_comment: Some("//"),
    block_comments: BlockComments::Nested,
    quotes: &[DOUBLE.multiline(), SINGLE],
    string_prefixes: &["b", "c"],
};

const JAVA: Rules = Rules {
    line_comment: Some("//"),
    block_comments: BlockComments::Flat,
    quotes: &[TRIPLE, DOUBLE, SINGLE],
    string_prefixes: &[],
};

const KOTLIN: Rules = Rules {
    line_comment: Some("//"),
    block_comments: BlockComments::Nested,
    quotes: &[
        TRIPLE.raw().interpolated("${"),
        DOUBLE.interpolated("${"),
        SINGLE,
    ],
    string_prefixes: &[],
};

const PYTHON: Rules = Rules {
    line_comment: Some("#"),
    block_comments: BlockComments::None,
    quotes: &[TRIPLE, Quote::new("'''").multiline(), DOUBLE, SINGLE],
    string_prefixes: &["b", "f", "r", "t", "u", "br", "fr", "tr", "rb", "rf", "rt"],
};

const GO: Rules = Rules {
    quotes: &[DOUBLE, SINGLE, BACKTICK.raw()],
    ..JAVA
};

const JAVASCRIPT: Rules = Rules {
    quotes: &[DOUBLE, SINGLE, BACKTICK.interpolated("${")],
    ..JAVA
};

const UNKNOWN: Rules = Rules {
    line_comment: None,
    block_comments: BlockComments::None,
    quotes: &[],
    string_prefixes: &[],
};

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
        self.rules().line_comment
    }

    pub(super) fn rules(self) -> &'static Rules {
        match self {
            Self::C => &C,
            Self::Rust => &RUST,
            Self::Java => &JAVA,
            Self::Kotlin => &KOTLIN,
            Self::Python => &PYTHON,
            Self::Go => &GO,
            Self::JavaScript => &JAVASCRIPT,
            Self::Unknown => &UNKNOWN,
        }
    }
}
