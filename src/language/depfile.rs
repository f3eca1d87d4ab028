//! The dependency files that `rustc` and `gcc` write.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::{path_from_bytes, resolve};

/// What went into a build.
#[derive(Debug, Default, PartialEq)]
pub struct Depfile {
    pub files: Vec<PathBuf>,
    /// The names of environment variables.
    pub variables: Vec<String>,
}

impl Depfile {
    /// Reads the one at `path`, whose relative paths start from `root`. A missing one is empty.
    pub fn read(path: &Path, root: &Path) -> Self {
        Self::parse(&fs::read(path).unwrap_or_default(), root)
    }

    fn parse(text: &[u8], root: &Path) -> Self {
        let mut depfile = Self::default();
        for name in prerequisites(text) {
            let path = root.join(path_from_bytes(&name));
            depfile.files.push(resolve(&path));
        }
        for line in String::from_utf8_lossy(text).lines() {
            if let Some(setting) = line.strip_prefix("# env-dep:") {
                let name = setting.split('=').next().unwrap_or_default();
                depfile.variables.push(name.to_owned());
            }
        }
        depfile
    }
}

/// The names after the colon of the first rule, without their escapes.
fn prerequisites(text: &[u8]) -> Vec<Vec<u8>> {
    let start = memchr::memmem::find(text, b": ").map_or(text.len(), |at| at + 2);
    let mut rule = &text[start..];
    let mut names = Vec::new();
    let mut name = Vec::new();
    loop {
        rule = match rule {
            [] | [b'\n', ..] => break,
            [b'\\', b'\n', rest @ ..] | [b' ', rest @ ..] => {
                names.push(std::mem::take(&mut name));
                rest
            }
            [b'\\', byte @ (b' ' | b'#'), rest @ ..]
            | [b'$', byte @ b'$', rest @ ..]
            | [byte, rest @ ..] => {
                name.push(*byte);
                rest
            }
        };
    }
    names.push(name);
    names.retain(|name| !name.is_empty());
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_file_gives_its_first_rule_and_its_variables() {
        let text = b"out/a.o: a.c my\\ lib/b\\#.h \\\n /usr/$$c.h ../d.h\n\nother: e.h\n# env-dep:N=3\n# env-dep:UNSET\n";
        let Depfile { files, variables } = Depfile::parse(text, Path::new("/no/such"));
        assert_eq!(
            files,
            [
                "/no/such/a.c",
                "/no/such/my lib/b#.h",
                "/usr/$c.h",
                "/no/d.h"
            ]
            .map(PathBuf::from)
        );
        assert_eq!(variables, ["N", "UNSET"]);
        assert_eq!(Depfile::parse(b"", Path::new("/")), Depfile::default());
    }
}
