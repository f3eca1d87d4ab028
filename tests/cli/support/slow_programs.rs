//! Programs with one slow line, which a comment marks with `SLOW`. Each reads a number, and takes
//! far over a second for 200000.

/// A file's name, the tool that it needs, and its text.
pub const SLOW_PROGRAMS: [(&str, &str, &str); 21] = [
    (
        "erase.cpp",
        "g++",
        r#"#include <cstdio>
#include <vector>
int main() {
    int n; scanf("%d", &n);
    std::vector<long> v(5 * n, 1);
    long total = 0;
    while (!v.empty()) {
        total += v[0];
        v.erase(v.begin()); // SLOW
    }
    printf("%ld\n", total);
}"#,
    ),
    (
        "bound.cpp",
        "g++",
        r#"#include <algorithm>
#include <cstdio>
#include <set>
int main() {
    int n; scanf("%d", &n);
    std::multiset<int> s{n};
    long total = 0;
    for (int i = 0; i < n; i++) {
        s.insert(i);
        total += *std::lower_bound(s.begin(), s.end(), i); // SLOW
    }
    printf("%ld\n", total);
}"#,
    ),
    (
        "copy.cpp",
        "g++",
        r#"#include <cstdio>
#include <string>
int main() {
    int n; scanf("%d", &n);
    std::string s;
    for (int i = 0; i < 9 * n; i++) {
        char next = 'a' + i % 26;
        s = next + s; // SLOW
    }
    printf("%c\n", s[n]);
}"#,
    ),
    (
        "by_value.cpp",
        "g++",
        r#"#include <cstdio>
#include <vector>
template <class T> struct Table { std::vector<T> cells; };
__attribute__((noinline)) long at(Table<long> table, int i) { return table.cells[i]; }
int main() {
    int n; scanf("%d", &n);
    Table<long> table{std::vector<long>(n, n)};
    long total = 0;
    for (int i = 0; i < 9 * n; i++)
        total += at(table, i % n); // SLOW
    printf("%ld\n", total);
}"#,
    ),
    (
        "endless.cpp",
        "g++",
        r#"#include <cstdio>
volatile unsigned x = 1;
int main() {
    int n; scanf("%d", &n);
    while (x != 0) x = x * 3 % 1000003; // SLOW
    printf("%d\n", n);
}"#,
    ),
    (
        "strlen.c",
        "gcc",
        r#"#include <stdio.h>
#include <string.h>
char s[2000001];
int main() {
    int n; scanf("%d", &n);
    memset(s, 'a', 10 * n);
    for (size_t i = 0; i < strlen(s); i++) // SLOW
        s[i] += n % 7 + i % 2;
    printf("%c\n", s[n]);
}"#,
    ),
    (
        "sort.c",
        "gcc",
        r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char words[200000][8];
int main() {
    int n; scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        sprintf(words[i], "%d", i * 77 % n);
        qsort(words, i + 1, 8, (int (*)(const void *, const void *))strcmp); // SLOW
    }
    puts(words[0]);
}"#,
    ),
    (
        "recursion.c",
        "gcc",
        r#"#include <stdio.h>
long ways(int n) { return n < 2 ? 1 : (ways(n - 1) + ways(n - 2)) % 1000003; } // SLOW
int main() {
    int n; scanf("%d", &n);
    printf("%ld\n", ways(n / 2000));
}"#,
    ),
    (
        "contains.rs",
        "rustc",
        r#"fn main() {
    let n: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let mut seen = Vec::new();
    for i in 0..5 * n {
        if !seen.contains(&(i * i)) { // SLOW
            seen.push(i * i);
        }
    }
    println!("{}", seen.len());
}"#,
    ),
    (
        "insert.rs",
        "rustc",
        r#"fn solve(n: usize) -> usize {
    let mut all = Vec::new();
    for i in 0..5 * n {
        all.insert(0, i); // SLOW
    }
    all[n]
}
fn main() {
    let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!("{}", std::thread::spawn(move || solve(n)).join().unwrap());
}"#,
    ),
    (
        "nth.rs",
        "rustc",
        r#"fn main() {
    let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let text = "é".repeat(5 * n);
    let mut total = 0;
    for i in 0..5 * n {
        let letter = text.chars().nth(i).unwrap(); // SLOW
        total += letter as usize;
    }
    println!("{total}");
}"#,
    ),
    (
        "member.py",
        "python3",
        r#"seen = []
for i in range(int(input())):
    if i in seen:  # SLOW
        print(i)
    seen.append(i)
print(len(seen))"#,
    ),
    (
        "thread.py",
        "python3",
        r#"import threading
def solve():
    queue = list(range(9 * int(input())))
    while queue:
        first = queue.pop(0)  # SLOW
        total = first + 1
    print(total)
threading.Thread(target=solve).start()"#,
    ),
    (
        "library.py",
        "python3",
        r#"import copy
grid = [[0] * 99 for _ in range(99)]
for i in range(int(input())):
    grid = copy.deepcopy(grid)  # SLOW
    grid[0][0] += 1
print(grid[0][0])"#,
    ),
    (
        "power.py",
        "python3",
        r#"n = int(input())
big = n ** (n * 500)  # SLOW
print(big % 7)"#,
    ),
    (
        "jit_member.py",
        "pypy3",
        r#"#!/usr/bin/env pypy3
seen = []
for i in range(9 * int(input())):
    if i in seen:  # SLOW
        print(i)
    seen.append(i)
print(len(seen))"#,
    ),
    (
        "jit_call.py",
        "pypy3",
        r#"#!/usr/bin/env pypy3
"""The time after a call is the caller's."""
from __future__ import annotations
def middle(values: list[int]) -> int:
    return len(values) // 2
values = []
for i in range(9 * int(input())):
    values.insert(middle(values), i)  # SLOW
    last = i
print(values[last])"#,
    ),
    (
        "jit_loops.py",
        "pypy3",
        r#"#!/usr/bin/env pypy3
def solve(n):
    best = 0
    for i in range(n):
        total = sum(i * j % 1009 for j in range(n))  # SLOW
        best = max(best, total)
    return best
print(solve(int(input())))"#,
    ),
    (
        "Remove.java",
        "javac",
        r#"import java.util.*;
public class Main {
    public static void main(String[] args) {
        int n = new Scanner(System.in).nextInt();
        List<Integer> queue = new ArrayList<>(Collections.nCopies(9 * n, 1));
        long total = 0;
        while (!queue.isEmpty()) {
            total += queue.get(0);
            queue.remove(0); // SLOW
            total %= 1000003;
        }
        System.out.println(total);
    }
}"#,
    ),
    (
        "Concat.java",
        "javac",
        r#"class Concat {
    public static void main(String[] args) {
        new Thread(null, Concat::solve, "", 1 << 26).start();
    }
    static void solve() {
        int n = new java.util.Scanner(System.in).nextInt();
        String text = "";
        for (int i = 0; i < 9 * n; i++) {
            text += i; // SLOW
            n -= text.charAt(i) / 99;
        }
        System.out.println(text.length());
    }
}"#,
    ),
    (
        "Loops.java",
        "javac",
        r#"public class Loops {
    public static void main(String[] args) {
        int n = new java.util.Scanner(System.in).nextInt();
        long total = 1;
        for (int i = 0; i < n; i++) {
            for (int j = 1; j < n; j++) total = (total * j + i) % 1000003; // SLOW
            total++;
        }
        System.out.println(total);
    }
}"#,
    ),
];
