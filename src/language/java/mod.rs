//! Java. It ties a file's name to its public class, and online judges do not.

mod bundle;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::bundle::{Bundle, BundleOptions};
use super::family::{Additions, Family, Unit};
use super::inputs::{class_path, modules_named};
use super::java_classes::{Classes, package_name};
use super::recipe::Recipe;
use super::source_file::read_source;
use super::stage::Stage;
use crate::files::{Fingerprint, stem};
use crate::text::words;

/// The family of Java.
pub struct Java;

impl Family for Java {
    fn references(&self, unit: Unit, _path: &Path, text: &str) -> Vec<PathBuf> {
        let home = unit.source.home();
        let with_strings = unit.recipe.language.syntax().without_comments(text);
        let names = words(&with_strings).collect();
        let root = package_root(home, &read_source(&unit.source.path));
        [home]
            .into_iter()
            .chain(root)
            .flat_map(|folder| modules_named(unit, folder, &names))
            .collect()
    }

    fn bundle(&self, unit: Unit, options: BundleOptions) -> Result<Bundle> {
        Ok(bundle::bundle(unit, options.inputs).into())
    }

    fn litters(&self) -> bool {
        true
    }

    /// Anchors the paths among the flags, and has the program find at run time what it was compiled against.
    fn adjust(&self, recipe: &mut Recipe, root: &Path) {
        let anchor = |part: &str| {
            let (mark, name) = part.split_at(usize::from(part.starts_with('@')));
            let is_path = !name.is_empty() && root.join(name.trim_end_matches('*')).exists();
            if is_path {
                format!("{mark}{}", root.join(name).display())
            } else {
                part.to_owned()
            }
        };
        for flag in recipe
            .flags
            .iter_mut()
            .chain(recipe.language.build.iter_mut().skip(1))
        {
            *flag = flag.split(':').map(anchor).collect::<Vec<_>>().join(":");
        }
        let more: String = class_path(recipe, root)
            .map(|entry| format!(":{0}:{0}/*", entry.display()))
            .collect();
        recipe
            .language
            .run
            .iter_mut()
            .filter(|word| *word == "{program}")
            .for_each(|word| *word += &more);
    }

    fn main_class(&self, path: &Path) -> Option<(String, String)> {
        let classes = Classes::of(&read_source(path));
        let name = classes.public.unwrap_or_else(|| stem(path));
        Some((name.clone(), classes.main.unwrap_or(name)))
    }

    fn additions(
        &self,
        _unit: Unit,
        stage: &Stage,
        entry: &Path,
        _sources: &Fingerprint,
    ) -> Result<Additions> {
        fs::create_dir(entry.join("program"))?;
        let home = stage.main.parent().unwrap_or(entry);
        let mut links = Vec::new();
        // A colon in a folder's own path would split it.
        for (folder, name) in [home]
            .into_iter()
            .chain(package_root(home, &read_source(&stage.main)))
            .zip([".sources", ".packages"])
        {
            std::os::unix::fs::symlink(folder, entry.join(name))?;
            links.push(entry.join(name).into_os_string());
        }
        Ok(Additions {
            flags: vec!["-sourcepath".into(), links.join(":".as_ref())],
            entries: Vec::new(),
        })
    }
}

/// The folder that holds the package of a source in `home`, if its folders are named after that.
fn package_root<'a>(home: &'a Path, text: &str) -> Option<&'a Path> {
    let package = package_name(text)?;
    home.ancestors()
        .nth(package.split('.').count())
        .filter(|_| home.ends_with(package.replace('.', "/")))
}
