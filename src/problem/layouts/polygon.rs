//! Polygon packages, described by `problem.xml`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use roxmltree::{Document, Node};

use super::polygon_groups;
use crate::config::{parse_duration, parse_size};
use crate::files::{file_name, normalize, stays_inside, stem};
use crate::model::{Data, Source};
use crate::problem::folder::Folder;
use crate::problem::included::Included;
use crate::problem::{Case, Problem, Role};
use crate::text::{count, read_settings, shown};

const DESCRIPTOR: &str = "problem.xml";
const MOST_TESTS: usize = 100_000;

/// Whether the folder is one.
pub fn is_package(folder: &Folder) -> bool {
    folder.file(DESCRIPTOR).is_some()
}

fn with_descriptor<T>(path: &Path, read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    let text = read_settings(path)?;
    let document = Document::parse(&text).map_err(|error| anyhow!("{error}; correct the file"));
    document
        .and_then(|document| read(document.root_element()))
        .with_context(|| shown(path))
}

/// Reads a package.
pub fn read(folder: &Folder, problem: &mut Problem) -> Result<()> {
    let path = folder.file(DESCRIPTOR).cloned().unwrap_or_default();
    with_descriptor(&path, |root| {
        read_description(root, problem);
        read_helpers(root, problem)?;
        read_resources(root, problem)?;
        read_tests(root, problem)
    })?;

    problem.descriptions.push(path);
    Ok(())
}

/// One of the jury's solutions.
pub struct Tagged {
    pub source: Source,
    /// Its tags, each with the group that it is about, if not all.
    pub tags: Vec<(Option<String>, String)>,
}

/// Each of the jury's solutions.
pub fn solutions(folder: &Folder) -> Result<Vec<Tagged>> {
    let Some(path) = folder.file(DESCRIPTOR) else {
        return Ok(Vec::new());
    };
    with_descriptor(path, |root| {
        let tagged = |node: Node| {
            let tag = |node: Node| {
                (
                    node.attribute("group")
                        .map(|group| format!("group {group}")),
                    node.attribute("tag").unwrap_or_default().to_owned(),
                )
            };
            let extra = elements(node, &["extra-tags"], "extra-tag")
                .filter(|node| node.has_attribute("group"));
            Ok(Tagged {
                source: source(node, &folder.path)?,
                tags: [node].into_iter().chain(extra).map(tag).collect(),
            })
        };
        elements(root, &["assets", "solutions"], "solution")
            .map(tagged)
            .collect()
    })
}

fn child<'a>(node: Node<'a, 'a>, path: &[&str]) -> Option<Node<'a, 'a>> {
    path.iter().try_fold(node, |node, name| {
        node.children().find(|child| child.has_tag_name(*name))
    })
}

/// The elements called `name` in the one at `path`.
pub fn elements<'a>(
    node: Node<'a, 'a>,
    path: &[&str],
    name: &'a str,
) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
    let all = child(node, path)
        .into_iter()
        .flat_map(|parent| parent.children());
    all.filter(move |child| child.has_tag_name(name))
}

fn text<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    child(node, &[name])?.text().map(str::trim)
}

fn inside(package: &Path, path: &str) -> Result<PathBuf> {
    ensure!(
        stays_inside(Path::new(path)),
        "the path `{path}` leads out of the package; correct it"
    );
    Ok(normalize(&package.join(path)))
}

fn source(asset: Node, package: &Path) -> Result<Source> {
    let node = child(asset, &["source"]);
    let path = node.and_then(|node| node.attribute("path"));
    let path = path
        .with_context(|| format!("<{}> has no <source path>; add it", asset.tag_name().name()))?;
    let kind = node
        .and_then(|node| node.attribute("type"))
        .unwrap_or_default();
    Ok(Source {
        include_folders: vec![package.join("files")],
        language: ["python.2", "python.pypy2"]
            .contains(&kind)
            .then(|| "python2".to_owned()),
        standard: standard_of(kind),
        ..Source::file(inside(package, path)?)
    })
}

/// The standard in a source type such as `cpp.g++17`, `cpp.gcc13-64-winlibs-g++20` or `cpp.ms2017`.
fn standard_of(kind: &str) -> Option<String> {
    let year = kind
        .get(kind.len().checked_sub(2)?..)
        .filter(|year| kind.starts_with("cpp.") && year.parse::<u8>().is_ok())?;
    Some(format!("gnu++{year}"))
}

/// The resources that are built with a solution, such as a grader and its header.
fn read_resources(root: Node, problem: &mut Problem) -> Result<()> {
    let is_linked = |file: &Node| {
        elements(*file, &["assets"], "asset")
            .any(|asset| asset.attribute("name") == Some("solution"))
    };
    for file in elements(root, &["files", "resources"], "file").filter(is_linked) {
        let path = inside(&problem.folder, file.attribute("path").unwrap_or_default())?;
        ensure!(
            path.is_file(),
            "its resource {} is missing; download the package again",
            shown(&path)
        );
        // Such as "cpp.*;c.gcc" or "java*".
        let kinds: BTreeSet<&str> = file
            .attribute("for-types")
            .unwrap_or_default()
            .split([';', ','])
            .map(|kind| {
                kind.trim()
                    .split(|next: char| !next.is_alphabetic())
                    .next()
                    .unwrap_or_default()
            })
            .collect();
        for language in problem
            .settings
            .languages
            .all()
            .filter(|language| kinds.contains("") || kinds.contains(language.name.as_str()))
        {
            let language = Some(language.name.clone());
            if problem
                .included
                .iter()
                .all(|included| included.language != language)
            {
                problem.included.push(Included {
                    language: language.clone(),
                    files: Vec::new(),
                });
            }
            problem
                .included
                .iter_mut()
                .filter(|included| included.language == language)
                .for_each(|included| included.files.push((path.clone(), file_name(&path).into())));
        }
    }
    Ok(())
}

