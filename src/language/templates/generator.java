// `generator SEED SIZE` prints one input. SIZE runs from 1, the smallest, to 100, the largest.
import java.util.*;

class Generator {
    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(Long.parseLong(args[0]));
        int size = Integer.parseInt(args[1]);

        // An example: a count, then that many numbers. Print your problem's format.
        StringJoiner numbers = new StringJoiner(" ");
        for (int i = 0; i < size; i++) numbers.add("" + random.nextInt(1, 10 * size + 1));
        System.out.println(size + "\n" + numbers);
    }
}
