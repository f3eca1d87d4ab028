//! Unpacks a package, or an archive of cases, into a new folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use crate::config::Workspace;
use crate::files::{MAX_DEPTH, file_name, is_litter, normalize, stays_inside, stem};
use crate::model::ByteSize;
use crate::problem::{Found, problems_under};
use crate::process::interruption;
use crate::text::shown;

const UNPACKED_LIMIT: ByteSize = ByteSize::mib(2048);
const ENTRY_LIMIT: usize = 100_000;
/// Contest data packs well, but only a run of one byte packs this well.
const DENSE_ENTRY: (ByteSize, u64) = (ByteSize::mib(256), 500);

struct Entry {
    index: usize,
    path: PathBuf,
    size: u64,
    is_link: bool,
    is_executable: bool,
}

/// Unpacks the zip file at `path` into the empty `folder`.
pub fn unpack(path: &Path, folder: &Path, workspace: &Workspace) -> Result<()> {
    ensure!(
        path.is_file(),
        "there is no file {}; check the path after --from",
        shown(path)
    );
    let file = File::open(path)
        .with_context(|| format!("cannot read {}; check its permissions", shown(path)))?;
    let damaged = || {
        format!(
            "{} is no zip archive, or is damaged; download it again",
            shown(path)
        )
    };
    let mut archive = ZipArchive::new(file).with_context(damaged)?;
    let mut entries =
        list(&mut archive).with_context(|| format!("{} was not unpacked", shown(path)))?;
    strip_wrapper(&mut entries);

    let (links, files): (Vec<&Entry>, Vec<&Entry>) =
        entries.iter().partition(|entry| entry.is_link);
    for entry in files {
        interruption().check()?;
        let target = folder.join(&entry.path);
        let mut write = || {
            fs::create_dir_all(target.parent().unwrap_or(folder))?;
            let written = io::copy(
                &mut archive.by_index(entry.index)?.take(entry.size + 1),
                &mut File::create_new(&target)?,
            )?;
            ensure!(
                written == entry.size,
                "it is not the size that the archive says"
            );
            if entry.is_executable {
                fs::set_permissions(&target, fs::Permissions::from_mode(0o755))?;
            }
            Ok(())
        };
        write().with_context(|| {
            format!(
                "cannot unpack {} from {}; check the archive, and the free space",
                entry.path.display(),
                shown(path)
            )
        })?;
    }
    copy_links(&mut archive, &links, folder)
        .with_context(|| format!("{} was not unpacked", shown(path)))?;
    gather_cases(folder, workspace).with_context(|| {
        format!(
            "{} holds no problem and no cases such as 1.in and 1.out; \
             check that it is the right file",
            shown(path)
        )
    })
}

/// Checks every entry before anything is written.
fn list(archive: &mut ZipArchive<File>) -> Result<Vec<Entry>> {
    ensure!(
        archive.len() <= ENTRY_LIMIT,
        "it has more than the limit of {ENTRY_LIMIT} entries; unpack it by hand"
    );
    let (mut entries, mut total) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = entry.name()?.replace('\\', "/");
        let path = normalize(Path::new(&name));
        if name.ends_with('/') && (stays_inside(&path) || path.as_os_str().is_empty()) {
            continue;
        }
        ensure!(
            stays_inside(&path) && !name.contains('\0'),
            "its entry `{name}` leads out of the problem's folder; get a sound archive"
        );
        ensure!(
            path.iter().count() <= MAX_DEPTH,
            "its folders are nested more than {MAX_DEPTH} deep; flatten them"
        );
        total = total.saturating_add(entry.size());
        ensure!(
            total <= UNPACKED_LIMIT.0,
            "it unpacks to more than the limit of {UNPACKED_LIMIT}; unpack it by hand"
        );
        ensure!(
            entry.size() <= DENSE_ENTRY.0.0
                || entry.size() / DENSE_ENTRY.1 <= entry.compressed_size(),
            "its entry `{name}` is over the limit of {} for a file packed \
             more than {} to 1; unpack it by hand",
            DENSE_ENTRY.0,
            DENSE_ENTRY.1
        );
        if !path.iter().any(|part| {
            part == "__MACOSX" || part == ".DS_Store" || part.as_encoded_bytes().starts_with(b"._")
        }) {
            let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            entries.push(Entry {
                index,
                path,
                size: entry.size(),
                is_link: entry.is_symlink(),
                is_executable,
            });
        }
    }
    Ok(entries)
}

