//! Unpacks a package, or an archive of cases, into a new folder.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::config::Workspace;
use crate::files::{MAX_DEPTH, file_name, is_litter, normalize, stays_inside, stem};
use crate::model::ByteSize;
use crate::problem::{Found, problems_under};
use crate::process::{interruption, make_executable};
use crate::text::shown;

const UNPACKED_LIMIT: ByteSize = ByteSize::mib(2048);
const ENTRY_LIMIT: usize = 100_000;
/// A larger file is refused if its compression ratio is over `RATIO_LIMIT`. Contest data compresses
/// well, but only one repeated byte compresses that well.
const LARGE_FILE: ByteSize = ByteSize::mib(256);
const RATIO_LIMIT: u64 = 500;

struct Entry {
    index: usize,
    path: PathBuf,
    size: u64,
    is_link: bool,
    is_executable: bool,
}

/// Unpacks the zip file at `path` into the empty `folder`.
pub fn unpack(path: &Path, folder: &Path, workspace: &Workspace) -> Result<()> {
    let name = shown(path);
    ensure!(path.is_file(), "there is no file {name}; check the path");
    let file =
        File::open(path).with_context(|| format!("cannot read {name}; check its permissions"))?;
    let mut archive = ZipArchive::new(file).with_context(|| {
        format!("{name} is not a zip archive, or is damaged; download it again")
    })?;
    let refused = || format!("{name} was not unpacked");
    let mut entries = list(&mut archive).with_context(refused)?;
    strip_wrapper(&mut entries);

    for entry in entries.iter().filter(|entry| !entry.is_link) {
        interruption().check()?;
        extract(&mut archive, entry, folder).with_context(|| {
            let file = entry.path.display();
            format!("cannot unpack {file} from {name}; check the archive, and the free space")
        })?;
    }
    copy_links(&mut archive, &entries, folder).with_context(refused)?;
    let found = problems_under(workspace, folder);
    ensure!(
        !found.is_empty() && gather_cases(folder, &found, workspace).is_ok(),
        "{name} holds no problem and no cases such as 1.in and 1.out; \
         check that it is the right file"
    );
    Ok(())
}

fn extract(archive: &mut ZipArchive<File>, entry: &Entry, folder: &Path) -> Result<()> {
    let target = folder.join(&entry.path);
    fs::create_dir_all(target.parent().unwrap_or(folder))?;
    let mut contents = archive.by_index(entry.index)?.take(entry.size + 1);
    let written = io::copy(&mut contents, &mut File::create_new(&target)?)?;
    ensure!(
        written == entry.size,
        "it is not the size that the archive says"
    );
    if entry.is_executable {
        make_executable(&target)?;
    }
    Ok(())
}

/// Checks every entry before anything is written.
fn list(archive: &mut ZipArchive<File>) -> Result<Vec<Entry>> {
    ensure!(
        archive.len() <= ENTRY_LIMIT,
        "it has more than the limit of {ENTRY_LIMIT} entries; unpack it by hand"
    );
    let mut entries = Vec::new();
    let mut total = 0_u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = entry.name()?.replace('\\', "/");
        let path = normalize(Path::new(&name));
        if name.ends_with('/') && (stays_inside(&path) || path.as_os_str().is_empty()) {
            continue;
        }
        ensure!(
            stays_inside(&path) && !name.contains('\0'),
            "its entry `{name}` leads out of the problem's folder; get a valid archive"
        );
        ensure!(
            path.iter().count() <= MAX_DEPTH,
            "its folders are nested more than {MAX_DEPTH} deep; flatten them"
        );
        ensure!(!entry.encrypted(), "it needs a password; unpack it by hand");
        total = total.saturating_add(entry.size());
        ensure!(
            total <= UNPACKED_LIMIT.0,
            "it unpacks to more than the limit of {UNPACKED_LIMIT}; unpack it by hand"
        );
        ensure!(
            entry.size() <= LARGE_FILE.0 || entry.size() / RATIO_LIMIT <= entry.compressed_size(),
            "its entry `{name}` is over the limit of {LARGE_FILE} for a file packed \
             more than {RATIO_LIMIT} to 1; unpack it by hand"
        );
        if !path.iter().any(is_macos_metadata) {
            entries.push(Entry {
                index,
                path,
                size: entry.size(),
                is_link: entry.is_symlink(),
                is_executable: entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0),
            });
        }
    }
    Ok(entries)
}

fn is_macos_metadata(name: &OsStr) -> bool {
    name == "__MACOSX" || name == ".DS_Store" || name.as_encoded_bytes().starts_with(b"._")
}

/// Archives often hold one folder that holds everything.
fn strip_wrapper(entries: &mut [Entry]) {
    while let Some(first) = entries.first()
        && let Some(top) = first.path.iter().next().map(PathBuf::from)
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
        let path = top.join(name);
        entries.iter().any(|entry| entry.path.starts_with(&path))
    };
    let is_package = holds("problem.yaml") || holds("problem.xml") || holds("problem.toml");
    match file_name(top).to_lowercase().as_str() {
        "tests" | "test" => !is_package,
        "data" => !is_package && (holds("sample") || holds("secret")),
        _ => false,
    }
}

/// A link becomes a copy of the file that it names, so that nothing can be written through one.
fn copy_links(archive: &mut ZipArchive<File>, entries: &[Entry], folder: &Path) -> Result<()> {
    let mut copied = 0;
    for link in entries.iter().filter(|entry| entry.is_link) {
        let mut named = String::new();
        let contents = archive.by_index(link.index)?;
        contents.take(4096).read_to_string(&mut named)?;
        let inside = normalize(&link.path.with_file_name("").join(&named));
        let source = folder.join(&inside);
        let target = folder.join(&link.path);
        ensure!(
            stays_inside(&inside) && source.is_file() && !target.exists(),
            "its link `{}` names no file in the archive; \
             get a valid archive, or unpack it by hand",
            link.path.display()
        );
        fs::create_dir_all(target.parent().unwrap_or(folder))?;
        copied += fs::copy(source, target)?;
        ensure!(
            copied <= UNPACKED_LIMIT.0,
            "its links unpack to more than the limit of {UNPACKED_LIMIT}; unpack it by hand"
        );
    }
    Ok(())
}

/// Moves the cases of an archive that has nothing else into `tests/`. Outside it, each group of
/// cases, such as `small/1.in`, would be taken for a problem.
fn gather_cases(folder: &Path, found: &[Found], workspace: &Workspace) -> io::Result<()> {
    let entries: Vec<_> = folder.read_dir()?.flatten().collect();
    let has_tests = entries.iter().any(|entry| {
        let name = entry.file_name();
        name.eq_ignore_ascii_case("tests") || name.eq_ignore_ascii_case("test")
    });
    if has_tests || !found.iter().all(|found| has_only_cases(found, workspace)) {
        return Ok(());
    }
    let tests = folder.join("tests");
    fs::create_dir(&tests)?;
    for entry in entries {
        let path = entry.path();
        let is_text = matches!(stem(&path).to_lowercase().as_str(), "statement" | "readme");
        let is_source = workspace.settings.languages.of(&path).is_some();
        if !is_text && !is_source && !is_litter(&file_name(&path)) {
            fs::rename(path, tests.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn has_only_cases(found: &Found, workspace: &Workspace) -> bool {
    let Ok(problem) = found.load(workspace) else {
        return false;
    };
    let is_settings = |path: &PathBuf| file_name(path).starts_with("problem.");
    problem.solutions.is_empty() && !problem.descriptions.iter().any(is_settings)
}
