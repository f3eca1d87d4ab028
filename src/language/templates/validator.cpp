// `validator` reads an input on stdin. The input is valid, unless it calls `refuse`.
#include <bits/stdc++.h>
using namespace std;

[[noreturn]] void refuse(const string &why) {
    cerr << why << '\n';
    exit(1);
}

int main() {
    // An example: a count, then that many numbers. Check your problem's limits instead.
    long long count, value;
    if (!(cin >> count) || count < 1 || count > 200000) refuse("the count is out of range");
    while (count--) {
        if (!(cin >> value)) refuse("a number is missing");
    }
    string rest;
    if (cin >> rest) refuse("there is more after the numbers");
}
