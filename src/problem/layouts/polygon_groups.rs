//! The points and the groups of a Polygon test set.

use anyhow::{Context as _, Result, bail};
use roxmltree::Node;

use super::polygon::elements;
use crate::problem::scoring::{Aggregation, Group, Member, Scoring, Worth};

fn points(node: Node) -> Result<Option<f64>> {
    let parse = |text: &str| {
        text.parse()
            .ok()
            .filter(|points: &f64| points.is_finite())
            .with_context(|| format!("points=\"{text}\" is no number; correct it"))
    };
    node.attribute("points").map(parse).transpose()
}

/// `None` if no test has points. `names` are the cases', in the order of the tests.
pub fn read(judging: Node, set: Node, names: &[String]) -> Result<Option<Scoring>> {
    let mut groups: Vec<Group> = Vec::new();
    for (test, name) in elements(set, &["tests"], "test").zip(names) {
        let (own, points) = (
            test.attribute("group").unwrap_or("tests"),
            points(test)?.unwrap_or(0.0),
        );
        let place = groups
            .iter()
            .position(|group| group.name == own)
            .unwrap_or_else(|| {
                groups.push(Group {
                    name: own.to_owned(),
                    max: Some(0.0),
                    ..Group::default()
                });
                groups.len() - 1
            });
        groups[place].members.push(Member::Case {
            name: name.clone(),
            worth: Worth::UpTo(points),
        });
        groups[place].max = groups[place].max.map(|most| most + points);
    }
    let known: Vec<String> = groups.iter().map(|group| group.name.clone()).collect();
    for node in elements(set, &["groups"], "group") {
        let Some(group) = groups
            .iter_mut()
            .find(|group| node.attribute("name") == Some(&group.name))
        else {
            continue;
        };
        match node.attribute("points-policy").unwrap_or("each-test") {
            "each-test" => {}
            "complete-group" => {
                (group.aggregation, group.max) = (
                    Aggregation::Complete,
                    points(node)?.filter(|points| *points > 0.0).or(group.max),
                )
            }
            other => bail!(
                "points-policy=\"{other}\" is not supported; each-test and complete-group are"
            ),
        }
        group.requires = elements(node, &["dependencies"], "dependency")
            .filter_map(|node| node.attribute("group"))
            .map(str::to_owned)
            .collect();
        if let Some(missing) = group.requires.iter().find(|name| !known.contains(name)) {
            bail!(
                "group {} depends on {missing}, which has no tests; correct it",
                group.name
            );
        }
    }
    let max: f64 = groups.iter().filter_map(|group| group.max).sum();
    let root = Group {
        members: groups.into_iter().map(Member::Group).collect(),
        max: Some(max),
        ..Group::default()
    };
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    Ok((max > 0.0).then_some(Scoring {
        root,
        least: None,
        fails_partial: true,
        is_percent,
    }))
}
