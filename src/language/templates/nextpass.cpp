// `nextpass INPUT OUTPUT PASS` gets the input, the output and the number of the pass that has just
// ended. It prints the input of the next pass, unless it calls `refuse`.
#include <bits/stdc++.h>
using namespace std;

[[noreturn]] void refuse(const string &why) {
    cerr << why << '\n';
    exit(1);
}

int main(int, char **argv) {
    ifstream input(argv[1]), output(argv[2]);

    // An example: the word "second", and then the solution's message. Follow your problem's protocol.
    string message(istreambuf_iterator<char>(output), {});
    if (message.empty()) refuse("the message is empty");
    cout << "second\n" << message;
}
