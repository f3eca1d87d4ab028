// `checker INPUT OUTPUT ANSWER` accepts the output, unless it calls `refuse`.
#include <bits/stdc++.h>
using namespace std;

[[noreturn]] void refuse(const string &why) {
    cerr << why << '\n';
    exit(1);
}

int main(int, char **argv) {
    ifstream input(argv[1]), output(argv[2]), answer(argv[3]);

    // An example: the same tokens as the answer. Check your problem's conditions instead.
    using Tokens = istream_iterator<string>;
    if (!equal(Tokens(output), Tokens(), Tokens(answer), Tokens())) refuse("the output is not the answer");
}
