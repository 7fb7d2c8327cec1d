/* Preloaded into the program, to bring about faults at exact moments.
 *
 * A step is a write to a regular file, or the removal of one. The environment chooses:
 *   KILL_AT=N       kill -9 at step N; a write gets half done
 *   INTERRUPT_AT=N  Ctrl-C at step N, which goes on once the program has taken note
 *   PAUSE_AT=N      at step N, print a line and wait for standard input to close
 *   FULL_WHILE=PATH the disk is full while PATH exists
 *   MOST_WATCHES=N  the system has only N watches
 */
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_int steps, watches, is_interrupted, has_taken_note;

/* Tests that run in the background would hand down that these are ignored. */
__attribute__((constructor)) static void heed_signals(void) {
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
}

static int is_at(const char *name, int count) {
    const char *value = getenv(name);
    return value && atoi(value) == count;
}

/* Gives whether the process is to be killed. */
static int step(void) {
    static const char paused[] = "{\"type\":\"paused\"}\n";
    int count = ++steps;
    char byte;
    if (is_at("INTERRUPT_AT", count)) {
        is_interrupted = 1;
        raise(SIGINT);
        while (!has_taken_note) sched_yield();
    }
    if (is_at("PAUSE_AT", count)) {
        syscall(SYS_write, 1, paused, sizeof paused - 1);
        while (read(0, &byte, 1) > 0) {}
    }
    return is_at("KILL_AT", count);
}

static int is_full(void) {
    const char *flag = getenv("FULL_WHILE");
    return flag && access(flag, F_OK) == 0;
}

ssize_t write(int file, const void *bytes, size_t size) {
    struct stat found;
    if (fstat(file, &found) == 0 && S_ISREG(found.st_mode)) {
        if (step()) {
            syscall(SYS_write, file, bytes, size / 2);
            raise(SIGKILL);
        }
        if (is_full()) {
            syscall(SYS_write, file, bytes, size / 2);
            errno = ENOSPC;
            return -1;
        }
    }
    return syscall(SYS_write, file, bytes, size);
}

int unlink(const char *path) {
    if (step()) raise(SIGKILL);
    return syscall(SYS_unlinkat, -100 /* AT_FDCWD */, path, 0);
}

int inotify_add_watch(int queue, const char *path, uint32_t mask) {
    const char *most = getenv("MOST_WATCHES");
    if (most && ++watches > atoi(most)) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_inotify_add_watch, queue, path, mask);
}

/* Having taken note of Ctrl-C, the program sleeps for its time of grace. Here that never ends. */
int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
    while (is_interrupted) {
        has_taken_note = 1;
        pause();
    }
    return syscall(SYS_clock_nanosleep, clock, flags, time, left) ? errno : 0;
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    return clock_nanosleep(CLOCK_MONOTONIC, 0, time, left) ? -1 : 0;
}
