//! Finds compilers, and knows when one has changed without starting it.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Cache;
use crate::config::{Family, Language};
use crate::files::{Stamp, digest, file_name};
use crate::process::{self, Bounds, Cancel, Ending, Execution, Request, Streams};

#[derive(Debug)]
pub struct MissingTool {
    tool: String,
    advice: String,
}

impl fmt::Display for MissingTool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "cannot find a working `{}`; {}",
            self.tool, self.advice
        )
    }
}

impl std::error::Error for MissingTool {}

#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// Changes whenever the tool does.
    pub identity: String,
}

pub struct Toolchains<'a> {
    pub root: &'a Path,
    pub cache: &'a Cache,
    pub time_limit: Duration,
    pub cancel: &'a Cancel,
}

impl Toolchains<'_> {
    pub fn locate(&self, name: &str, language: &Language) -> Result<PathBuf> {
        which::which_in(name, std::env::var_os("PATH"), self.root)
            .map_err(|_| missing(name, language))
    }

    pub fn identify(&self, name: &str, language: &Language) -> Result<Tool> {
        let mut path = self.locate(name, language)?;
        if is_rustup_proxy(&path) {
            path = self.behind_rustup(&path, language)?;
        } else if language.family == Family::Python && !is_native(&path) {
            // A version manager's shim would add its own start-up to every case.
            let said = self.ask(&path, &["-c", "import sys; print(sys.executable)"])?;
            ensure!(said.succeeded(), missing(name, language));
            let real = PathBuf::from(said.stderr.text().trim());
            path = if real.is_file() { real } else { path };
        }
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        // A script, ccache or one of Apple's shims may start any compiler at all.
        let is_launcher = cfg!(not(target_os = "linux"))
            || !is_native(&real)
            || !file_name(&real).contains(&file_name(Path::new(name)));
        let version = if is_launcher {
            self.version(&path)?
        } else {
            String::new()
        };
        Ok(Tool {
            identity: digest(&(real.as_os_str(), Stamp::of(&real), version)),
            path,
        })
    }

    pub fn version(&self, tool: &Path) -> Result<String> {
        Ok(self.ask(tool, &["--version"])?.stderr.text())
    }

    pub fn ask(&self, tool: &Path, arguments: &[&str]) -> Result<Execution> {
        let command = [tool.into()]
            .into_iter()
            .chain(arguments.iter().map(OsString::from));
        let request = Request::new(
            command.collect(),
            self.root,
            Bounds::for_tool(self.time_limit),
        );
        let answer = process::run(request, Streams::default(), self.cancel)?;
        ensure!(
            answer.ending != Ending::OverWall,
            "`{} {}` hung; check that the tool works, or raise `build_time_limit`",
            tool.display(),
            arguments.join(" ")
        );
        Ok(answer)
    }

    /// The last line of a successful answer, asked once for each version of the tool.
    pub fn fact(&self, tool: &Tool, arguments: &[&str]) -> Result<Option<String>> {
        self.cache
            .remember(&(&tool.identity, arguments), Vec::new, || {
                let answer = self.ask(&tool.path, arguments)?;
                let said = answer.stderr.text();
                Ok(answer
                    .succeeded()
                    .then(|| said.trim().lines().last().unwrap_or_default().to_owned()))
            })
    }

    /// The newest of the language's standards that the compiler knows.
    pub fn standard(&self, compiler: &Tool, language: &Language) -> Result<Option<String>> {
        if language.family != Family::C {
            let is_chosen = language
                .flags
                .iter()
                .any(|flag| flag.starts_with("--edition"));
            return Ok(language.standards.first().filter(|_| !is_chosen).cloned());
        }
        for standard in &language.standards {
            let kind = if standard.contains("++") { "c++" } else { "c" };
            if self
                .fact(
                    compiler,
                    &[standard, "-x", kind, "-fsyntax-only", "/dev/null"],
                )?
                .is_some()
            {
                return Ok(Some(standard.clone()));
            }
        }
        Ok(None)
    }

    /// Going through rustup takes longer than all the rest of a cached run.
    fn behind_rustup(&self, proxy: &Path, language: &Language) -> Result<PathBuf> {
        let variables = ["RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "HOME"].map(std::env::var_os);
        let inputs = || {
            let home = std::env::home_dir().unwrap_or_default().join(".rustup");
            let settings = std::env::var_os("RUSTUP_HOME")
                .map_or(home, PathBuf::from)
                .join("settings.toml");
            let overrides = self.root.ancestors().flat_map(|folder| {
                ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name))
            });
            overrides.chain([settings]).collect()
        };
        let key = (
            proxy.as_os_str(),
            Stamp::of(proxy),
            self.root.as_os_str(),
            variables,
        );
        let sysroot: String = self.cache.remember(&key, inputs, || {
            let answer = self.ask(proxy, &["--print", "sysroot"])?;
            let said = answer.stderr.text();
            let advice = format!("rustup says: {}", said.trim());
            ensure!(
                answer.succeeded(),
                MissingTool {
                    tool: file_name(proxy),
                    advice
                }
            );
            Ok(said.trim().lines().last().unwrap_or_default().to_owned())
        })?;
        let real = Path::new(&sysroot).join("bin").join(file_name(proxy));
        ensure!(real.is_file(), missing(&file_name(proxy), language));
        Ok(real)
    }
}

fn missing(tool: &str, language: &Language) -> anyhow::Error {
    let advice = match language.install.as_str() {
        "" => format!(
            "install it, or correct [languages.{}] in judge.toml",
            language.name
        ),
        install => format!("{install}, and put it on PATH"),
    };
    MissingTool {
        tool: tool.to_owned(),
        advice,
    }
    .into()
}

fn is_native(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut start))
        .is_ok()
        && &start != b"#!"
}

fn is_rustup_proxy(path: &Path) -> bool {
    let rustup = path
        .canonicalize()
        .map(|real| real.with_file_name("rustup"));
    path.ends_with("rustc") && rustup.is_ok_and(|rustup| Stamp::of(&rustup) == Stamp::of(path))
}
