//! A site is a row of data: how an online judge builds and runs. The built-in rows are in
//! `sites.toml`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
use serde::Deserialize;
use toml::{Table, Value};

use super::values::{self, Flags};
use crate::model::ByteSize;
use crate::text::nearest;

/// The macro by which a source knows that it is being judged.
pub const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

/// An online judge. `docs/languages.md` explains each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Site {
    pub title: String,
    #[serde(deserialize_with = "values::word_list")]
    pub(super) hosts: Vec<String>,
    #[serde(deserialize_with = "values::size")]
    pub source_limit: Option<ByteSize>,
    /// The language of its new problems.
    pub language: Option<String>,
    pub(super) languages: BTreeMap<String, SiteRules>,
    /// The keys as they were written, so that a settings file can override some of them.
    #[serde(skip)]
    written: Table,
    /// Whether it is as `sites.toml` has it.
    #[serde(skip)]
    pub(super) is_built_in: bool,
}

/// What a site does with one language. What is not known is `None` or empty.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteRules {
    /// Those that a submission may choose, the usual one first.
    #[serde(deserialize_with = "values::word_list")]
    pub standards: Vec<String>,
    /// They allow more than the compiler's defaults, so every build gets them.
    pub flags: Flags,
    /// They allow less, so a lenient build may do without them.
    pub strict_flags: Flags,
    pub macros: Option<Flags>,
    pub environment: BTreeMap<String, String>,
    #[serde(deserialize_with = "values::size")]
    pub stack: Option<ByteSize>,
    pub libraries: Option<Flags>,
    /// The name of Java's main class.
    pub class: Option<String>,
    pub needs_public_class: bool,
}

/// The sites of a workspace, by name. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Sites(BTreeMap<String, Arc<Site>>);

impl Sites {
    /// Those of `sites.toml`.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Sites> =
            LazyLock::new(|| Sites::parse_built_in().expect("sites.toml is valid"));
        &BUILT_IN
    }

    fn parse_built_in() -> Result<Self> {
        let rows: BTreeMap<String, Table> = toml::from_str(include_str!("sites.toml"))?;
        let mut sites = BTreeMap::new();
        for (name, row) in rows {
            let site = Site {
                is_built_in: true,
                ..Site::from_table(&name, row)?
            };
            sites.insert(name, Arc::new(site));
        }
        Ok(Self(sites))
    }

    /// Applies a `[sites.NAME]` table. Its keys replace those of a site that has this name.
    pub fn change(&mut self, name: &str, table: &Table) -> Result<()> {
        let old = self.named(name).map(|site| site.written.clone());
        let mut written = old.unwrap_or_default();
        merge(&mut written, table);
        if !written.contains_key("hosts")
            && self.named(name).is_none()
            && let Some(near) = nearest(name, Self::built_in().names())
        {
            bail!("did you mean the site `{near}`? If `{name}` is a new site, give it `hosts`");
        }
        let site = Site::from_table(name, written)?;
        self.0.insert(name.to_lowercase(), Arc::new(site));
        Ok(())
    }

    /// Their names.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.keys().map(String::as_str)
    }

    /// The one called `name`, in any case.
    pub fn named(&self, name: &str) -> Option<&Arc<Site>> {
        self.0.get(&name.to_lowercase())
    }

    /// The site with the longest host that `host` is or ends in. Of two, the user's own wins.
    pub fn at(&self, host: &str) -> Option<&Arc<Site>> {
        let mut matches = Vec::new();
        for site in self.0.values() {
            for own in site.hosts.iter().filter(|own| is_within(host, own)) {
                matches.push(((own.len(), !site.is_built_in), site));
            }
        }
        let (_, site) = matches.into_iter().max_by_key(|(rank, _)| *rank)?;
        Some(site)
    }

    /// What each site does with `language`.
    pub fn rules_for<'a>(&'a self, language: &'a str) -> impl Iterator<Item = &'a SiteRules> {
        self.0
            .values()
            .filter_map(move |site| site.languages.get(language))
    }
}

impl Site {
    fn from_table(name: &str, written: Table) -> Result<Self> {
        let mut site: Self = written.clone().try_into()?;
        site.written = written;
        for rules in site.languages.values() {
            rules.check_names()?;
        }
        if site.title.is_empty() {
            site.title = name.to_owned();
        }
        Ok(site)
    }
}

impl SiteRules {
    /// A flag in the place of a name would become the solution's compile error.
    fn check_names(&self) -> Result<()> {
        let macros = self.macros.iter().flat_map(|macros| &macros.0);
        if let Some(flag) = macros
            .chain(&self.standards)
            .find(|one| one.starts_with('-'))
        {
            bail!("`{flag}` is a flag; `macros` and `standards` take names, such as EVAL or c++17");
        }
        Ok(())
    }

    /// Whether the site is known not to define `ONLINE_JUDGE`.
    pub fn lacks_online_judge(&self) -> bool {
        let macros = self.macros.as_ref();
        macros.is_some_and(|macros| !macros.0.iter().any(|name| name == ONLINE_JUDGE))
    }

    /// `None` if the site's libraries are not known.
    pub fn has_library(&self, name: &str) -> Option<bool> {
        let plain = |name: &str| name.replace('-', "_");
        let mut libraries = self.libraries.as_ref()?.0.iter();
        Some(libraries.any(|own| plain(own) == plain(name)))
    }
}

/// The host of `url`, in lower case.
pub fn host_of(url: &str) -> String {
    let address = url.split_once("://").map_or(url, |(_, rest)| rest);
    let host = address.trim().split(['/', ':', '?', '#']).next();
    host.unwrap_or_default().to_lowercase()
}

/// Whether `host` is `domain`, or is under it.
pub fn is_within(host: &str, domain: &str) -> bool {
    let domain = host_of(domain);
    host == domain || host.ends_with(&format!(".{domain}"))
}

fn merge(table: &mut Table, changes: &Table) {
    for (key, change) in changes {
        match (table.get_mut(key), change) {
            (Some(Value::Table(old)), Value::Table(change)) => merge(old, change),
            _ => _ = table.insert(key.clone(), change.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_chooses_its_site_by_the_host_alone() {
        for (url, title) in [
            ("https://atcoder.jp/contests/abc430", Some("AtCoder")),
            ("HTTPS://M1.Codeforces.com:443/", Some("Codeforces")),
            ("open.kattis.com/problems/hello", Some("Kattis")),
            ("http://www.usaco.org?page=a", Some("USACO")),
            ("http://train.usaco.org/a", Some("USACO Training")),
            ("https://a.example/?from=https://atcoder.jp/", None),
            ("https://notcses.fi/", None),
            ("https://onlinejudge.u-aizu.ac.jp/", None),
        ] {
            let site = Sites::built_in().at(&host_of(url));
            assert_eq!(site.map(|site| site.title.as_str()), title, "{url}");
        }
    }

    #[test]
    fn a_change_keeps_the_keys_that_it_does_not_set() {
        let mut sites = Sites::built_in().clone();
        let change = "languages.java.stack = '1 GiB'".parse().unwrap();
        sites.change("Kattis", &change).unwrap();
        let java = &sites.at("kattis.com").unwrap().languages["java"];
        assert_eq!(java.stack, Some(ByteSize::mib(1024)));
        assert!(java.lacks_online_judge());
    }
}
