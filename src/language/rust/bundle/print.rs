//! Writes the needed modules as one crate, in which each library is a module at the root.

use std::collections::BTreeSet;

use super::items::Item;
use super::modules::{Id, Import, Meaning, Modules, Trail};
use super::needs::Needs;
use super::tokens::{Token, last_text, levels, text_at};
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
        let module = &self.modules.all[id];
        let mut edits = Edits::default();
        let mut previous_end = module.span.start;
        for (index, item) in module.items.iter().enumerate() {
            let is_kept = if module.inactive.contains(&index) {
                module.is_solution
            } else {
                self.item(id, index, &mut edits)
            };
            if !is_kept && (module.is_solution || index == 0) {
                edits.remove(&module.text, item.span.clone());
            } else if !is_kept {
                edits.replace(previous_end..item.span.end, "");
            }
            previous_end = item.span.end;
        }
        edits.apply(&module.text, module.span.clone())
    }

    /// Rewrites an active item. Returns whether it stays.
    fn item(&mut self, id: Id, index: usize, edits: &mut Edits) -> bool {
        let module = &self.modules.all[id];
        let item = &module.items[index];
        let child = module.children.get(&index);
        let is_kept = if let Some(&child) = child {
            self.child(id, item, child, edits)
        } else if item.keyword() == "use" {
            self.import(id, index, edits)
        } else if let Some(name) = item.extern_crate() {
            self.extern_crate(id, index, name, edits)
        } else if item.body.is_empty() {
            module.is_solution || item.has("allow") || item.has("cfg") || item.has("macro_use")
        } else {
            self.needs.live.contains(&id)
        };
        if is_kept {
            self.export(id, item, edits);
            self.rewrite(id, &item.attributes, false, edits);
            let own = item.body.len() - usize::from(child.is_some());
            self.rewrite(id, &item.body[..own], false, edits);
        }
        is_kept
    }

    /// Puts a module in place of its declaration. Returns whether that stays.
    fn child(&mut self, id: Id, item: &Item, child: Id, edits: &mut Edits) -> bool {
        if !self.needs.present.contains(&child) {
            return false;
        }
        let text = &self.modules.all[id].text;
        let inner = &self.modules.all[child];
        let body = self.module(child);
        if inner.is_solution {
            edits.replace(inner.span.clone(), body);
            return true;
        }
        // Macros are seen only below their definitions, so a module that shares them cannot move.
        let shares_macros = item.has("macro_use")
            || inner
                .items
                .iter()
                .any(|item| item.has("macro_use") && item.body.is_empty());
        if id != 0 || shares_macros {
            fill_declaration(item, &body, text, edits);
            return true;
        }
        let mut own = Edits::default();
        fill_declaration(item, &body, text, &mut own);
        self.moved.push(own.apply(text, item.span.clone()));
        false
    }

    /// The imports of an item of module `id` that are needed.
    fn needed_imports(&self, id: Id, item: usize) -> Vec<&Import> {
        let mut needed = Vec::new();
        for (index, import) in self.modules.all[id].imports.iter().enumerate() {
            if import.item == Some(item) && self.needs.imports.contains(&(id, index)) {
                needed.push(import);
            }
        }
        needed
    }

    /// Writes a `use` with only its needed paths. Returns whether it has any.
    fn import(&self, id: Id, index: usize, edits: &mut Edits) -> bool {
        let module = &self.modules.all[id];
        let item = &module.items[index];
        let needed = self.needed_imports(id, index);
        let trees: Vec<String> = needed
            .iter()
            .filter_map(|one| self.use_tree(id, one))
            .collect();
        let all = module.imports.iter().filter(|one| one.item == Some(index));
        let is_changed = trees.len() < all.count()
            || needed
                .iter()
                .any(|one| self.imported_macro(id, one).is_some());
        if is_changed && let [_, first, ..] = item.bare() {
            let list = match &trees[..] {
                [only] => format!("{only};"),
                _ => format!("{{{}}};", trees.join(", ")),
            };
            edits.replace(first.span.start..item.span.end, list);
        }
        !trees.is_empty()
    }

    /// The text of one import in the bundle. `None` if the module has that name already.
    fn use_tree(&self, id: Id, import: &Import) -> Option<String> {
        let mut path = import.path.clone();
        let is_renamed = path.last() != Some(&import.alias);
        if let Some(exported) = self.imported_macro(id, import) {
            if self.modules.all[id].parent.is_none() && !is_renamed {
                return None;
            }
            path[0] = exported;
        } else if let Some(start) = self.start_of_path(id, &path[0]) {
            path[0] = start;
        } else if id == 0
            && path.len() == 1
            && !is_renamed
            && self.bundled_crate(id, &path[0]).is_some()
        {
            return None;
        }
        let path = path.join("::");
        Some(match import.alias.as_str() {
            "*" => format!("{path}::*"),
            alias if is_renamed => format!("{path} as {alias}"),
            _ => path,
        })
    }

    /// The new path of an import that is the bare name of a macro that its own crate exports.
    fn imported_macro(&self, id: Id, import: &Import) -> Option<String> {
        let [name] = &import.path[..] else {
            return None;
        };
        let library = self.modules.all[id].library;
        self.exported_path(id, name, |definer| {
            self.modules.all[definer].library == library
        })
    }

    /// A bundled crate needs no such item, and any other needs it at the root. Returns whether it stays.
    fn extern_crate(&mut self, id: Id, index: usize, name: &str, edits: &mut Edits) -> bool {
        let module = &self.modules.all[id];
        let item = &module.items[index];
        if let Some(own) = self.bundled_crate(id, name) {
            let alias = item.bare().get(4).map_or(name, |alias| &alias.text);
            let span = item.bare()[0].span.start..item.span.end;
            edits.replace(span, format!("use crate::{own} as {alias};"));
            for attribute in item.attribute_spans("macro_use") {
                edits.replace(attribute, "");
            }
            return !self.needed_imports(id, index).is_empty() && (id != 0 || alias != own);
        }
        if module.library == 0 {
            return true;
        }
        let is_at_root = matches!(name, "std" | "core")
            || self.modules.all[0]
                .code()
                .any(|own| own.extern_crate() == Some(name));
        if !is_at_root {
            self.root_lines
                .insert(module.text[item.span.clone()].to_owned());
        }
        false
    }

    /// An exported macro lands at the bundle's root, so it gets a unique name there.
    fn export(&self, id: Id, item: &Item, edits: &mut Edits) {
        let library = &self.modules.library_of(id).name;
        if item.has("macro_export")
            && !library.is_empty()
            && let [_, _, name, ..] = item.bare()
        {
            edits.replace(name.span.clone(), unique_macro_name(library, &name.text));
            for attribute in item.attributes_named("macro_export") {
                edits.replace(attribute.span.clone(), "[macro_export]");
            }
        }
    }

    /// The lines that give a library's exported macros their names again.
    pub fn exports(&self, library: usize) -> String {
        let mut lines = String::new();
        for name in BTreeSet::from_iter(self.modules.macros.keys()) {
            let exporter = self.modules.exporter(library, name);
            if exporter.is_some_and(|id| self.needs.live.contains(&id)) {
                let unique = unique_macro_name(&self.modules.libraries[library].name, name);
                lines += &format!("pub use crate::{unique} as {name};\n");
            }
        }
        lines
    }

    /// The path of the exported macro that a bare `name` means in module `id`.
    fn exported_path(
        &self,
        id: Id,
        name: &str,
        is_in_scope: impl Fn(Id) -> bool,
    ) -> Option<String> {
        let modules = self.modules;
        let exporter = modules.macros.get(name)?.iter().copied().find(|&definer| {
            let library = modules.all[definer].library;
            library != 0
                && is_in_scope(definer)
                && self.needs.live.contains(&definer)
                && modules.exporter(library, name) == Some(definer)
        })?;
        if exporter != id && modules.all[id].macro_named(name).is_some() {
            return None;
        }
        Some(format!(
            "crate::{}::{name}",
            modules.library_of(exporter).name
        ))
    }

    /// The bundle's name for the crate that module `id` calls `name`.
    fn bundled_crate(&self, id: Id, name: &str) -> Option<&str> {
        let index = self.modules.library_of(id).externs.get(name)?;
        let library = &self.modules.libraries[*index];
        library.root.map(|_| library.name.as_str())
    }

    /// What the first word of a path becomes, if it changes.
    fn start_of_path(&self, id: Id, word: &str) -> Option<String> {
        let library = &self.modules.library_of(id).name;
        if word == "crate" && !library.is_empty() {
            return Some(format!("crate::{library}"));
        }
        let own = self.bundled_crate(id, word)?;
        if id == 0 && own == word {
            return None;
        }
        match self.modules.find(id, word, &mut Trail::default()) {
            // A module with the crate's name hides the crate.
            Meaning::Module(module) if self.modules.all[module].parent.is_some() => None,
            _ => Some(format!("crate::{own}")),
        }
    }

    /// Updates paths, macros' names and features, and drops a library's doc comments. `is_tail` says
    /// that the tokens are in the braces after a `::`.
    fn rewrite(&mut self, id: Id, tokens: &[Token], is_tail: bool, edits: &mut Edits) {
        let module = &self.modules.all[id];
        let library = self.modules.library_of(id);
        for (at, token) in tokens.iter().enumerate() {
            let before = last_text(&tokens[..at]);
            match token.text.as_str() {
                "[" if !module.is_solution && before == "#" && is_plain_doc(token) => {
                    edits.remove(&module.text, tokens[at - 1].span.start..token.span.end);
                }
                "(" if module.library != 0 && ends_with_cfg(&tokens[..at]) => {
                    resolve_features(&token.inner, &library.features, edits);
                }
                "(" | "[" | "{" => {
                    self.rewrite(id, &token.inner, token.text == "{" && before == "::", edits);
                }
                "gen" if library.is_before_2024 && before != "$" => {
                    edits.replace(token.span.clone(), "r#gen");
                }
                _ if !is_tail => self.rewrite_word(id, tokens, at, edits),
                _ => {}
            }
        }
    }

    /// Rewrites the token at `at`, if it starts a path or calls a macro.
    fn rewrite_word(&mut self, id: Id, tokens: &[Token], at: usize, edits: &mut Edits) {
        let Token {
            text: word, span, ..
        } = &tokens[at];
        let before = last_text(&tokens[..at]);
        let after = text_at(tokens, at + 1);
        let is_absolute = before == "::" && !ends_with_path(&tokens[..at - 1]);
        if before == "." || (before == "::" && !is_absolute) || (before == "$" && word != "crate") {
            return;
        }
        if after == "::" || before == "use" {
            let start = match self.bundled_crate(id, word) {
                Some(own) if is_absolute => Some(format!("crate::{own}")),
                _ => self.start_of_path(id, word),
            };
            if let Some(start) = start {
                let first = &tokens[at - usize::from(is_absolute)];
                edits.replace(first.span.start..span.end, start);
            }
        } else if after == "!" && matches!(text_at(tokens, at + 2), "(" | "[" | "{") {
            let modules = self.modules;
            let is_imported = modules.all[id].imports.iter().any(|one| one.alias == *word);
            match self.exported_path(id, word, |definer| modules.sees_macros_of(id, definer)) {
                Some(path) if id != 0 => edits.replace(span.clone(), path),
                Some(path) if !is_imported => _ = self.root_lines.insert(format!("use {path};")),
                _ => {}
            }
        }
    }
}

