//! The points and the groups of a test set.

use anyhow::{Result, bail, ensure};
use roxmltree::Node;

use super::xml::elements;
use crate::problem::scoring::{Aggregation, Group, Member, Scoring, Worth};

/// `None` if no test has points. `names` are the names of the cases, in the order of the tests.
pub fn read(judging: Node, set: Node, names: &[String]) -> Result<Option<Scoring>> {
    let mut groups = group_tests(set, names)?;
    let known: Vec<String> = groups.iter().map(|group| group.name.clone()).collect();
    for node in elements(set, &["groups"], "group") {
        let name = node.attribute("name");
        if let Some(group) = groups.iter_mut().find(|group| name == Some(&group.name)) {
            read_rules(node, &known, group)?;
        }
    }
    let max: f64 = groups.iter().filter_map(|group| group.max).sum();
    if max <= 0.0 {
        return Ok(None);
    }
    let root = Group {
        members: groups.into_iter().map(Member::Group).collect(),
        max: Some(max),
        ..Group::default()
    };
    Ok(Some(Scoring {
        root,
        least: None,
        fails_partial: true,
        is_percent: judging.attribute("treat-points-from-checker-as-percent") == Some("true"),
    }))
}

/// The groups that the tests name, each worth the sum of its tests' points.
fn group_tests(set: Node, names: &[String]) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    for (test, name) in elements(set, &["tests"], "test").into_iter().zip(names) {
        let group_name = test.attribute("group").unwrap_or("tests");
        let points = points(test)?;
        let case = Member::Case {
            name: name.clone(),
            worth: Worth::UpTo(points),
        };
        if let Some(group) = groups.iter_mut().find(|group| group.name == group_name) {
            group.members.push(case);
            group.max = group.max.map(|max| max + points);
        } else {
            groups.push(Group {
                name: group_name.to_owned(),
                members: vec![case],
                max: Some(points),
                ..Group::default()
            });
        }
    }
    Ok(groups)
}

/// Applies a `<group>`'s points policy and dependencies. `known` are the groups that have tests.
fn read_rules(node: Node, known: &[String], group: &mut Group) -> Result<()> {
    match node.attribute("points-policy").unwrap_or("each-test") {
        "each-test" => {}
        "complete-group" => {
            group.aggregation = Aggregation::Complete;
            let points = points(node)?;
            if points > 0.0 {
                group.max = Some(points);
            }
        }
        other => {
            bail!("points-policy=\"{other}\" is not supported; each-test and complete-group are")
        }
    }
    let dependencies = elements(node, &["dependencies"], "dependency");
    let names = dependencies.iter().filter_map(|own| own.attribute("group"));
    group.requires = names.map(str::to_owned).collect();
    for name in &group.requires {
        ensure!(
            known.contains(name),
            "group {} depends on {name}, which has no tests; correct it",
            group.name
        );
    }
    Ok(())
}

fn points(node: Node) -> Result<f64> {
    let text = node.attribute("points").unwrap_or("0");
    match text.parse::<f64>() {
        Ok(points) if points.is_finite() => Ok(points),
        _ => bail!("points=\"{text}\" is not a number; correct it"),
    }
}
