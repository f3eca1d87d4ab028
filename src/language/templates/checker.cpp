// `checker INPUT OUTPUT ANSWER` exits with 0 to accept, and with 1 to refuse. Its stderr is the message.
#include <bits/stdc++.h>
using namespace std;

int main(int, char **argv) {
    ifstream input(argv[1]), output(argv[2]), answer(argv[3]);

    // An example: the same tokens as the answer. Check your problem's conditions.
    using Tokens = istream_iterator<string>;
    if (!equal(Tokens(output), Tokens(), Tokens(answer), Tokens())) {
        cerr << "the output is not the answer\n";
        return 1;
    }
}
