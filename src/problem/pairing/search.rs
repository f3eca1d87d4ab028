//! Finds the programs that a case's path names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::claim::Owner;
use super::classify::Place;
use super::names::{
    has_several_ids, id_form, id_of, is_case_word, is_language, is_letter, is_tool_word, key,
    leading_names, may_be_language, names_no_problem, only_describes, path_names, plain_stem,
    subjects,
};
use super::shape::MAX_SOLUTIONS;

/// More programs of one name than this are a tie. Comparing each with every case takes too long.
const MAX_CANDIDATES: usize = 30;

/// In place of a folder's name.
const ANY_FOLDER: String = String::new();

/// The programs, by their names.
#[derive(Default)]
pub struct Names<'a> {
    places: &'a [Place<'a>],
    /// By a place and a stem. Sources that are not programs count too.
    in_place: HashMap<(usize, String), Vec<Owner>>,
    /// By the name of a folder in their path, and their own name.
    anywhere: HashMap<(String, String), Vec<Owner>>,
    /// The first program of each owner.
    programs: HashMap<Owner, &'a Path>,
    /// The names in each place's path.
    paths: Vec<Vec<String>>,
    /// The name of each folder that has programs under it.
    program_folders: HashSet<String>,
}

impl<'a> Names<'a> {
    pub fn of(places: &'a [Place]) -> Self {
        let mut names = Self {
            places,
            ..Self::default()
        };
        for (index, place) in places.iter().enumerate() {
            let path = path_names(places[0].path, place.path);
            names
                .paths
                .push(path.iter().map(|name| key(name)).collect());
            for stem in place.sources.all().map(|it| plain_stem(&it.path)) {
                let owners = names.in_place.entry((index, key(&stem))).or_default();
                Owner::new(index, Some(stem)).add_to(owners);
            }
            if place.has_programs() {
                names.program_folders.extend(names.paths[index].clone());
                names.add_programs(index, &path);
                names.add_ids(index);
            }
        }
        names
    }

    /// A program goes by its stem, and by its folder's name if it is the only problem there.
    fn add_programs(&mut self, index: usize, path: &[String]) {
        let place = &self.places[index];
        self.programs
            .insert(Owner::new(index, None), &place.solutions[0].path);
        if path.iter().any(|name| is_tool_word(name)) {
            return;
        }
        let stems: Vec<String> = place
            .solutions
            .iter()
            .map(|it| plain_stem(&it.path))
            .collect();
        let are_few = stems.len() <= MAX_SOLUTIONS && !has_several_ids(&stems);
        let folder = path
            .iter()
            .rfind(|name| !is_language(name) && !only_describes(name));
        if let Some(folder) = folder
            && (are_few || place.has_clear_default())
        {
            self.add(key(folder), &Owner::new(index, None));
        }
        for (stem, source) in stems.into_iter().zip(&place.solutions) {
            if !only_describes(&stem) {
                let owner = Owner::new(index, Some(stem.clone()));
                self.add(key(&stem), &owner);
                self.programs.entry(owner).or_insert(&source.path);
            }
        }
    }

    /// `a_maze.py` also goes by `a`, unless another source does, or may solve the same problem.
    fn add_ids(&mut self, index: usize) {
        let programs = self.places[index].solutions.iter();
        let stems: BTreeSet<String> = programs.map(|it| plain_stem(&it.path)).collect();
        let mut by_id: HashMap<&str, Vec<Owner>> = HashMap::new();
        for stem in &stems {
            if let Some(id) = id_of(stem) {
                let owner = Owner::new(index, Some(stem.clone()));
                by_id.entry(id).or_default().push(owner);
            }
        }
        if stems.len() > 1 && by_id.len() < 2 {
            return;
        }
        for (id, owners) in by_id.into_iter().filter(|(_, owners)| owners.len() == 1) {
            self.in_place.entry((index, key(id))).or_insert(owners);
        }
    }

    fn add(&mut self, name: String, owner: &Owner) {
        for folder in self.paths[owner.place].iter().cloned().chain([ANY_FOLDER]) {
            owner.add_to(self.anywhere.entry((folder, name.clone())).or_default());
        }
    }

