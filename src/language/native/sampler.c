// Linked into a program, this writes its stack after each slice of processor time: one line of
// addresses, innermost first, as they are in the program's file.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_FRAMES = 96, DIGITS = 2 * sizeof(uintptr_t), MICROSECONDS = 2000 };

struct line {
    char text[MOST_FRAMES * (DIGITS + 1) + 1];
    int frames;
};

static int samples;
static uintptr_t load_address;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    struct line *line = argument;
    int is_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted) - load_address;
    // A return address is that of the instruction after the call.
    if (!is_interrupted) address--;
    char *text = line->text + line->frames * (DIGITS + 1);
    for (int at = DIGITS - 1; at >= 0; at--, address >>= 4) text[at] = "0123456789abcdef"[address & 15];
    text[DIGITS] = ' ';
    return ++line->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void take_sample(int signal) {
    (void)signal;
    int saved_errno = errno;
    struct line line;
    line.frames = 0;
    _Unwind_Backtrace(add_frame, &line);
    int length = line.frames * (DIGITS + 1);
    line.text[length] = '\n';
    // A sample that cannot be written is only lost.
    if (write(samples, line.text, length + 1) < 0) samples = -1;
    errno = saved_errno;
}

// The program itself is listed first.
static int note_load_address(struct dl_phdr_info *object, size_t size, void *argument) {
    (void)size;
    (void)argument;
    load_address = object->dlpi_addr;
    return 1;
}

// It runs before the constructors of the program's own globals, which may be slow too.
__attribute__((constructor(101))) static void start(void) {
    samples = open(".judge-samples", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    dl_iterate_phdr(note_load_address, 0);
    // The unwinder sets itself up on first use, which is not safe in a signal handler.
    struct line line;
    line.frames = 0;
    _Unwind_Backtrace(add_frame, &line);

    struct sigaction action = {.sa_handler = take_sample, .sa_flags = SA_RESTART};
    sigaction(SIGPROF, &action, 0);
    struct itimerval timer = {{0, MICROSECONDS}, {0, MICROSECONDS}};
    setitimer(ITIMER_PROF, &timer, 0);
}
