/* Programs that depend on true time. The argument names one. Those with a window show a number. */

#define _GNU_SOURCE
#include <Xm/XmAll.h>
#include <dlfcn.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define IS(name) (!strcmp(how, name))

static const char *how;
static XtAppContext app;
static Widget number;
static long last_seen;

static long microseconds(int (*read)(clockid_t, struct timespec *))
{
    struct timespec now;
    read(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Reads the clock, which must never be behind what any thread has read. */
static long look(void)
{
    long before = __atomic_load_n(&last_seen, __ATOMIC_SEQ_CST), now = microseconds(clock_gettime);
    if (now < before)
        abort();
    __atomic_store_n(&last_seen, now, __ATOMIC_SEQ_CST);
    return now;
}

static void *tick(void *unused)
{
    for (int i = 0; i < 3; i++) {
        long start = look();
        usleep(20300);
        printf("slept %ld\n", look() - start);
    }
    return unused;
}

static void *spin(void *span)
{
    for (long start = look(); look() < start + (long)span;)
        ;
    return NULL;
}

static void show(long count)
{
    char text[32];
    XtVaSetValues(number, XtVaTypedArg, XmNlabelString, XmRString, text, sprintf(text, "%ld", count) + 1, NULL);
}

static void count_on(XtPointer count, XtIntervalId *id)
{
    (void)id;
    show((long)count);
    if ((long)count < (IS("chain") ? 50 : 300))
        XtAppAddTimeOut(app, 10, count_on, (XtPointer)((long)count + 1));
}

/* Works until a key comes. */
static void compute(Display *display)
{
    for (XEvent event; !XCheckTypedEvent(display, KeyPress, &event);)
        for (volatile int i = 0; i < 1000000; i++)
            ;
    puts("cancelled");
}

static void go(Widget button, XtPointer data, XtPointer call)
{
    (void)data, (void)call;
    IS("compute") ? compute(XtDisplay(button)) : count_on((XtPointer)1, NULL);
}

static void wait_unseen(void)
{
    struct timespec span = {0, 300000000};
#ifdef __x86_64__
    long result = SYS_nanosleep;
    __asm__ volatile("syscall" : "+a"(result) : "D"(&span), "S"(0) : "rcx", "r11", "memory");
#else
    register long call __asm__("x8") = SYS_nanosleep, first __asm__("x0") = (long)&span, rest __asm__("x1") = 0;
    __asm__ volatile("svc 0" : "+r"(first) : "r"(call), "r"(rest) : "memory");
#endif
}

static int select_high_descriptor(void)
{
    static unsigned long set[32];
    int ends[2];
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){2048, 2048}) || pipe(ends) || write(ends[1], "x", 1) < 0)
        return -1;
    set[dup2(ends[0], 1500) / 64] = 1UL << 1500 % 64;
    return select(1501, (fd_set *)set, NULL, NULL, &(struct timeval){1, 0});
}

int main(int count, char **words)
{
    long start = look();
    pthread_t thread;
    how = words[1];
    if (IS("spin")) {
        pthread_create(&thread, NULL, tick, NULL);
        while (look() < start + 100000)
            ;
        pthread_join(thread, NULL);
    } else if (IS("two-spin")) {
        pthread_create(&thread, NULL, spin, (void *)2000000);
        spin((void *)2000000);
        return pthread_join(thread, NULL);
    } else if (IS("measure")) {
        while (look() == start)
            ;
        start = look();
        return printf("a read takes %ld\n", look() - start) < 0;
    } else if (IS("due")) {
        for (int word = 0, i = 0; i < 20; i++) {
            syscall(SYS_futex, &word, FUTEX_WAIT, 0, &(struct timespec){0, 0}, NULL, 0);
            syscall(SYS_futex, &word, FUTEX_WAIT, 0, &(struct timespec){0, 1000000}, NULL, 0);
        }
    } else if (IS("lookup")) {
        int (*read)(clockid_t, struct timespec *) = dlsym(dlopen("libc.so.6", RTLD_LAZY), "clock_gettime");
        start = microseconds(read);
        sleep(100);
        return printf("%ld\n", microseconds(read) - start) < 0;
    } else if (IS("undumpable")) {
        prctl(PR_SET_DUMPABLE, 0);
        sleep(prctl(PR_GET_DUMPABLE) ? 1 : 100);
    } else if (IS("select")) {
        printf("ready: %d\n", select_high_descriptor());
    } else if (IS("unseen")) {
        wait_unseen();
        return look() - start > 5000000;
    } else {
        Widget top = XtVaAppInitialize(&app, "Punctual", NULL, 0, &count, words, NULL, NULL);
        Widget row = XtVaCreateManagedWidget("row", xmRowColumnWidgetClass, top, NULL);
        XtAddCallback(XtVaCreateManagedWidget("Go", xmPushButtonWidgetClass, row, NULL), XmNactivateCallback, go, NULL);
        number = XtVaCreateManagedWidget("number", xmLabelWidgetClass, row, NULL);
        XtRealizeWidget(top);
        XtAppMainLoop(app);
    }
    return printf("%ld\n", look() - start) < 0;
}
