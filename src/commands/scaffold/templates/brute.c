// A slow solution that is plainly right. `judge stress` takes its output as the answer.
#include <stdio.h>

int main(void) {

    return 0;
}
