// Programs whose speed is easy to get wrong in turns. scripts/race-trials compiles and races them.
//
//   probe alu MILLIONS            so many million steps of arithmetic
//   probe threads N MILLIONS      the same, beside N sleeping threads
//   probe flaky K MILLIONS        the same, but twice as many in one run of K
//   probe chase KIB MILLIONS      so many million steps of a pointer chase through KIB of memory
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

// Storing a result here keeps the compiler from dropping the work.
static volatile unsigned long result;

static unsigned long next_random(unsigned long state) {
    state = state * 6364136223846793005UL + 1;
    return state ^ (state >> 29);
}

static void calculate(long steps) {
    unsigned long state = 1;
    while (steps--) state = next_random(state);
    result = state;
}

// Sattolo's shuffle links all cache lines into one cycle.
static void chase(long kibibytes, long steps) {
    const long lines = kibibytes * 16;
    struct { unsigned next, padding[15]; } *line = aligned_alloc(4096, lines * sizeof *line);
    for (long i = 0; i < lines; i++) line[i].next = i;
    unsigned long state = 9;
    for (long i = lines - 1; i > 0; i--) {
        state = next_random(state);
        const long other = (state >> 33) % i;
        const unsigned next = line[i].next;
        line[i].next = line[other].next;
        line[other].next = next;
    }
    unsigned at = 0;
    while (steps--) at = line[at].next;
    result = at;
}

static void *sleep_for_ever(void *unused) {
    for (;;) pause();
    return unused;
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const char *kind = argv[1];
    const long parameter = atol(argv[2]);
    long steps = atof(argv[argc - 1]) * 1e6;
    if (strcmp(kind, "chase") == 0) {
        chase(parameter, steps);
        return 0;
    }
    pthread_t thread;
    for (long i = 0; strcmp(kind, "threads") == 0 && i < parameter; i++) pthread_create(&thread, 0, sleep_for_ever, 0);
    unsigned dice;
    if (strcmp(kind, "flaky") == 0 && getrandom(&dice, sizeof dice, 0) > 0 && dice % parameter == 0) steps *= 2;
    calculate(steps);
    _exit(0);
}
