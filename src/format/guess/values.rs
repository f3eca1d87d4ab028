//! What a field's values may be. Only what holds in every example, and is unlikely to be chance, is kept.

use std::collections::{BTreeSet, HashSet};

use super::layout::{NOT_A_NUMBER, Scope};

/// One time that a field was seen.
pub struct Sighting<'a> {
    /// One token, or those of a list.
    pub tokens: &'a [&'a str],
    pub scope: &'a Scope,
    /// The number of its block or test, from 1.
    pub index: usize,
}

/// What is known of a field apart from its values.
pub struct Surroundings<'a> {
    /// The names of the tokens in scope that come before it.
    pub names: &'a [String],
    /// Those of them that a value could count up to, such as a length.
    pub bounds: &'a [usize],
    /// The place of the token before it, if the two may be the ends of a range.
    pub partner: Option<usize>,
    pub is_list: bool,
    pub is_in_block: bool,
    /// If something goes by it as a length: the least that suits, and the most.
    pub length: Option<[i64; 2]>,
    /// Whether to leave out all that ties it to other fields.
    pub is_loose: bool,
}

/// A text in quotes, as a format has it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn short(number: i128) -> String {
    let digits = number.to_string();
    let zeros = digits.len() - digits.trim_end_matches('0').len();
    if zeros > 3 {
        format!("{}e{zeros}", &digits[..digits.len() - zeros])
    } else {
        digits
    }
}

/// The first power of ten, from ten, that is not below `number`.
fn round_up(number: i128) -> i128 {
    std::iter::successors(Some(10_i128), |power| power.checked_mul(10))
        .find(|&power| power >= number)
        .unwrap_or(number)
}

fn all_tokens<'a>(sightings: &'a [Sighting]) -> impl Iterator<Item = &'a str> + Clone {
    sightings
        .iter()
        .flat_map(|sighting| sighting.tokens)
        .copied()
}

/// What follows the colon in the field's description.
pub fn kind(sightings: &[Sighting], around: &Surroundings) -> String {
    let tokens = all_tokens(sightings);
    let counts = |sighting: &Sighting, token: &str| {
        token.trim_matches(|next: char| !next.is_ascii_digit()) == sighting.index.to_string()
    };
    if let Some(first) = tokens
        .clone()
        .next()
        .filter(|first| first.len() > 1 && sightings.len() > 1 && !around.is_list)
        && sightings.iter().all(|sighting| {
            counts(sighting, sighting.tokens[0])
                && sighting.tokens[0] == first.replacen('1', &sighting.index.to_string(), 1)
        })
    {
        return quoted(&first.replacen('1', "{index}", 1));
    }
    let length_name = (0..around.names.len()).find(|&place| {
        sightings.iter().all(|sighting| {
            sighting
                .tokens
                .iter()
                .all(|token| token.chars().count() as i64 == sighting.scope[place])
        })
    });
    let is_number = |token: &str| {
        token.len() <= 20
            && token
                .parse::<i128>()
                .is_ok_and(|number| number.to_string() == token)
    };
    let longest = tokens.clone().map(str::len).max().unwrap_or(0);
    let is_digit_row = length_name.is_some()
        && around.length.is_none()
        && !around.is_list
        && longest >= 3
        && tokens.clone().all(|token| !token.starts_with('-'));
    if tokens.clone().all(is_number) && !is_digit_row {
        return whole_numbers(sightings, around);
    }
    let decimals = tokens
        .clone()
        .filter_map(|token| Some(token.split_once('.')?.1.len()))
        .max()
        .filter(|decimals| (1..=18).contains(decimals));
    let reals: Option<Vec<f64>> = tokens
        .map(|token| {
            token
                .parse()
                .ok()
                .filter(|_| token.bytes().all(|byte| b"-.0123456789".contains(&byte)))
        })
        .collect();
    match (decimals, reals) {
        (Some(decimals), Some(reals)) => {
            let most = reals
                .iter()
                .fold(0.0, |most: f64, real| most.max(real.abs()));
            let most = if most <= 1.0 {
                1.0
            } else {
                round_up(most.ceil() as i128) as f64
            };
            format!(
                "{:.decimals$}..{most:.decimals$}",
                if reals.iter().any(|real| *real < 0.0) {
                    -most
                } else {
                    0.0
                }
            )
        }
        _ => words(
            sightings,
            length_name.map(|place| around.names[place].as_str()),
        ),
    }
}

/// The characters to allow, in quotes. A few letters are likelier a rule than chance.
pub fn alphabet(seen: impl Iterator<Item = char>) -> String {
    let (mut seen, mut text) = (BTreeSet::from_iter(seen), String::new());
    for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
        if seen.range(class.clone()).count() > 4 {
            text += &format!("{}-{}", class.start(), class.end());
            seen.retain(|character| !class.contains(character));
        }
    }
    let rest = quoted(&String::from_iter(seen)).replace('-', "\\-");
    format!("\"{text}{}", &rest[1..])
}

