//! Writes the needed modules as one crate, in which each library is a module at the root.

use std::collections::BTreeSet;

use super::modules::{Id, Modules, Trail};
use super::needs::{Needs, is_macro_use};
use super::tokens::{Item, Token, text_at};
use crate::language::edits::Edits;

/// Turns modules into text.
pub struct Printer<'a> {
    pub modules: &'a Modules,
    pub needs: &'a Needs,
    /// Lines that belong at the bundle's root, after the solution.
    pub root_lines: BTreeSet<String>,
    /// The solution's own modules, which follow it.
    pub moved: Vec<String>,
}

impl Printer<'_> {
    /// What is between the braces of module `id`.
    pub fn module(&mut self, id: Id) -> String {
        let (modules, mut edits) = (self.modules, Edits::default());
        let module = &modules.all[id];
        let (text, mut previous_end) = (&*module.text, module.part.start);
        for (at, item) in module.items.iter().enumerate() {
            let is_kept = match (module.children.get(&at), item.keyword()) {
                _ if module.inactive.contains(&at) => module.is_solution,
                (Some(child), _) => self.child(id, item, *child, &mut edits),
                (None, "use") => self.import(id, at, &mut edits),
                (None, "extern") if text_at(item.bare(), 1) == "crate" => {
                    self.extern_crate(id, at, &mut edits)
                }
                (None, "") if item.body.is_empty() => {
                    module.is_solution
                        || ["allow", "cfg", "macro_use"]
                            .iter()
                            .any(|name| item.has(name))
                }
                _ => self.needs.live.contains(&id),
            };
            if is_kept && !module.inactive.contains(&at) {
                self.export(id, item, &mut edits);
                self.rewrite(id, &item.attributes, false, &mut edits);
                let own = item.body.len() - usize::from(module.children.contains_key(&at));
                self.rewrite(id, &item.body[..own], false, &mut edits);
            } else if !is_kept && (module.is_solution || at == 0) {
                edits.remove(text, item.place.clone());
            } else if !is_kept {
                edits.replace(previous_end..item.place.end, "");
            }
            previous_end = item.place.end;
        }
        edits.apply(text, module.part.clone())
    }

    /// Puts a module in place of its declaration. Returns whether that stays.
    fn child(&mut self, id: Id, item: &Item, child: Id, edits: &mut Edits) -> bool {
        let (module, inner) = (&self.modules.all[id], &self.modules.all[child]);
        let Some(last) = item
            .body
            .last()
            .filter(|_| self.needs.present.contains(&child))
        else {
            return false;
        };
        let body = self.module(child);
        if inner.is_solution {
            edits.replace(inner.part.clone(), body);
            return true;
        }
        // Macros are seen only below their definitions.
        let is_movable = id == 0
            && !item.has("macro_use")
            && !inner
                .items
                .iter()
                .any(|item| item.has("macro_use") && item.body.is_empty());
        let mut own = Edits::default();
        let target = if is_movable { &mut own } else { &mut *edits };
        target.replace(
            last.place.clone(),
            format!(
                "{}{{\n{}\n}}",
                if last.text == ";" { " " } else { "" },
                body.trim()
            ),
        );
        for pair in item
            .attributes
            .windows(2)
            .filter(|pair| text_at(&pair[1].inner, 0) == "path")
        {
            target.replace(
                pair[0].place.start
                    ..module.text.len() - module.text[pair[1].place.end..].trim_start().len(),
                "",
            );
        }
        self.moved
            .extend(is_movable.then(|| own.apply(&module.text, item.place.clone())));
        !is_movable
    }

    /// Writes a `use` with only its needed paths. Returns whether it has any.
    fn import(&mut self, id: Id, at: usize, edits: &mut Edits) -> bool {
        let module = &self.modules.all[id];
        let item = &module.items[at];
        let all: Vec<usize> = (0..module.imports.len())
            .filter(|&import| module.imports[import].item == Some(at))
            .collect();
        let (mut paths, mut is_changed) = (Vec::new(), false);
        for import in all
            .iter()
            .filter(|&&import| self.needs.imports.contains(&(id, import)))
            .map(|&import| &module.imports[import])
        {
            let (mut path, name) = (import.path.clone(), &import.path[import.path.len() - 1]);
            if let (1, Some(exported)) = (path.len(), self.exported_path(id, name, true)) {
                is_changed = true;
                path = Vec::from_iter(
                    (module.parent.is_some() || import.alias != *name).then_some(exported),
                );
            } else if let Some(start) = self.start_of_path(id, &path[0]) {
                path[0] = start;
            } else if id == 0
                && path.len() == 1
                && import.alias == *name
                && self.bundled_crate(id, name).is_some()
            {
                (path, is_changed) = (Vec::new(), true);
            }
            paths.extend((!path.is_empty()).then(|| match import.alias.as_str() {
                "*" => format!("{}::*", path.join("::")),
                alias if alias == name => path.join("::"),
                alias => format!("{} as {alias}", path.join("::")),
            }));
        }
        if let (true, [_, first, ..]) = (is_changed || paths.len() < all.len(), item.bare()) {
            let list = if paths.len() == 1 {
                paths.concat()
            } else {
                format!("{{{}}}", paths.join(", "))
            };
            edits.replace(first.place.start..item.place.end, list + ";");
        }
        !paths.is_empty()
    }

    /// A bundled crate needs no such item, and any other needs it at the root.
    fn extern_crate(&mut self, id: Id, at: usize, edits: &mut Edits) -> bool {
        let module = &self.modules.all[id];
        let (item, name) = (&module.items[at], text_at(module.items[at].bare(), 2));
        let alias = Some(text_at(item.bare(), 4))
            .filter(|alias| !alias.is_empty())
            .unwrap_or(name);
        let is_needed = module.imports.iter().enumerate().any(|(place, import)| {
            import.item == Some(at) && self.needs.imports.contains(&(id, place))
        });
        match self.bundled_crate(id, name) {
            Some(own) => {
                let place = item.bare()[0].place.start..item.place.end;
                edits.replace(place, format!("use crate::{own} as {alias};"));
                item.attributes
                    .windows(2)
                    .filter(|pair| text_at(&pair[1].inner, 0) == "macro_use")
                    .for_each(|pair| edits.replace(pair[0].place.start..pair[1].place.end, ""));
                is_needed && (id != 0 || alias != own)
            }
            None if module.library == 0 => true,
            None => {
                let is_wanted = !["std", "core"].contains(&name)
                    && !self.modules.all[0]
                        .code()
                        .any(|own| own.keyword() == "extern" && text_at(own.bare(), 2) == name);
                self.root_lines
                    .extend(is_wanted.then(|| module.text[item.place.clone()].to_owned()));
                false
            }
        }
    }

    /// An exported macro lands at the bundle's root, so it gets a name of its own there.
    fn export(&mut self, id: Id, item: &Item, edits: &mut Edits) {
        let library = &self.modules.library_of(id).name;
        if let ([_, _, name, ..], true) =
            (item.bare(), item.has("macro_export") && !library.is_empty())
        {
            edits.replace(
                name.place.clone(),
                format!("__{library}_{}", name.text.trim_start_matches("r#")),
            );
            item.attributes_named("macro_export")
                .for_each(|attribute| edits.replace(attribute.place.clone(), "[macro_export]"));
        }
    }

    /// The lines that give a library's exported macros their names again.
    pub fn exports(&self, library: usize) -> String {
        let prefix = &self.modules.libraries[library].name;
        let is_exported = |name: &&String| {
            self.modules
                .exporter(library, name)
                .is_some_and(|id| self.needs.live.contains(&id))
        };
        let names: BTreeSet<&String> = self.modules.macros.keys().filter(is_exported).collect();
        names
            .iter()
            .map(|name| {
                format!(
                    "pub use crate::__{prefix}_{} as {name};\n",
                    name.trim_start_matches("r#")
                )
            })
            .collect()
    }

    /// The path of the exported macro that a bare `name` means in module `id`.
    fn exported_path(&self, id: Id, name: &str, is_own_only: bool) -> Option<String> {
        let (modules, module) = (self.modules, &self.modules.all[id]);
        let is_exporter = |&other: &Id| {
            let library = modules.all[other].library;
            let is_in_scope =
                library == module.library || (!is_own_only && is_macro_use(modules, id, other));
            library != 0
                && is_in_scope
                && self.needs.live.contains(&other)
                && modules.exporter(library, name) == Some(other)
        };
        let exporter = modules
            .macros
            .get(name)?
            .iter()
            .copied()
            .find(is_exporter)?;
        (exporter == id || module.macro_named(name).is_none())
            .then(|| format!("crate::{}::{name}", modules.library_of(exporter).name))
    }

    /// The bundle's name for the crate that module `id` calls `name`.
    fn bundled_crate(&self, id: Id, name: &str) -> Option<&str> {
        let library = &self.modules.libraries[*self.modules.library_of(id).externs.get(name)?];
        library.root.map(|_| library.name.as_str())
    }

    /// What the first word of a path becomes, if it changes.
    fn start_of_path(&self, id: Id, word: &str) -> Option<String> {
        let library = &self.modules.library_of(id).name;
        if word == "crate" {
            return (!library.is_empty()).then(|| format!("crate::{library}"));
        }
        let own = self
            .bundled_crate(id, word)
            .filter(|own| id != 0 || *own != word)?;
        let shadow = self.modules.find(id, word, &mut Trail::default()).flatten();
        shadow
            .is_none_or(|shadow| self.modules.all[shadow].parent.is_none())
            .then(|| format!("crate::{own}"))
    }

    /// Mends paths, macros' names and features, and drops a library's doc comments. `is_tail` says
    /// that the tokens are in the braces after a `::`.
    fn rewrite(&mut self, id: Id, tokens: &[Token], is_tail: bool, edits: &mut Edits) {
        let (module, library) = (&self.modules.all[id], self.modules.library_of(id));
        for (at, token) in tokens.iter().enumerate() {
            let [earlier, before, after] =
                [at.wrapping_sub(2), at.wrapping_sub(1), at + 1].map(|at| text_at(tokens, at));
            let is_absolute = before == "::"
                && (at < 2 || earlier == "use" || !(tokens[at - 2].is_word() || earlier == ">"));
            let is_first = !is_tail
                && before != "."
                && (before != "::" || is_absolute)
                && (before != "$" || token.text == "crate");
            match token.text.as_str() {
                "[" if !module.is_solution
                    && before == "#"
                    && text_at(&token.inner, 0) == "doc"
                    && token.inner.iter().all(|inner| inner.text != "$") =>
                {
                    edits.remove(&module.text, tokens[at - 1].place.start..token.place.end);
                }
                "(" if module.library != 0
                    && (["cfg", "cfg_attr"].contains(&before)
                        || (earlier, before) == ("cfg", "!")) =>
                {
                    super::tokens::each_level(&token.inner, &mut |level| {
                        for three in level
                            .windows(3)
                            .filter(|three| three[0].text == "feature" && three[1].text == "=")
                        {
                            let is_on = library
                                .features
                                .iter()
                                .any(|name| Some(name.as_str()) == three[2].string());
                            edits.replace(
                                three[0].place.start..three[2].place.end,
                                if is_on { "all()" } else { "any()" },
                            );
                        }
                    });
                }
                "(" | "[" | "{" => {
                    self.rewrite(id, &token.inner, token.text == "{" && before == "::", edits)
                }
                "gen" if library.is_before_2024 && before != "$" => {
                    edits.replace(token.place.clone(), "r#gen")
                }
                word if is_first && (after == "::" || before == "use") => {
                    let absolute = self
                        .bundled_crate(id, word)
                        .filter(|_| is_absolute)
                        .map(|own| format!("crate::{own}"));
                    if let Some(start) = absolute.or(self.start_of_path(id, word)) {
                        edits.replace(
                            tokens[at - usize::from(is_absolute)].place.start..token.place.end,
                            start,
                        );
                    }
                }
                word if is_first
                    && after == "!"
                    && ["(", "[", "{"].contains(&text_at(tokens, at + 2)) =>
                {
                    let is_imported = module.imports.iter().any(|import| import.alias == word);
                    match self.exported_path(id, word, false) {
                        Some(path) if id != 0 => edits.replace(token.place.clone(), path),
                        Some(path) if !is_imported => {
                            self.root_lines.extend([format!("use {path};")])
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }
}
