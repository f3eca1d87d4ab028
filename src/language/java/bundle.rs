//! Joins a solution and its helper classes in the unnamed package, under a public class `Main`.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use crate::files::{Fingerprint, resolve, stem, walk};
use crate::language::bundle::{Edits, without_doc_comments};
use crate::language::family::Unit;
use crate::language::inputs::class_path;
use crate::language::java_classes::{CLASS_KEYWORDS, Classes, java_tokens, package_name};
use crate::language::lexer::Syntax;
use crate::language::source_file::read_source;

/// What a bundle needs to know of one source.
#[derive(Default)]
struct Outline<'a> {
    text: &'a str,
    package: Option<(&'a str, Range<usize>)>,
    /// Each with the name that it imports. That of a wildcard ends in a dot.
    imports: Vec<(&'a str, Range<usize>)>,
    /// The words outside the package and the imports.
    words: Vec<&'a str>,
    /// The `public` of each class at the top.
    publics: Vec<&'a str>,
    /// Where each class at the top starts, by its name.
    classes: HashMap<&'a str, usize>,
    /// The names that those classes declare, each with whether it is static.
    members: HashMap<&'a str, bool>,
}

impl<'a> Outline<'a> {
    fn of(text: &'a str) -> Self {
        let mut outline = Self {
            text,
            ..Self::default()
        };
        let (mut depth, mut statement) = (0, Vec::<&str>::new());
        for (token, _) in java_tokens(text) {
            let last = statement.last().copied().unwrap_or_default();
            let is_class = CLASS_KEYWORDS.contains(&last);
            match (depth, token, &statement[..]) {
                (0, ";", [first @ ("package" | "import"), .., name]) => {
                    let name = if *name == "*" {
                        statement[statement.len() - 2]
                    } else {
                        name
                    };
                    let entry = (name, outline.place(first).start..outline.place(token).end);
                    match *first {
                        "package" => outline.package = Some(entry),
                        _ => outline.imports.push(entry),
                    }
                }
                (0, _, ["package" | "import", ..]) => {}
                (0, "public", _) => outline.publics.push(token),
                (0, ..) if is_class => {
                    let start = statement
                        .iter()
                        .find(|word| ["public", "final", "abstract", last].contains(word));
                    outline
                        .classes
                        .insert(token, outline.place(start.unwrap_or(&last)).start);
                }
                (1, ..)
                    if (is_class || ["(", "=", ";"].contains(&token))
                        && !statement.contains(&"=")
                        && !statement.contains(&"(") =>
                {
                    outline.members.insert(
                        if is_class { token } else { last },
                        is_class || statement.contains(&"static"),
                    );
                }
                _ => outline.words.push(token),
            }
            depth += i32::from(token == "{") - i32::from(token == "}");
            statement.push(token);
            if ["{", "}", ";"].contains(&token) {
                statement.clear();
            }
        }
        outline
    }

    fn place(&self, token: &str) -> Range<usize> {
        let start = token.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + token.len()
    }

    /// The class at the top of this source that `name` starts with, in full; and what follows that.
    fn class_in<'b>(&self, name: &'b str) -> Option<(&'b str, &'b str)> {
        let inside = name
            .strip_prefix(self.package.as_ref()?.0)?
            .strip_prefix('.')?;
        let (class, rest) = inside.split_once('.').unwrap_or((inside, ""));
        self.classes.contains_key(class).then_some((class, rest))
    }
}

/// The solution's text, then that of each class that it names, and so on.
fn needed_texts(unit: Unit, inputs: &Fingerprint) -> Vec<String> {
    let on_class_path =
        class_path(unit.recipe, unit.tools.root).flat_map(|entry| walk(&entry).unwrap_or_default());

    let paths = inputs
        .paths()
        .map(Into::into)
        .chain(on_class_path)
        .filter(|path| {
            unit.recipe.language.owns(path)
                && path.is_file()
                && !unit.is_given(path)
                && *path != resolve(&unit.source.path)
        });
    let mut others: Vec<(String, String)> = paths
        .map(|path| (stem(&path), read_source(&path)))
        .collect();
    let mut texts = vec![read_source(&unit.source.path)];
    loop {
        let outlines: Vec<Outline> = texts.iter().map(|text| Outline::of(text)).collect();
        let is_needed = |(name, text): &(String, String)| {
            let package = package_name(text);
            let full = package.map(|package| format!("{package}.{name}"));
            let names_it = |user: &Outline| {
                let imports = || user.imports.iter().map(|import| import.0);
                let is_visible = user.package.as_ref().map(|own| own.0) == package
                    || imports()
                        .any(|import| import.strip_suffix('.') == package && package.is_some());
                let is_hidden = user.members.contains_key(name.as_str())
                    || imports().any(|import| import.rsplit('.').next() == Some(name));
                let starts = |word: &str, start: &str| {
                    word.strip_prefix(start)
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                };
                (is_visible && !is_hidden && user.words.iter().any(|word| starts(word, name)))
                    || full.as_ref().is_some_and(|full| {
                        imports()
                            .chain(user.words.iter().copied())
                            .any(|word| starts(word, full))
                    })
            };
            outlines
                .iter()
                .all(|outline| !outline.classes.contains_key(name.as_str()))
                && outlines.iter().any(names_it)
        };
        match others.iter().position(is_needed) {
            Some(place) => texts.push(without_doc_comments(&others.remove(place).1, Syntax::Java)),
            None => return texts,
        }
    }
}

