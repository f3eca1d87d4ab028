//! The modules of a solution and its libraries, and what a name means in each.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::tokens::{Item, Token, each_level, items, read, text_at, use_leaves, words_in};
use crate::text::shown;

/// A module's place in `Modules::all`. The solution's own file is the first.
pub type Id = usize;

/// The solution, or a crate that it can reach.
#[derive(Default)]
pub struct Library {
    /// The name of its module in the bundle. It is empty for the solution.
    pub name: String,
    /// `None` if it stays outside the bundle.
    pub root: Option<Id>,
    pub features: Vec<String>,
    /// Whether `gen` is a plain name in it.
    pub is_before_2024: bool,
    /// The crates that it can name, by their places in `Modules::libraries`.
    pub externs: HashMap<String, usize>,
}

/// One path of a `use`.
pub struct Import {
    pub path: Vec<String>,
    pub alias: String,
    /// The item that it is a part of. `None` inside a function or a macro.
    pub item: Option<usize>,
}

/// One module.
#[derive(Default)]
pub struct Module {
    pub library: usize,
    pub parent: Option<Id>,
    /// The text of its file, and its own part of that.
    pub text: Rc<str>,
    pub part: Range<usize>,
    /// It lies in the solution's own file.
    pub is_solution: bool,
    pub items: Vec<Item>,
    /// The items that an online judge does not compile.
    pub inactive: HashSet<usize>,
    /// By the item that declares each.
    pub children: BTreeMap<usize, Id>,
    pub imports: Vec<Import>,
    pub defined: HashSet<String>,
}

impl Module {
    /// The items that are code of its own, and so no module and no import.
    pub fn code(&self) -> impl Iterator<Item = &Item> {
        let active = self
            .items
            .iter()
            .enumerate()
            .filter(|(at, _)| !self.inactive.contains(at));
        active
            .map(|(_, item)| item)
            .filter(|item| !["mod", "use"].contains(&item.keyword()))
    }

    /// Its macro called `name`.
    pub fn macro_named(&self, name: &str) -> Option<&Item> {
        self.code()
            .find(|item| item.keyword() == "macro_rules" && item.name() == Some(name))
    }
}

/// What a path leads through, and to.
#[derive(Default)]
pub struct Trail {
    /// The modules that define what it names.
    pub owners: Vec<Id>,
    /// The modules that it only passes through.
    pub passed: Vec<Id>,
    pub imports: Vec<(Id, usize)>,
    /// The crates outside the bundle that it names.
    pub outside: Vec<usize>,
    /// The lookups under way, which globs can lead back to.
    open: Vec<(Id, String)>,
}

/// Every module.
#[derive(Default)]
pub struct Modules {
    pub all: Vec<Module>,
    pub libraries: Vec<Library>,
    /// The modules that define each macro.
    pub macros: HashMap<String, Vec<Id>>,
}

impl Modules {
    /// Reads all the modules of a library, from its root file.
    pub fn load_root(&mut self, library: usize, path: &Path) -> Result<()> {
        let root = self.load(path, path.with_file_name(""), library, None)?;
        self.libraries[library].root = Some(root);
        Ok(())
    }

    /// Reads the module in `path`, whose own modules are in `folder`.
    fn load(
        &mut self,
        path: &Path,
        folder: PathBuf,
        library: usize,
        parent: Option<Id>,
    ) -> Result<Id> {
        ensure!(
            self.ancestors(parent).count() < 64,
            "{} is a module of itself; correct it",
            shown(path)
        );
        let (text, tokens) = read(path, 0)?;
        let module = Module {
            library,
            parent,
            part: 0..text.len(),
            text: text.into(),
            is_solution: self.all.is_empty(),
            ..Module::default()
        };
        self.add(module, tokens, &folder, &path.with_file_name(""))
    }

    /// A `#[path]` in it starts from `base`.
    fn add(
        &mut self,
        mut module: Module,
        tokens: Vec<Token>,
        folder: &Path,
        base: &Path,
    ) -> Result<Id> {
        let (id, library) = (self.all.len(), module.library);
        self.all.push(Module {
            parent: module.parent,
            ..Module::default()
        });
        module.items = items(tokens);
        for (at, item) in module.items.iter().enumerate() {
            let (bare, name) = (item.bare(), item.name().unwrap_or_default());
            if item.is_inactive(&self.libraries[library].features) {
                module.inactive.insert(at);
            } else if item.keyword() == "mod" {
                let stated = item
                    .attributes_named("path")
                    .find_map(|path| path.inner.get(2)?.string())
                    .map(|path| base.join(path));
                let own = folder.join(name.trim_start_matches("r#"));
                let child = if let Some(body) = bare.last().filter(|last| last.text == "{") {
                    let inner = Module {
                        library,
                        parent: Some(id),
                        text: module.text.clone(),
                        part: body.place.start + 1..body.place.end - 1,
                        is_solution: module.is_solution,
                        ..Module::default()
                    };
                    let own = stated.unwrap_or(own);
                    Some(self.add(inner, body.inner.clone(), &own, &own)?)
                } else {
                    let usual = [own.with_extension("rs"), own.join("mod.rs")]
                        .map(|file| (file, own.clone()));
                    let mut files = stated
                        .map(|file| (file.clone(), file.with_file_name("")))
                        .into_iter()
                        .chain(usual);
                    files
                        .find(|(file, _)| file.is_file())
                        .map(|(file, folder)| self.load(&file, folder, library, Some(id)))
                        .transpose()?
                };
                module.children.extend(child.map(|child| (at, child)));
            } else {
                let is_import = item.keyword() == "use" || text_at(bare, 1) == "crate";
                each_level(bare, &mut |level| {
                    for start in (0..level.len()).filter(|&start| {
                        level[start].text == "use"
                            || (level[start].text == "crate"
                                && text_at(level, start.wrapping_sub(1)) == "extern")
                    }) {
                        let tree = level[start + 1..]
                            .split(|token| token.text == ";")
                            .next()
                            .unwrap_or_default();
                        let leaves = use_leaves(tree, &[])
                            .into_iter()
                            .filter(|(path, _)| !path.is_empty());
                        module.imports.extend(leaves.map(|(path, alias)| Import {
                            path,
                            alias,
                            item: is_import.then_some(at),
                        }));
                    }
                });
                module.defined.extend(item.name().map(str::to_owned));
                if item.keyword() == "macro_rules" {
                    self.macros.entry(name.to_owned()).or_default().push(id);
                } else if is_macro_call(item) {
                    // Its arguments may be names that it defines. Which are is not known.
                    module
                        .defined
                        .extend(words_in(bare).into_iter().map(|word| format!("{word}?")));
                }
            }
        }
        self.all[id] = module;
        Ok(id)
    }

