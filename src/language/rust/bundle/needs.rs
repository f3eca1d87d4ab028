//! Which modules and re-exports a solution needs. It goes by names alone, and errs towards keeping.

use std::collections::{BTreeSet, HashSet};

use super::modules::{Id, Modules, Trail, is_macro_call};
use super::tokens::{Item, Token, each_level, items, text_at, words_in};

/// What goes into a bundle.
#[derive(Default)]
pub struct Needs {
    /// The modules whose code is needed.
    pub live: BTreeSet<Id>,
    /// Those, and the ones that only hold or re-export them.
    pub present: BTreeSet<Id>,
    pub imports: HashSet<(Id, usize)>,
    /// The crates that stay outside.
    pub outside: BTreeSet<usize>,
    /// Every word of the live modules.
    words: HashSet<String>,
    waiting: Vec<Id>,
}

/// The names of the functions, constants and types in the braces that end `tokens`.
fn members(tokens: &[Token]) -> Vec<String> {
    let inner = items(
        tokens
            .last()
            .map(|body| body.inner.clone())
            .unwrap_or_default(),
    );
    let name = |item: &Item| {
        item.name()
            .map_or(is_macro_call(item).then_some("fn"), Some)
            .map(str::to_owned)
    };
    inner.iter().filter_map(name).collect()
}

impl Needs {
    /// With `keeps_all`, every module of a crate that is used at all is needed.
    pub fn of(modules: &Modules, keeps_all: bool) -> Self {
        let ids = || 0..modules.all.len();
        let traits = modules
            .all
            .iter()
            .flat_map(|module| module.code())
            .filter(|item| item.keyword() == "trait");
        let traits: Vec<(String, Vec<String>)> = traits
            .filter_map(|item| Some((item.name()?.to_owned(), members(item.bare()))))
            .collect();
        let mut needs = Self {
            waiting: ids().filter(|&id| modules.all[id].is_solution).collect(),
            ..Self::default()
        };
        while !needs.waiting.is_empty() {
            while let Some(id) = needs.waiting.pop() {
                if needs.live.insert(id) {
                    needs.read(modules, id, &traits, keeps_all);
                }
            }
            let is_used = |id: Id| {
                modules
                    .library_of(id)
                    .root
                    .is_some_and(|root| needs.present.contains(&root))
            };
            needs.waiting = ids()
                .filter(|&id| {
                    !needs.live.contains(&id)
                        && is_used(id)
                        && (keeps_all || needs.wants_impl_in(modules, id))
                })
                .collect();
        }
        needs
    }

    fn take(&mut self, modules: &Modules, trail: Trail) {
        for id in trail
            .passed
            .iter()
            .chain(&trail.owners)
            .chain(trail.imports.iter().map(|(id, _)| id))
        {
            self.present.extend(modules.ancestors(Some(*id)));
        }
        self.waiting.extend(trail.owners);
        self.imports.extend(trail.imports);
        self.outside.extend(trail.outside);
    }

    /// Takes all that the code of module `id` names.
    fn read(
        &mut self,
        modules: &Modules,
        id: Id,
        traits: &[(String, Vec<String>)],
        keeps_all: bool,
    ) {
        let module = &modules.all[id];
        self.present.extend(modules.ancestors(Some(id)));
        let (mut paths, mut words) = (HashSet::<Vec<String>>::new(), HashSet::new());
        for tokens in module
            .code()
            .flat_map(|item| [&item.attributes, &item.body])
        {
            words.extend(words_in(tokens));
            each_level(tokens, &mut |level| {
                let is_path = |pair: &[Token]| {
                    pair[0].is_word() != pair[1].is_word()
                        && pair.iter().any(|token| token.text == "::")
                };
                for at in (0..level.len())
                    .filter(|&at| level[at].is_word() && text_at(level, at.wrapping_sub(1)) != ".")
                {
                    let continues = at > 1
                        && level[at - 1].text == "::"
                        && level[at - 2].is_word()
                        && !["use", "in", "return", "as", "mut", "for", "impl"]
                            .contains(&text_at(level, at - 2));
                    let end = at
                        + 1
                        + level[at..]
                            .windows(2)
                            .take_while(|pair| is_path(pair))
                            .count();
                    let path: Vec<String> = level[at..end]
                        .iter()
                        .filter(|token| token.is_word())
                        .map(|token| token.text.clone())
                        .collect();
                    let is_call = text_at(level, end) == "!";
                    // A macro can be in scope with no import.
                    if is_call
                        && end == at + 1
                        && !continues
                        && modules.trail(id, &path).owners.is_empty()
                    {
                        let definers = modules.macros.get(&path[0]).into_iter().flatten();
                        self.waiting.extend(definers.filter(|&&other| {
                            modules.all[other].library == module.library
                                || is_macro_use(modules, id, other)
                        }));
                    }
                    // A lone word that is a module's or a crate's name is a variable.
                    if !continues
                        && (path.len() > 1
                            || is_call
                            || !modules.library_of(id).externs.contains_key(&path[0]))
                    {
                        paths.insert(path);
                    }
                }
            });
        }
        // A trait is used through its methods.
        let used = traits
            .iter()
            .filter(|(_, members)| members.iter().any(|member| words.contains(member.as_str())));
        paths.extend(used.map(|(name, _)| vec![name.clone()]));
        paths
            .iter()
            .for_each(|path| self.take(modules, modules.trail(id, path)));
        self.words.extend(words.into_iter().map(str::to_owned));

        for (at, import) in module.imports.iter().enumerate() {
            let is_export = import
                .item
                .is_some_and(|item| text_at(&module.items[item].body, 0) == "pub");
            if keeps_all
                || module.is_solution
                || !is_export
                || import.alias == "_"
                || ["std", "core", "alloc"].contains(&import.path[0].as_str())
            {
                let mut trail = Trail::default();
                trail.imports.push((id, at));
                let target = modules.follow(id, &import.path, &mut trail);
                trail.owners.extend(target.filter(|_| import.alias == "*"));
                self.take(modules, trail);
            }
        }
    }

