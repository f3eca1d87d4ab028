//! Finding a problem's statement and its editorial.

use std::path::PathBuf;

use super::definition::Problem;
use super::folder::Folder;

const STATEMENTS: [&str; 7] = [
    "statement.md",
    "statement.txt",
    "statement.html",
    "statement.htm",
    "statement.tex",
    "statement.pdf",
    "README.md",
];

impl Problem {
    /// The file that says how to solve it, if it has one.
    pub fn find_editorial(&self) -> Option<PathBuf> {
        let folder = Folder::read(&self.folder).ok()?;
        folder.file("editorial.md").cloned()
    }

    /// The file of its statement, if it has one.
    pub fn find_statement(&self) -> Option<PathBuf> {
        let folder = Folder::read(&self.folder).ok()?;
        if self.statement.is_some() {
            return self.statement.clone();
        }
        let mut names = Vec::new();
        if let Some(stem) = &self.stem {
            names.extend([format!("{stem}.md"), format!("{stem}.pdf")]);
        }
        names.extend(STATEMENTS.map(str::to_owned));
        let mut paths = names.iter().filter_map(|name| folder.file(name));
        paths.find(|path| path.is_file()).cloned()
    }
}
