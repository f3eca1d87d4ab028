//! Polygon packages, described by `problem.xml`.

mod groups;
mod programs;
mod runs;
mod testset;
mod xml;

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use roxmltree::{Document, Node};

use super::layout::PackageLayout;
use crate::problem::definition::Problem;
use crate::problem::folder::Folder;
use crate::text::{read_settings, shown};
use programs::TaggedSolution;
use xml::{elements, resolve};

const DESCRIPTOR: &str = "problem.xml";

pub const LAYOUT: PackageLayout = PackageLayout {
    name: "Polygon",
    is_package: |folder| folder.file(DESCRIPTOR).is_some(),
    read,
    checker_stem: Some("check"),
};

fn read(folder: &Folder, problem: &mut Problem) -> Result<()> {
    let path = folder.file(DESCRIPTOR).cloned().unwrap_or_default();
    with_descriptor(&path, |root| {
        read_description(root, problem);
        programs::read_helpers(root, problem)?;
        runs::read(root, problem)?;
        programs::read_resources(root, problem)?;
        testset::read(root, problem)
    })?;
    problem.descriptions.push(path);
    Ok(())
}

/// The jury's solutions. There are none if the folder is not a package.
pub fn solutions(folder: &Folder) -> Result<Vec<TaggedSolution>> {
    match folder.file(DESCRIPTOR) {
        Some(path) => with_descriptor(path, |root| programs::solutions(root, &folder.path)),
        None => Ok(Vec::new()),
    }
}

/// Calls `read` with the root element, and puts the file's name before any error.
fn with_descriptor<T>(path: &Path, read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    match Document::parse(&read_settings(path)?) {
        Ok(document) => read(document.root_element()).with_context(|| shown(path)),
        Err(error) => Err(anyhow!("{error}; correct the file").context(shown(path))),
    }
}

/// The title, the URL and the statement. English is preferred, and then PDF.
fn read_description(root: Node, problem: &mut Problem) {
    let is_translation = |node: &Node| node.attribute("language") != Some("english");
    let names = elements(root, &["names"], "name");
    if let Some(name) = names.into_iter().min_by_key(is_translation) {
        problem.title = name.attribute("value").map(str::to_owned);
    }
    problem.url = root.attribute("url").map(str::to_owned);
    let is_pdf = |node: &Node| node.attribute("type") == Some("application/pdf");
    let mut statements = elements(root, &["statements"], "statement");
    statements.sort_by_key(|node| (is_translation(node), !is_pdf(node)));
    problem.statements = statements
        .iter()
        .filter_map(|node| resolve(&problem.folder, node.attribute("path")?).ok())
        .filter(|path| path.is_file())
        .collect();
}
