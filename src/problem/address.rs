//! The site and the contest that a problem's URL names.

/// A problem's place on its site.
#[derive(Debug, PartialEq, Eq)]
pub struct Address {
    pub site: String,
    /// The contest and the index in it, on the sites whose URLs hold them.
    pub in_contest: Option<(String, String)>,
}

impl Address {
    /// Every part is in lower case.
    pub fn of(url: &str) -> Self {
        let url = url.to_lowercase();
        let without_scheme = url.split("://").last().unwrap_or_default();
        let path = without_scheme.split(['?', '#']).next().unwrap_or_default();
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let host = parts.first().copied().unwrap_or_default();
        let site = host
            .rsplit('.')
            .skip(1)
            .find(|label| !["co", "com", "ac", "edu", "org", "net"].contains(label))
            .unwrap_or(host);
        let in_contest = match (site, parts.as_slice()) {
            (
                "codeforces",
                [.., "contest" | "gym", contest, "problem", index]
                | [_, "problemset", "problem", contest, index],
            ) => Some((*contest, *index)),
            ("atcoder", [_, "contests", contest, "tasks", task]) => {
                Some((*contest, task.rsplit('_').next().unwrap_or(task)))
            }
            _ => None,
        };
        Self {
            site: if site == "codeforces" { "cf" } else { site }.to_owned(),
            in_contest: in_contest.map(|(contest, index)| (contest.to_owned(), index.to_owned())),
        }
    }
}
