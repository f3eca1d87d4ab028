import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Runs the class in its first argument, and writes the stack of each busy thread every few milliseconds. */
final class JudgeSampler extends Thread {
    private static final long NANOSECONDS = 5_000_000;
    private static final int MOST_FRAMES = 64;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Thread sampler = new JudgeSampler();
        sampler.setDaemon(true);
        sampler.start();
        Class<?> solution = Class.forName(arguments[0]);
        Object[] parameters = {Arrays.copyOfRange(arguments, 1, arguments.length)};
        Method main;
        try {
            main = solution.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            main = solution.getDeclaredMethod("main");
            parameters = new Object[0];
        }
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = solution.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(instance, parameters);
    }

    @Override
    public void run() {
        try (OutputStream samples = new FileOutputStream(".judge-samples")) {
            long due = System.nanoTime();
            while (true) {
                LockSupport.parkNanos(NANOSECONDS);
                byte[] stacks = stacks().getBytes(StandardCharsets.UTF_8);
                // A sample that had to wait for a long call counts for all of that time.
                for (; due < System.nanoTime(); due += NANOSECONDS) {
                    samples.write(stacks);
                }
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** A line for each thread, with a tab after each frame that is not the JDK's. */
    private String stacks() {
        StringBuilder text = new StringBuilder();
        for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds(), MOST_FRAMES)) {
            if (thread == null || thread.getThreadState() != State.RUNNABLE) {
                continue;
            }
            int start = text.length();
            for (StackTraceElement frame : thread.getStackTrace()) {
                if (!isRuntime(frame.getClassName())) {
                    text.append(frame.getFileName()).append(':').append(frame.getLineNumber()).append('\t');
                }
            }
            if (text.length() > start) {
                text.append('\n');
            }
        }
        return text.toString();
    }

    private static boolean isRuntime(String name) {
        return name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("sun.")
                || name.equals("JudgeSampler");
    }
}
