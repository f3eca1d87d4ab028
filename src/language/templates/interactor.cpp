// `interactor INPUT OUTPUT ANSWER` talks to the solution on stdin and stdout. It accepts the
// solution, unless it calls `refuse`.
#include <bits/stdc++.h>
using namespace std;

[[noreturn]] void refuse(const string &why) {
    cerr << why << '\n';
    exit(1);
}

int main(int, char **argv) {
    ifstream input(argv[1]);

    // An example: the solution guesses the case's number. Follow your problem's protocol.
    long long secret, guess;
    if (!(input >> secret)) secret = 42;
    for (int turn = 0; turn < 30 && cin >> guess; turn++) {
        cout << (secret == guess ? "=" : secret < guess ? "<" : ">") << endl;
        if (secret == guess) return 0;
    }
    refuse("the number was not guessed");
}