    /// `first`, its parent, and so on.
    pub fn ancestors(&self, first: Option<Id>) -> impl Iterator<Item = Id> {
        std::iter::successors(first, |&id| self.all[id].parent)
    }

    /// The crate that a module is a part of.
    pub fn library_of(&self, id: Id) -> &Library {
        &self.libraries[self.all[id].library]
    }

    /// The module in which `library` defines and exports the macro `name`.
    pub fn exporter(&self, library: usize, name: &str) -> Option<Id> {
        let exports = |id: &Id| {
            self.all[*id].library == library
                && self.all[*id]
                    .macro_named(name)
                    .is_some_and(|item| item.has("macro_export"))
        };
        self.macros.get(name)?.iter().copied().find(exports)
    }

    /// Where `path`, written in `from`, leads.
    pub fn trail(&self, from: Id, path: &[String]) -> Trail {
        let mut trail = Trail::default();
        self.follow(from, path, &mut trail);
        trail
    }

    /// Adds to `trail`, and returns the module that `path` names, if it names one.
    pub fn follow(&self, from: Id, path: &[String], trail: &mut Trail) -> Option<Id> {
        let mut at = from;
        for (place, name) in path.iter().enumerate() {
            at = match name.as_str() {
                "crate" => self.library_of(from).root?,
                "self" => at,
                "super" => self.all[at].parent?,
                _ => match self.find(at, name, trail) {
                    Some(Some(module)) => module,
                    // A function may share its name with a crate.
                    _ if place == 0 && path.len() > 1 => self.extern_named(from, name, trail)?,
                    None if place == 0 => self.extern_named(from, name, trail)?,
                    found => {
                        trail.owners.extend(found.is_none().then_some(at));
                        return None;
                    }
                },
            };
            trail.passed.push(at);
        }
        Some(at)
    }

    fn extern_named(&self, from: Id, name: &str, trail: &mut Trail) -> Option<Id> {
        let library = *self.library_of(from).externs.get(name)?;
        trail
            .outside
            .extend(self.libraries[library].root.is_none().then_some(library));
        self.libraries[library].root
    }

    /// `None` if module `id` has no such name; else the module that it names, if it is one.
    pub fn find(&self, id: Id, name: &str, trail: &mut Trail) -> Option<Option<Id>> {
        let module = &self.all[id];
        let mut found = module
            .children
            .iter()
            .find(|(at, _)| module.items[**at].name() == Some(name))
            .map(|(_, child)| Some(*child));
        let owner = module.defined.contains(name).then_some(id);
        let exporter = module
            .parent
            .is_none()
            .then(|| self.exporter(module.library, name))
            .flatten();
        for owner in owner.into_iter().chain(exporter) {
            trail.owners.push(owner);
            found.get_or_insert(None);
        }
        if trail.open.iter().any(|open| open.0 == id && open.1 == name) {
            return found;
        }
        trail.open.push((id, name.to_owned()));
        for (at, import) in module
            .imports
            .iter()
            .enumerate()
            .filter(|(_, import)| import.alias == name)
        {
            trail.imports.push((id, at));
            let target = self.follow(id, &import.path, trail);
            found = Some(found.flatten().or(target));
        }
        for (at, glob) in module
            .imports
            .iter()
            .enumerate()
            .filter(|(_, import)| import.alias == "*")
        {
            if found.is_some() || trail.open.iter().any(|open| open.0 == id && open.1 == "*") {
                break;
            }
            // A glob's own path does not lead through that module's globs.
            let lengths = (
                trail.owners.len(),
                trail.passed.len(),
                trail.imports.len(),
                trail.outside.len(),
            );
            trail.open.push((id, "*".to_owned()));
            let target = self.follow(id, &glob.path, trail);
            trail.open.pop();
            found = target.and_then(|target| self.find(target, name, trail));
            if found.is_some() {
                trail.imports.push((id, at));
            } else {
                trail.owners.truncate(lengths.0);
                trail.passed.truncate(lengths.1);
                trail.imports.truncate(lengths.2);
                trail.outside.truncate(lengths.3);
            }
        }
        trail.open.pop();
        if found.is_none()
            && name.starts_with(char::is_uppercase)
            && module.defined.contains(&format!("{name}?"))
        {
            trail.owners.push(id);
            return Some(None);
        }
        found
    }
}

/// Whether the item is a call of a macro.
pub fn is_macro_call(item: &Item) -> bool {
    let mut after_path = item
        .bare()
        .iter()
        .skip_while(|token| token.is_word() || token.text == "::");
    item.name().is_none()
        && item.keyword() != "impl"
        && after_path.next().is_some_and(|token| token.text == "!")
}
