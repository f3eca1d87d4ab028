// `generator SEED SIZE` prints one input. SIZE runs from 1 to 100, the largest.
package main

import (
	"fmt"
	"math/rand"
	"os"
	"strconv"
	"strings"
)

func main() {
	seed, _ := strconv.ParseInt(os.Args[1], 10, 64)
	size, _ := strconv.Atoi(os.Args[2])
	random := rand.New(rand.NewSource(seed))

	// An example: a count, then that many numbers. Print your problem's format.
	numbers := make([]string, size)
	for i := range numbers {
		numbers[i] = strconv.Itoa(1 + random.Intn(10*size))
	}
	fmt.Println(size)
	fmt.Println(strings.Join(numbers, " "))
}
