/** Prints the answer. */
fun solve(tokens: Iterator<String>) {
}

fun main() {
    val text: String = System.`in`.bufferedReader().readText()
    solve(text.splitToSequence(' ', '\n').filter(String::isNotEmpty).iterator())
}
