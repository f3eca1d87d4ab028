import kotlin.random.Random

/** `generator SEED SIZE` prints one input. SIZE runs from 1 to 100, the largest. */
fun main(args: Array<String>) {
    val random: Random = Random(args[0].toInt())
    val size: Int = args[1].toInt()

    // An example: a count, then that many numbers. Print your problem's format.
    println(size)
    println(List(size) { random.nextInt(1, 10 * size + 1) }.joinToString(" "))
}
