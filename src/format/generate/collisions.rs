//! Lists of keys that make a hash table take quadratic time.

use crate::format::expression::Interval;

/// The numbers of buckets that a growing `std::unordered_map` has in GCC 12.
const BUCKET_COUNTS: [i128; 10] = [
    1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061, 712_697,
];

/// The numbers of slots that a growing dict has in both CPython and PyPy.
const SLOT_COUNTS: [i128; 5] = [1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18];

/// `count` keys in `range`, all in one bucket. There are enough different ones for the map to
/// reach that number of buckets, and a few other keys do not make it grow again. Empty if the range
/// has too few.
pub fn for_unordered_map(range: Interval, count: i128) -> Vec<i128> {
    for buckets in BUCKET_COUNTS.into_iter().rev() {
        let first = (range.low.max(1) - 1) / buckets + 1;
        let different = (buckets * 7 / 8).min(range.high / buckets - first + 1);
        if buckets <= count && different >= buckets * 3 / 4 {
            return Vec::from_iter((0..count).map(|at| (first + at % different) * buckets));
        }
    }
    Vec::new()
}

/// `count` keys in `range`. The first ones fill the slots that CPython and PyPy try for the last key,
/// which is then repeated. Empty if the range or the count is too small.
pub fn for_dict(range: Interval, count: i128) -> Vec<i128> {
    let low = range.low.max(0);
    // A dict grows when two thirds of its slots are used, so a few stay free.
    let fits = |slots: &i128| slots * 5 / 8 <= count / 2 && low + 2 * slots <= range.high + 1;
    let Some(slots) = SLOT_COUNTS.into_iter().rev().find(fits) else {
        return Vec::new();
    };
    let last = low + slots;
    let mut is_used = vec![false; slots as usize];
    let mut keys = Vec::new();
    // CPython shifts the key once more before it starts.
    for (cpython, pypy) in probes(last, last >> 5, slots).zip(probes(last, last, slots)) {
        for slot in [cpython, pypy] {
            if !std::mem::replace(&mut is_used[slot as usize], true) {
                keys.push(low + (slot - low).rem_euclid(slots));
            }
        }
        if keys.len() as i128 >= slots * 5 / 8 {
            break;
        }
    }
    keys.resize(count as usize, last);
    keys
}

/// The slots that a dict tries for `key`. In the end, it tries all of them.
fn probes(key: i128, perturbation: i128, slots: i128) -> impl Iterator<Item = i128> {
    let next = move |&(slot, rest): &(i128, i128)| Some(((5 * slot + rest + 1) % slots, rest >> 5));
    std::iter::successors(Some((key % slots, perturbation)), next).map(|(slot, _)| slot)
}