    pub fn program(&self, owner: &Owner) -> Option<&'a Path> {
        self.programs.get(owner).copied()
    }

    /// The sources of `place` whose stem starts the case's plain name, or one of its folders'.
    pub fn in_place(&self, place: usize, name: &str) -> Vec<Owner> {
        for part in subjects(name) {
            for (name, _) in leading_names(part) {
                if let Some(owners) = self.in_place.get(&(place, key(name))) {
                    let exact = Owner::new(place, Some(name.to_owned()));
                    return if owners.contains(&exact) {
                        vec![exact]
                    } else {
                        owners.clone()
                    };
                }
            }
        }
        Vec::new()
    }

    /// The innermost of a case's `parts` that names programs, by its index, and those programs.
    /// The parts before `first` are not tried.
    pub fn anywhere(&self, parts: &[String], first: usize) -> Option<(usize, Vec<&Owner>)> {
        for index in (first..parts.len()).rev() {
            let fits =
                |owner: &&Owner| owner.stem.is_some() || self.takes_as_folder(owner, parts, index);
            for name in problem_names(&parts[index], index + 1 == parts.len()) {
                let mut owners = self.named(name, &parts[..index]);
                owners.retain(fits);
                if !owners.is_empty() {
                    return Some((index, owners));
                }
            }
        }
        None
    }

    /// Whether the programs whose folder is named like `parts[index]` take the case. Those below
    /// that very folder have had their chance, and `week1/mul.in` is not for `week1/add.py`.
    fn takes_as_folder(&self, owner: &Owner, parts: &[String], index: usize) -> bool {
        let folder: Vec<String> = parts[..=index].iter().map(|part| key(part)).collect();
        let is_below = index + 1 < parts.len() && self.paths[owner.place].starts_with(&folder);
        let names_other = !names_no_problem(&parts[index + 1..].join("/"));
        !is_below && (!names_other || self.places[owner.place].has_clear_default())
    }

    /// The programs called `name` that the case's `folders` do not speak against. A folder that
    /// has programs under it must be in the program's path. So must any other, if the name is
    /// like `a` or `100`, which many sets have.
    fn named(&self, name: &str, folders: &[String]) -> Vec<&Owner> {
        let is_neutral = |it: &&String| is_case_word(it) || *it == "src" || *it == "problems";
        let folders = folders
            .iter()
            .filter(|it| !is_neutral(it))
            .map(|it| key(it));
        let is_common = is_letter(name) || !name.contains(char::is_alphabetic);
        let (needed, others): (Vec<String>, Vec<String>) =
            folders.partition(|it| is_common || self.program_folders.contains(it));

        // The shortest list keeps this quick where many contests have an `a`.
        let lists = needed.iter().cloned().chain([ANY_FOLDER]);
        let lists = lists.map(|folder| self.anywhere.get(&(folder, key(name))));
        let shortest = lists.min_by_key(|list| list.map_or(0, Vec::len)).flatten();
        let candidates = shortest.map_or(&[][..], Vec::as_slice);
        if candidates.len() > MAX_CANDIDATES {
            return candidates[..MAX_CANDIDATES].iter().collect();
        }
        let fits = |owner: &&Owner| {
            let path = &self.paths[owner.place];
            needed.iter().all(|folder| path.contains(folder))
                && !others.iter().any(|folder| has_rival(path, folder))
                && !(is_letter(name) && is_far_down(path, &needed, name))
        };
        candidates.iter().filter(fits).collect()
    }

    /// Whether their paths differ only in a language, as `java/sum` and `rust/sum` do.
    pub fn are_one_problem(&self, owners: &[&Owner]) -> bool {
        let path = |owner: &Owner| {
            let names = self.paths[owner.place].iter();
            names.filter(|name| !may_be_language(name))
        };
        let folders = owners.iter().filter(|owner| owner.stem.is_none());
        let programs = folders.filter_map(|owner| self.program(owner));
        owners.iter().all(|owner| path(owner).eq(path(owners[0])))
            && !has_several_ids(&Vec::from_iter(programs.map(plain_stem)))
    }

    /// Whether they are in two contests, as far as their paths show.
    pub fn are_in_rival_folders(&self, left: &Owner, right: &Owner) -> bool {
        let own = &self.paths[left.place];
        let mut others = self.paths[right.place]
            .iter()
            .filter(|it| !own.contains(it));
        others.any(|folder| has_rival(own, folder))
    }
}

/// Whether `path` has a folder that differs from this one only in a number, as contests do.
fn has_rival(path: &[String], folder: &str) -> bool {
    let letters = |name: &str| name.replace(char::is_numeric, "");
    path.iter().any(|own| letters(own) == letters(folder))
}

/// Whether a program's `path` has several names that the case's path says nothing of.
fn is_far_down(path: &[String], folders: &[String], name: &str) -> bool {
    let is_known = |own: &String| {
        own == name || folders.contains(own) || only_describes(own) || is_language(own)
    };
    path.iter().filter(|own| !is_known(own)).count() > 1
}

/// The problems that a part of a case's path may name, the longest first. `sum_1.in` names `sum`,
/// but `sum2/` and `sum_of_two.in` do not.
fn problem_names(part: &str, is_file: bool) -> impl Iterator<Item = &str> {
    let fits = move |(name, rest): &(&str, &str)| {
        if is_file {
            names_no_problem(rest) || id_form(name).is_some()
        } else {
            rest.is_empty() || rest.strip_prefix('_').is_some_and(is_case_word)
        }
    };
    leading_names(part)
        .into_iter()
        .filter(fits)
        .map(|(name, _)| name)
}
