//! Finding elements and paths in `problem.xml`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use roxmltree::Node;

use crate::files::{normalize, stays_inside};

/// The element that the tag names in `path` lead to.
pub fn child<'a>(node: Node<'a, 'a>, path: &[&str]) -> Option<Node<'a, 'a>> {
    path.iter().try_fold(node, |node, name| {
        node.children().find(|child| child.has_tag_name(*name))
    })
}

/// The elements called `name` in the one at `path`.
pub fn elements<'a>(node: Node<'a, 'a>, path: &[&str], name: &str) -> Vec<Node<'a, 'a>> {
    let Some(parent) = child(node, path) else {
        return Vec::new();
    };
    let children = parent.children();
    children.filter(|child| child.has_tag_name(name)).collect()
}

/// The text of the child called `name`.
pub fn text<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    child(node, &[name])?.text().map(str::trim)
}

/// The alias of the cases in the group that a test or a tag names.
pub fn group_alias(node: Node) -> Option<String> {
    Some(format!("group {}", node.attribute("group")?))
}

/// Resolves a path that the file gives. It must stay inside the package.
pub fn resolve(package: &Path, path: &str) -> Result<PathBuf> {
    ensure!(
        stays_inside(Path::new(path)),
        "the path `{path}` leads out of the package; correct it"
    );
    Ok(normalize(&package.join(path)))
}