    /// Whether module `id`, which nothing names, has an `impl` for things that are needed.
    fn wants_impl_in(&self, modules: &Modules, id: Id) -> bool {
        let module = &modules.all[id];
        let is_dropped = |name: &str| {
            let owners = modules.trail(id, &[name.to_owned()]).owners;
            !owners.is_empty()
                && !owners.iter().any(|owner| {
                    self.live.contains(owner) || (*owner == id && !module.defined.contains(name))
                })
        };
        let is_wanted = |tokens: &[Token]| {
            let header = &tokens[..tokens
                .iter()
                .position(|token| token.text == "{")
                .unwrap_or(tokens.len())];
            let is_inherent = header.iter().all(|token| token.text != "for");
            let is_path_dropped = || {
                header.windows(3).any(|three| {
                    three[1].text == "::"
                        && ends_in_dropped(modules, id, header, &three[2], &self.live)
                })
            };
            !words_in(header).into_iter().any(is_dropped)
                && !is_path_dropped()
                && (!is_inherent
                    || members(&tokens[..tokens.len().min(header.len() + 1)])
                        .iter()
                        .any(|name| self.words.contains(name)))
        };
        let impls_in = |tokens: &[Token]| {
            let mut is_any = false;
            each_level(tokens, &mut |level| {
                is_any |=
                    (0..level.len()).any(|at| level[at].text == "impl" && is_wanted(&level[at..]))
            });
            is_any
        };
        module.code().any(|item| match item.keyword() {
            "impl" => is_wanted(item.bare()),
            "const" => item.name() == Some("_") && impls_in(item.bare()),
            _ if is_macro_call(item) => {
                let name = item
                    .bare()
                    .iter()
                    .take_while(|token| token.text != "!")
                    .last()
                    .map_or("", |name| &name.text);
                let mut definitions = modules
                    .macros
                    .get(name)
                    .into_iter()
                    .flatten()
                    .filter(|&&other| other == id || module.macro_named(name).is_none())
                    .filter_map(|&other| modules.all[other].macro_named(name));
                let arguments = words_in(&item.bare()[1..]);
                !arguments.iter().any(|word| module.defined.contains(*word))
                    && (impls_in(item.bare())
                        || definitions.any(|definition| impls_in(definition.bare())))
            }
            _ => false,
        })
    }
}

/// Whether the path in `header` that has `last` in it leads to a module that is not live.
fn ends_in_dropped(
    modules: &Modules,
    id: Id,
    header: &[Token],
    last: &Token,
    live: &BTreeSet<Id>,
) -> bool {
    let before = header
        .iter()
        .rev()
        .skip_while(|token| token.place != last.place)
        .collect::<Vec<_>>();
    let mut path: Vec<String> = before
        .chunks(2)
        .scan(true, |goes_on, pair| {
            std::mem::replace(goes_on, pair.get(1).is_some_and(|token| token.text == "::"))
                .then(|| pair[0].text.clone())
        })
        .collect();
    path.reverse();
    let owners = modules.trail(id, &path).owners;
    !owners.is_empty() && !owners.iter().any(|owner| live.contains(owner))
}

/// Whether the crate of `user` says `#[macro_use] extern crate` of the crate of `definer`.
pub fn is_macro_use(modules: &Modules, user: Id, definer: Id) -> bool {
    let library = modules.library_of(user);
    let mut items = library
        .root
        .into_iter()
        .flat_map(|root| modules.all[root].code());
    items.any(|item| {
        item.keyword() == "extern"
            && item.has("macro_use")
            && library.externs.get(text_at(item.bare(), 2)) == Some(&modules.all[definer].library)
    })
}
