// The same problem as routes.cpp, with fewer kinds of container. Each round edits `tolls`.
#include <bits/stdc++.h>
using namespace std;

struct Road {
    int from, to;
    long long toll;
};

map<string, int> towns;
vector<Road> roads;

int number_of(const string &name) {
    if (!towns.count(name)) {
        int next = towns.size();
        towns[name] = next;
    }
    return towns[name];
}

vector<long long> cheapest(int start) {
    long long tolls = 1000000;
    vector<long long> costs(towns.size(), -1);
    costs[start] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (auto [from, to, toll] : roads) {
            if (costs[from] < 0 || costs[from] + toll > tolls) continue;
            if (costs[to] >= 0 && costs[to] <= costs[from] + toll) continue;
            costs[to] = costs[from] + toll;
            changed = true;
        }
    }
    return costs;
}

int main() {
    string from, to;
    long long toll;
    while (cin >> from >> to >> toll) {
        int a = number_of(from), b = number_of(to);
        roads.push_back({a, b, toll});
        roads.push_back({b, a, toll});
    }

    vector<long long> costs = cheapest(0), levels = costs;
    cout << costs.size() - count(costs.begin(), costs.end(), -1) << '\n';
    sort(levels.begin(), levels.end());
    levels.erase(unique(levels.begin(), levels.end()), levels.end());
    for (long long cost : levels) {
        if (cost < 0) continue;
        cout << cost;
        for (auto &[name, town] : towns)
            if (costs[town] == cost) cout << ' ' << name;
        cout << '\n';
    }
}
