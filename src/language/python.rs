//! Python.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::definition::Language;
use super::family::{Family, Unit};
use super::toolchain::{MissingTool, Tools, is_native};
use crate::files::file_name;
use crate::model::ByteSize;
use crate::text::words;

/// The family of Python.
pub struct Python;

impl Family for Python {
    fn references(&self, unit: Unit, _path: &Path, text: &str) -> Vec<PathBuf> {
        python_imports(text, unit.source.home())
    }

    /// A version manager's shim would add its own start-up to every case.
    fn real_tool(&self, path: PathBuf, language: &Language, tools: Tools) -> Result<PathBuf> {
        if is_native(&path) {
            return Ok(path);
        }
        let said = tools.ask(&path, &["-c", "import sys; print(sys.executable)"])?;
        ensure!(
            said.succeeded(),
            MissingTool::new(&file_name(&path), language)
        );
        Ok(Some(PathBuf::from(said.stderr.text().trim()))
            .filter(|real| real.is_file())
            .unwrap_or(path))
    }

    fn stack_advice(&self, _size: ByteSize) -> String {
        "it needs `sys.setrecursionlimit`".to_owned()
    }
}

fn python_imports(text: &str, home: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for line in text
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with("import ") || line.starts_with("from "))
    {
        // Each word may be a module, or a package that holds the next one.
        let mut packages = vec![home.to_owned()];
        for word in words(line).filter(|word| !["import", "from", "as"].contains(word)) {
            for package in packages.clone() {
                paths.push(package.join(format!("{word}.py")));
                if package.join(word).is_dir() {
                    paths.push(package.join(word).join("__init__.py"));
                    packages.push(package.join(word));
                }
            }
        }
    }
    paths
}