fn read_description(root: Node, problem: &mut Problem) {
    let is_foreign = |node: &Node| node.attribute("language") != Some("english");
    let name = elements(root, &["names"], "name").min_by_key(is_foreign);
    problem.title = name
        .and_then(|name| name.attribute("value"))
        .map(str::to_owned);
    problem.url = root.attribute("url").map(str::to_owned);
    let mut statements: Vec<Node> = elements(root, &["statements"], "statement").collect();
    statements.sort_by_key(|node| {
        (
            is_foreign(node),
            node.attribute("type") != Some("application/pdf"),
        )
    });
    let paths = statements
        .iter()
        .filter_map(|node| inside(&problem.folder, node.attribute("path")?).ok());
    problem.statement = paths.into_iter().find(|path| path.is_file());
}

fn read_helpers(root: Node, problem: &mut Problem) -> Result<()> {
    for role in [Role::Checker, Role::Interactor] {
        let Some(asset) = child(root, &["assets", role.name()]) else {
            continue;
        };
        let mut source = source(asset, &problem.folder)?;
        let copy = child(asset, &["copy"]).and_then(|copy| copy.attribute("path"));
        if let Some(copy) = copy.filter(|_| !source.path.is_file()) {
            source.path = inside(&problem.folder, copy)?;
        }
        ensure!(
            source.path.is_file(),
            "its {} {} is missing; download the package again",
            role.name(),
            shown(&source.path)
        );
        problem.helpers.retain(|helper| helper.0 != role);
        problem.helpers.push((role, source));
    }
    Ok(())
}

fn read_tests(root: Node, problem: &mut Problem) -> Result<()> {
    let judging =
        child(root, &["judging"]).context("it has no <judging>; add one with a <testset>")?;
    ensure!(
        judging
            .attribute("run-count")
            .is_none_or(|runs| runs == "1"),
        "multi-pass problems (run-count above 1) are not supported"
    );
    let sets = elements(judging, &[], "testset");
    let set = sets.min_by_key(|set| set.attribute("name") != Some("tests"));
    let set = set.context("<judging> has no <testset>; add one")?;

    let settings = &mut problem.settings;
    if let Some(time) = text(set, "time-limit") {
        settings.limits.time = parse_duration(&format!("{time} ms"))
            .context("<time-limit> must be a number of milliseconds")?;
    }
    if let Some(memory) = text(set, "memory-limit") {
        settings.limits.memory = parse_size(&format!("{memory} B"))
            .context("<memory-limit> must be a number of bytes")?;
    }
    let file = |attribute: &str| match judging.attribute(attribute).unwrap_or_default() {
        "" | "stdin" | "stdout" => Ok(None),
        name if stays_inside(Path::new(name)) && !name.contains('/') => Ok(Some(name.to_owned())),
        name => bail!("{attribute} cannot be `{name}`; it must be a file name without folders"),
    };
    (settings.input_file, settings.output_file) = (file("input-file")?, file("output-file")?);

    let total = match text(set, "test-count") {
        Some(total) => total.parse().ok().filter(|&total| total <= MOST_TESTS),
        None => Some(elements(set, &["tests"], "test").count()),
    };
    let total =
        total.with_context(|| format!("<test-count> must be a number up to {MOST_TESTS}"))?;
    let inputs = text(set, "input-path-pattern").unwrap_or("tests/%02d");
    let answers = text(set, "answer-path-pattern").unwrap_or("tests/%02d.a");
    let (mut missing, mut unanswered) = (0_usize, 0_usize);
    let (mut names, mut tests) = (Vec::new(), elements(set, &["tests"], "test"));
    for number in 1..=total {
        let input = inside(&problem.folder, &numbered(inputs, number)?)?;
        let answer = inside(&problem.folder, &numbered(answers, number)?)?;
        let group = tests
            .next()
            .and_then(|test| test.attribute("group"))
            .map(|group| format!("group {group}"));
        names.push(stem(&input));
        if !input.is_file() {
            missing += 1;
            continue;
        }
        let answer = answer.is_file().then_some(Data::File(answer));
        unanswered += usize::from(answer.is_none());
        problem.cases.push(Case {
            aliases: Vec::from_iter(group),
            ..Case::new(stem(&input), Data::File(input), answer)
        });
    }
    problem.scoring = polygon_groups::read(judging, set, &names)?;
    if missing + unanswered > 0 {
        let lacks = [(missing, "missing"), (unanswered, "without an answer")]
            .into_iter()
            .filter(|lack| lack.0 > 0);
        let lacks: Vec<String> = lacks
            .map(|(tests, what)| format!("{} {what}", count(tests, "test")))
            .collect();
        problem.warnings.push(format!(
            "{} has {}, of {total}; download the full package, or generate them with its doall.sh",
            shown(&problem.folder),
            lacks.join(" and ")
        ));
    }
    Ok(())
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width: u8 = if width.is_empty() {
            0
        } else {
            width.parse().ok()?
        };
        Some(format!(
            "{before}{number:0width$}{after}",
            width = width.into()
        ))
    };
    fill().with_context(|| format!("the pattern `{pattern}` needs a number in it, such as %02d"))
}