fn words(sightings: &[Sighting], length_name: Option<&str>) -> String {
    let (tokens, count) = (all_tokens(sightings), all_tokens(sightings).count());
    let distinct = BTreeSet::from_iter(tokens.clone());
    let lengths = BTreeSet::from_iter(tokens.clone().map(|token| token.chars().count()));
    let longest = lengths.last().copied().unwrap_or(1);
    if length_name.is_none()
        && distinct.len() <= 4
        && count >= 2 * distinct.len()
        && (longest > 1 || distinct.len() == 1)
    {
        return Vec::from_iter(distinct.into_iter().map(quoted)).join(" | ");
    }
    let length = match length_name {
        Some(name) => name.to_owned(),
        None if lengths.len() == 1 && (count >= 4 || longest == 1) => longest.to_string(),
        None => format!("1..{}", round_up(longest as i128)),
    };
    format!("word({}, {length})", alphabet(tokens.flat_map(str::chars)))
}

fn whole_numbers(sightings: &[Sighting], around: &Surroundings) -> String {
    let lists: Vec<Vec<i128>> = sightings
        .iter()
        .map(|sighting| {
            sighting
                .tokens
                .iter()
                .filter_map(|token| token.parse().ok())
                .collect()
        })
        .collect();
    let values = || lists.iter().flatten().copied();
    let (least, most, count) = (
        values().min().unwrap_or(1),
        values().max().unwrap_or(1),
        values().count(),
    );
    if let Some([low, high]) = around.length {
        return format!(
            "{}..{}",
            least.min(low.into()),
            short(most.max(high.into()))
        );
    }
    let holds = |test: &dyn Fn(i128, &Sighting, usize) -> bool| {
        !around.is_loose
            && lists.iter().zip(sightings).all(|(list, sighting)| {
                list.iter().zip(1..).all(|(&value, at)| {
                    test(
                        value,
                        sighting,
                        if around.is_list { at } else { sighting.index },
                    )
                })
            })
    };
    let is_flag = count >= 8 && (0..=1).contains(&least) && most - least == 1;
    let is_within = |place: &&usize| {
        least >= 0 && holds(&|value, sighting, _| value <= sighting.scope[**place].into())
    };
    let bound = around
        .bounds
        .iter()
        .filter(is_within)
        .min_by_key(|&&place| {
            sightings
                .iter()
                .map(|sighting| i128::from(sighting.scope[place]))
                .sum::<i128>()
        });
    let is_parent = (around.is_list || around.is_in_block)
        && count >= 8
        && most > 2
        && least >= 0
        && holds(&|value, _, index| value <= index as i128)
        && !holds(&|value, _, index| value == index as i128);
    let high = match bound {
        _ if is_flag => most.to_string(),
        _ if is_parent => "index".to_owned(),
        Some(&place)
            if least == 0
                && count >= 6
                && holds(&|value, sighting, _| value < sighting.scope[place].into()) =>
        {
            format!("{} - 1", around.names[place])
        }
        Some(&place) => around.names[place].clone(),
        None => short(round_up(most.max(-least))),
    };
    let follows = |&place: &usize| {
        count >= 2
            && holds(&|value, sighting, _| {
                sighting.scope[place] != NOT_A_NUMBER && value >= sighting.scope[place].into()
            })
    };
    let low = match around
        .partner
        .filter(|_| bound.is_some() && !is_flag && !is_parent)
        .filter(follows)
    {
        Some(place) => around.names[place].clone(),
        None if least < 0 => format!("-{high}"),
        None => least.min(1).to_string(),
    };

    // The chance that lists of these lengths are permutations, or sorted, by luck.
    let chance = |of: &dyn Fn(f64, f64) -> f64, lists: &[&Vec<i128>]| {
        lists
            .iter()
            .flat_map(|list| (1..=list.len()).map(|at| of(at as f64, list.len() as f64)))
            .product::<f64>()
    };
    let all: Vec<&Vec<i128>> = lists.iter().collect();
    let is_permutation = |(list, sighting): (&Vec<i128>, &Sighting)| {
        bound.is_some_and(|&place| sighting.scope[place] == list.len() as i64)
            && HashSet::<&i128>::from_iter(list).len() == list.len()
    };
    let is_distinct = !is_flag
        && !is_parent
        && (least == 1 || high.ends_with("- 1"))
        && lists.iter().zip(sightings).all(is_permutation)
        && chance(&|at, length| at / length, &all) < 0.02;
    // People write `1 2 3` where any values would do.
    let irregular: Vec<&Vec<i128>> = all
        .iter()
        .copied()
        .filter(|list| list.windows(2).any(|pair| pair[1] - pair[0] > 1))
        .collect();
    let is_sorted = !is_distinct
        && !is_parent
        && lists.iter().all(|list| list.is_sorted())
        && chance(&|at, _| 1.0 / at, &irregular) < 0.001;
    let adjective = [(is_distinct, " distinct"), (is_sorted, " sorted")]
        .into_iter()
        .find(|entry| entry.0 && around.is_list && !around.is_loose);
    format!("{low}..{high}{}", adjective.map_or("", |entry| entry.1))
}
