package main

import (
	"bufio"
	"os"
)

func solve(in *bufio.Reader, out *bufio.Writer) {
	// Read with fmt.Fscan(in, &n), and print with fmt.Fprintln(out, n).
}

func main() {
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	solve(bufio.NewReader(os.Stdin), out)
}