/// Archives often hold one folder that holds everything.
fn strip_wrapper(entries: &mut [Entry]) {
    while let Some(top) = entries
        .first()
        .and_then(|entry| entry.path.iter().next())
        .map(PathBuf::from)
    {
        let wraps = |entry: &Entry| entry.path != top && entry.path.starts_with(&top);
        if !entries.iter().all(wraps) || is_case_folder(entries, &top) {
            return;
        }
        for entry in entries.iter_mut() {
            entry.path = entry.path.iter().skip(1).collect();
        }
    }
}

/// Whether `top` is where a layout keeps its cases, so that its name must stay.
fn is_case_folder(entries: &[Entry], top: &Path) -> bool {
    let holds = |name: &str| {
        entries
            .iter()
            .any(|entry| entry.path.starts_with(top.join(name)))
    };
    let is_package = ["problem.yaml", "problem.xml", "problem.toml"]
        .into_iter()
        .any(holds);
    match file_name(top).to_lowercase().as_str() {
        "tests" | "test" => !is_package,
        "data" => !is_package && (holds("sample") || holds("secret")),
        _ => false,
    }
}

/// A link becomes a copy of the file that it names, so that nothing can be written through one.
fn copy_links(archive: &mut ZipArchive<File>, links: &[&Entry], folder: &Path) -> Result<()> {
    let mut copied = 0;
    for link in links {
        let mut named = String::new();
        archive
            .by_index(link.index)?
            .take(4096)
            .read_to_string(&mut named)?;
        let inside = normalize(&link.path.with_file_name("").join(&named));
        let (source, target) = (folder.join(&inside), folder.join(&link.path));
        if !stays_inside(&inside) || !source.is_file() || target.exists() {
            bail!(
                "its link `{}` names no file in the archive; \
                 get a sound archive, or unpack it by hand",
                link.path.display()
            );
        }
        fs::create_dir_all(target.parent().unwrap_or(folder))?;
        copied += fs::copy(source, target)?;
        ensure!(
            copied <= UNPACKED_LIMIT.0,
            "its links unpack to more than the limit of {UNPACKED_LIMIT}; unpack it by hand"
        );
    }
    Ok(())
}

/// Cases in groups, such as `small/1.in`, would each pass for a problem unless they are in `tests/`.
fn gather_cases(folder: &Path, workspace: &Workspace) -> Option<()> {
    let found = problems_under(workspace, folder);
    let is_bare = |found: &Found| {
        found.load(workspace).is_ok_and(|problem| {
            problem.solutions.is_empty()
                && problem.descriptions.iter().all(|path| !is_settings(path))
        })
    };
    let loose: Vec<PathBuf> = folder
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    let has_tests = loose
        .iter()
        .any(|path| ["tests", "test"].contains(&file_name(path).to_lowercase().as_str()));
    if !has_tests && !found.is_empty() && found.iter().all(is_bare) {
        let tests = folder.join("tests");
        fs::create_dir(&tests).ok()?;
        let is_case = |path: &&PathBuf| {
            !is_litter(&file_name(path))
                && !["statement", "readme"].contains(&stem(path).to_lowercase().as_str())
        };
        let is_source = |path: &&PathBuf| workspace.settings.languages.of(path).is_some();
        for path in loose.iter().filter(is_case).filter(|path| !is_source(path)) {
            fs::rename(path, tests.join(path.file_name()?)).ok()?;
        }
    }
    (!found.is_empty()).then_some(())
}

fn is_settings(path: &Path) -> bool {
    file_name(path).starts_with("problem.")
}
