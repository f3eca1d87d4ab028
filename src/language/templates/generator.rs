//! `generator SEED SIZE` prints one input. SIZE runs from 1, the smallest, to 100, the largest.

struct Random(u64);

impl Random {
    /// From `low` to `high`, both included.
    fn between(&mut self, low: u64, high: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        low + (mixed ^ (mixed >> 29)) % (high - low + 1)
    }
}

fn main() {
    let argument = |place: usize| -> u64 {
        let text = std::env::args()
            .nth(place)
            .expect("usage: generator SEED SIZE");
        text.parse().expect("SEED and SIZE are numbers")
    };
    let (mut random, size) = (Random(argument(1)), argument(2));

    // An example: a count, then that many numbers. Print your problem's format.
    let numbers: Vec<String> = (0..size)
        .map(|_| random.between(1, 10 * size).to_string())
        .collect();
    println!("{size}\n{}", numbers.join(" "));
}
