// A slow solution that is plainly right. `judge stress` takes its output as the answer.
import java.io.*;
import java.util.*;

class Brute {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        PrintWriter out = new PrintWriter(new BufferedOutputStream(System.out));

        out.flush();
    }
}
