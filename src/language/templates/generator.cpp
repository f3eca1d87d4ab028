// `generator SEED SIZE` prints one input. SIZE runs from 1, the smallest, to 100, the largest.
#include <bits/stdc++.h>
using namespace std;

int main(int, char **arguments) {
    mt19937_64 random(stoull(arguments[1]));
    int size = stoi(arguments[2]);
    auto between = [&](long long low, long long high) { return low + (long long)(random() % (high - low + 1)); };

    // An example: a count, then that many numbers. Print your problem's format.
    cout << size << '\n';
    for (int i = 1; i <= size; i++) cout << between(1, 10 * size) << (i < size ? ' ' : '\n');
}
