// `generator SEED SIZE` prints one input. SIZE runs from 1, the smallest, to 100, the largest.
#include <stdio.h>
#include <stdlib.h>

static long between(long low, long high) { return low + random() % (high - low + 1); }

int main(int count, char **arguments) {
    if (count < 3) return 2;
    srandom(atoi(arguments[1]));
    int size = atoi(arguments[2]);

    // An example: a count, then that many numbers. Print your problem's format.
    printf("%d\n", size);
    for (int i = 1; i <= size; i++) printf("%ld%c", between(1, 10 * size), i < size ? ' ' : '\n');
}
