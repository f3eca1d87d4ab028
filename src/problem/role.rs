//! What a source's name says that it is for.

use std::path::Path;

use crate::files::stem;

/// What a helper program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Brute,
    Checker,
    Interactor,
    Generator,
    Validator,
    Visualizer,
    Nextpass,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 7] = [
        Self::Brute,
        Self::Checker,
        Self::Interactor,
        Self::Generator,
        Self::Validator,
        Self::Visualizer,
        Self::Nextpass,
    ];

    /// The stem of its source.
    pub fn name(self) -> &'static str {
        match self {
            Self::Brute => "brute",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Visualizer => "visualizer",
            Self::Nextpass => "nextpass",
        }
    }
}

/// The name of a helper's source, such as `brute.cpp` or `A_brute.cpp`.
pub struct HelperName {
    pub role: Role,
    /// The stem of the program that it is for. `None` means any program in its folder.
    pub owner: Option<String>,
}

impl HelperName {
    /// `None` if the file is not named like a helper.
    pub fn of(path: &Path) -> Option<Self> {
        let stem = stem(path);
        let (owner, name) = match stem.rsplit_once('_') {
            Some((owner, name)) => (Some(owner.to_owned()), name),
            None => (None, stem.as_str()),
        };
        let mut roles = Role::ALL.into_iter();
        let role = roles.find(|role| role.name().eq_ignore_ascii_case(name))?;
        Some(Self { role, owner })
    }
}

/// Whether its stem says that it is the solution.
pub fn is_named_solution(path: &Path) -> bool {
    ["solution", "main"].contains(&stem(path).to_lowercase().as_str())
}
