/* Ways for a callback to go wrong or to take its time, shared by the fickle programs of every
 * toolkit. As a program of its own, it has the mishap that its argument names. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define IS(name) (!strcmp(how, name))

void *touch_nothing(void *nothing)
{
    *(volatile int *)nothing = 1;
    return NULL;
}

static void crash_at_exit(void)
{
    touch_nothing(NULL);
}

static void wait_for_ever(void)
{
    for (;;)
        pause();
}

static void hang_in_handler(int number)
{
    (void)number;
    wait_for_ever();
}

static void report_and_die(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void leave_quietly(int number)
{
    (void)number;
    _exit(0);
}

static void *crash_later(void *seconds)
{
    usleep(1000000 * (long)seconds + 500000);
    return touch_nothing(NULL);
}

static void *nap(void *unused)
{
    sleep(3);
    return unused;
}

int recurse(int depth)
{
    volatile char frame[512] = {0};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

static void crash(const char *how)
{
    pthread_t thread;
    sigset_t all;
    sigfillset(&all);
    if (IS("thread") || IS("late"))
        pthread_create(&thread, NULL, IS("late") ? crash_later : touch_nothing, (void *)(long)IS("late"));
    if (IS("overflow"))
        recurse(0);
    if (IS("bus"))
        touch_nothing(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, memfd_create("empty", 0), 0));
    if (IS("abort"))
        abort();
    if (IS("trap") || IS("divide") || IS("illegal") || IS("killed"))
        raise(IS("trap") ? SIGTRAP : IS("divide") ? SIGFPE : IS("illegal") ? SIGILL : SIGKILL);
    if (IS("reported") || IS("hushed") || IS("stuck-handler"))
        signal(SIGSEGV, IS("reported") ? report_and_die : IS("hushed") ? leave_quietly : hang_in_handler);
    if (IS("masked"))
        sigprocmask(SIG_BLOCK, &all, NULL);
    if (IS("undumpable"))
        prctl(PR_SET_DUMPABLE, 0);
    if (IS("segv") || IS("reported") || IS("hushed") || IS("stuck-handler") || IS("masked") || IS("undumpable"))
        touch_nothing(NULL);
    if (IS("crash-at-exit") || IS("hang-at-exit"))
        atexit(IS("hang-at-exit") ? wait_for_ever : crash_at_exit);
    if (IS("crash-at-exit") || IS("hang-at-exit") || IS("leave"))
        exit(0);
}

static void freeze(const char *how)
{
    int ends[2];
    char byte;
    fd_set set;
    if (IS("deadlock")) {
        pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
        pthread_mutex_lock(&lock);
        pthread_mutex_lock(&lock);
    }
    if (IS("stop"))
        raise(SIGSTOP);
    if (IS("pipe") && !pipe(ends))
        exit(read(ends[0], &byte, 1));
    while (IS("select") && !pipe(ends)) {
        FD_ZERO(&set);
        FD_SET(ends[0], &set);
        while (select(ends[0] + 1, &set, NULL, NULL, NULL) < 0)
            ;
    }
    if (IS("fifo") && !mkfifo("fifo", 0600))
        open("fifo", O_RDONLY);
    for (int i = 0; IS("flock") && i < 2; i++)
        flock(open("lock", O_CREAT, 0600), LOCK_EX);
    while (IS("retry"))
        usleep(500000);
    if (IS("main-thread-ends")) {
        pthread_t thread;
        pthread_create(&thread, NULL, (void *(*)(void *))(void *)wait_for_ever, NULL);
        pthread_exit(NULL);
    }
    if (IS("forks-off")) {
        if (fork())
            _exit(0);
        wait_for_ever();
    }
    if (IS("execs"))
        execlp("sleep", "sleep", "1000", NULL);
}

/* `child:X` has mishap X in a child that is waited for, `stray:X` in one that is not, and
 * `unwanted:X` in one that the kernel reaps. `run:X` waits for the command X. */
int mishap(const char *how)
{
    const char *rest = strchr(how, ':');
    pthread_t thread;
    if (!strncmp(how, "run:", 4))
        return system(rest + 1);
    if (rest) {
        if (how[0] == 'u')
            signal(SIGCHLD, SIG_IGN);
        pid_t child = fork();
        if (!child)
            _exit(mishap(rest + 1));
        while (how[0] == 'c' && waitpid(child, NULL, 0) < 0)
            ;
        return 0;
    }
    if (IS("sleep"))
        sleep(12);
    if (IS("join") && !pthread_create(&thread, NULL, nap, NULL))
        pthread_join(thread, NULL);
    crash(how);
    freeze(how);
    return 0;
}

#ifndef AS_PART
int main(int count, char **words)
{
    return count > 1 ? mishap(words[1]) : 2;
}
#endif