/// The bundle of a solution that was built from `inputs`.
pub fn bundle(unit: Unit, inputs: &Fingerprint) -> String {
    let texts = needed_texts(unit, inputs);
    let all: Vec<Outline> = texts.iter().map(|text| Outline::of(text)).collect();
    let started = Classes::of(&texts[0])
        .main
        .filter(|_| unit.source.included.is_empty())
        .unwrap_or_default();
    let main = started
        .rsplit('.')
        .next()
        .and_then(|name| name.split('$').next())
        .unwrap_or_default();
    let local = |name| {
        all.iter()
            .find_map(|outline| Some((outline, outline.class_in(name)?)))
    };
    let mut imports: BTreeSet<&str> = BTreeSet::new();

    let mut parts = Vec::new();
    for (number, outline) in all.iter().enumerate() {
        let (text, mut edits) = (outline.text, Edits::default());
        outline
            .package
            .iter()
            .for_each(|(_, place)| edits.remove(text, place.clone()));
        // Nothing can be imported from the unnamed package, so members are named by their class.
        let mut owners: HashMap<&str, &str> = HashMap::new();
        for (name, place) in &outline.imports {
            let is_local = local(name).is_some()
                || all.iter().any(|other| {
                    other
                        .package
                        .as_ref()
                        .is_some_and(|package| name.strip_suffix('.') == Some(package.0))
                });
            if let Some((owner, (class, member))) = local(name) {
                let members = owner.members.iter().filter(|&(own, &is_static)| {
                    is_static && (name.ends_with('.') || *own == member)
                });
                owners.extend(
                    members
                        .map(|(own, _)| (*own, class))
                        .filter(|(own, _)| !outline.members.contains_key(own)),
                );
            }
            if is_local || number > 0 {
                edits.remove(text, place.clone());
                imports.extend(
                    Some(&text[place.clone()]).filter(|line| !is_local && !texts[0].contains(line)),
                );
            }
        }
        let mut previous = "";
        for (token, _) in java_tokens(text) {
            let short = local(token).map_or(token, |(_, (class, rest))| {
                &token[token.len() - rest.len() - usize::from(!rest.is_empty()) - class.len()..]
            });
            let head = short.split('.').next().unwrap_or_default();
            let new = match owners
                .get(head)
                .filter(|_| previous != ":" || !text[..outline.place(token).start].ends_with("::"))
            {
                Some(class) => format!("{class}.{short}"),
                None if head == main && !main.is_empty() => short.replacen(main, "Main", 1),
                None => short.to_owned(),
            };
            if new != token {
                edits.replace(outline.place(token), new);
            }
            previous = token;
        }
        let own = outline.classes.get(main).copied().filter(|_| number == 0);
        for place in outline
            .publics
            .iter()
            .map(|word| outline.place(word))
            .filter(|place| Some(place.start) != own && (number > 0 || own.is_some()))
        {
            edits.replace(
                place.start..text.len() - text[place.end..].trim_start().len(),
                "",
            );
        }
        if let Some(start) = own.filter(|&start| {
            (main != "Main" || all.len() > 1) && !text[start..].starts_with("public")
        }) {
            edits.replace(start..start, "public ");
        }
        parts.push(edits.apply(text, 0..text.len()));
    }
    let helpers = parts[1..].iter().map(|part| format!("\n{}\n", part.trim()));
    imports
        .iter()
        .map(|line| format!("{line}\n"))
        .chain([parts[0].clone()])
        .chain(helpers)
        .collect()
}
