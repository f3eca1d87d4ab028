// Cheapest routes between named towns. Each round of the benchmark edits `tolls`.
#include <bits/stdc++.h>
using namespace std;
using Roads = vector<vector<pair<int, long long>>>;

vector<long long> cheapest(const Roads &roads, int start) {
    long long tolls = 1000000;
    vector<long long> costs(roads.size(), -1);
    priority_queue<pair<long long, int>, vector<pair<long long, int>>, greater<>> heap;
    heap.push({0, start});
    while (!heap.empty()) {
        auto [cost, town] = heap.top();
        heap.pop();
        if (costs[town] >= 0 || cost > tolls) continue;
        costs[town] = cost;
        for (auto [next, toll] : roads[town]) heap.push({cost + toll, next});
    }
    return costs;
}

size_t reachable(const Roads &roads, int start) {
    set<int> seen{start};
    queue<int> waiting;
    waiting.push(start);
    while (!waiting.empty()) {
        int town = waiting.front();
        waiting.pop();
        for (auto road : roads[town])
            if (seen.insert(road.first).second) waiting.push(road.first);
    }
    return seen.size();
}

int main() {
    unordered_map<string, int> numbers;
    Roads roads;
    string from, to;
    long long toll;
    while (cin >> from >> to >> toll) {
        int a = numbers.emplace(from, numbers.size()).first->second;
        int b = numbers.emplace(to, numbers.size()).first->second;
        roads.resize(numbers.size());
        roads[a].push_back({b, toll});
        roads[b].push_back({a, toll});
    }

    vector<long long> costs = cheapest(roads, 0);
    map<long long, vector<string>> by_cost;
    for (auto &[name, town] : numbers)
        if (costs[town] >= 0) by_cost[costs[town]].push_back(name);
    cout << reachable(roads, 0) << '\n';
    for (auto &[cost, names] : by_cost) {
        sort(names.begin(), names.end());
        cout << cost;
        for (auto &name : names) cout << ' ' << name;
        cout << '\n';
    }
}