/// Gives the `mod` item its `body`, and removes its `#[path]`.
fn fill_declaration(item: &Item, body: &str, text: &str, edits: &mut Edits) {
    if let Some(last) = item.body.last() {
        let space = if last.text == ";" { " " } else { "" };
        edits.replace(last.span.clone(), format!("{space}{{\n{}\n}}", body.trim()));
    }
    for attribute in item.attribute_spans("path") {
        edits.remove_with_space(text, attribute);
    }
}

fn unique_macro_name(library: &str, name: &str) -> String {
    format!("__{library}_{}", name.trim_start_matches("r#"))
}

/// Whether the brackets of an attribute hold a doc comment with no macro variable in it.
fn is_plain_doc(brackets: &Token) -> bool {
    text_at(&brackets.inner, 0) == "doc" && brackets.inner.iter().all(|token| token.text != "$")
}

fn ends_with_cfg(tokens: &[Token]) -> bool {
    match tokens {
        [.., name, bang] if bang.text == "!" => name.text == "cfg",
        _ => matches!(last_text(tokens), "cfg" | "cfg_attr"),
    }
}

/// Whether a `::` after `tokens` continues a path, and does not start one.
fn ends_with_path(tokens: &[Token]) -> bool {
    tokens
        .last()
        .is_some_and(|last| last.text == ">" || (last.is_word() && last.text != "use"))
}

/// Replaces each `feature = "name"` in a condition by one that is always true, or always false.
fn resolve_features(condition: &[Token], features: &[String], edits: &mut Edits) {
    for three in levels(condition).iter().flat_map(|level| level.windows(3)) {
        if let [key, equals, name] = three
            && key.text == "feature"
            && equals.text == "="
        {
            let is_on = features
                .iter()
                .any(|own| Some(own.as_str()) == name.string());
            edits.replace(
                key.span.start..name.span.end,
                if is_on { "all()" } else { "any()" },
            );
        }
    }
}
