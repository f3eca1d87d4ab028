// The best sum of a subarray, after each value is lowered by the mean.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    long long mean = accumulate(a.begin(), a.end(), 0LL) / n;
    long long best = -1000000, ending_here = 0;
    for (long long x : a) {
        ending_here = max(ending_here, 0LL) + x - mean;
        best = max(best, ending_here);
    }
    cout << best << '\n';
}
