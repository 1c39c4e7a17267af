/* Waits in every way there is, and prints how many milliseconds each took by the clock. */
#define _GNU_SOURCE
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

static long span_ms;
static struct timespec span;

static long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static struct timespec *later(clockid_t clock) {
    static struct timespec time;
    clock_gettime(clock, &time);
    long nanoseconds = time.tv_nsec + span.tv_nsec;
    time.tv_sec += span.tv_sec + nanoseconds / 1000000000;
    time.tv_nsec = nanoseconds % 1000000000;
    return &time;
}

#define TIME(name, ...) \
    do { \
        long started = now_ms(); \
        __VA_ARGS__; \
        printf("%s %ld\n", name, now_ms() - started); \
    } while (0)

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t written = PTHREAD_RWLOCK_INITIALIZER;
static sem_t ready;

static void *hold_locks(void *unused) {
    pthread_mutex_lock(&held);
    pthread_rwlock_wrlock(&written);
    sem_post(&ready);
    sleep(1000000);
    return unused;
}

static void ignore(int number) { (void)number; }
static void post(union sigval value) { sem_post(value.sival_ptr); }

static void sleeps_and_polls(void) {
    struct timeval micro = {span.tv_sec, span.tv_nsec / 1000};
    struct epoll_event event;
    int epoll = epoll_create1(0);
    TIME("nanosleep", nanosleep(&span, NULL));
    TIME("usleep", usleep(span_ms * 1000));
    TIME("thrd_sleep", thrd_sleep(&span, NULL));
    TIME("clock_nanosleep", clock_nanosleep(CLOCK_MONOTONIC, 0, &span, NULL));
    TIME("clock_nanosleep-until", clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, later(CLOCK_REALTIME), NULL));
    TIME("poll", poll(NULL, 0, span_ms));
    TIME("ppoll", ppoll(NULL, 0, &span, NULL));
    TIME("select", select(0, NULL, NULL, NULL, &micro));
    TIME("pselect", pselect(0, NULL, NULL, NULL, &span, NULL));
    TIME("epoll_wait", epoll_wait(epoll, &event, 1, span_ms));
    TIME("epoll_pwait", epoll_pwait(epoll, &event, 1, span_ms, NULL));
    TIME("sleep-of-nothing", nanosleep(&span, NULL); long end = now_ms(); while (now_ms() <= end) usleep(0); started++);
    TIME("poll-of-nothing", nanosleep(&span, NULL); long end = now_ms(); while (now_ms() <= end) poll(NULL, 0, 0); started++);
    TIME("fork", if (!fork()) _exit(nanosleep(&span, NULL)); wait(NULL));
}

static void locks(void) {
    pthread_t holder;
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t by_date = PTHREAD_COND_INITIALIZER, by_uptime;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&by_uptime, &attributes);
    pthread_create(&holder, NULL, hold_locks, NULL);
    sem_wait(&ready);
    pthread_mutex_lock(&mutex);
    TIME("cond-realtime", pthread_cond_timedwait(&by_date, &mutex, later(CLOCK_REALTIME)));
    TIME("cond-monotonic", pthread_cond_timedwait(&by_uptime, &mutex, later(CLOCK_MONOTONIC)));
    TIME("cond_clockwait", pthread_cond_clockwait(&by_date, &mutex, CLOCK_MONOTONIC, later(CLOCK_MONOTONIC)));
    TIME("mutex", pthread_mutex_timedlock(&held, later(CLOCK_REALTIME)));
    TIME("rwlock", pthread_rwlock_timedrdlock(&written, later(CLOCK_REALTIME)));
    TIME("join", pthread_timedjoin_np(holder, NULL, later(CLOCK_REALTIME)));
    TIME("sem_timedwait", sem_timedwait(&ready, later(CLOCK_REALTIME)));
    TIME("sem_clockwait", sem_clockwait(&ready, CLOCK_MONOTONIC, later(CLOCK_MONOTONIC)));
    TIME("cancel", nanosleep(&span, NULL); pthread_cancel(holder); pthread_join(holder, NULL));

    int word = 0;
    TIME("futex", syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &span, NULL, 0));
    TIME("futex-until", syscall(SYS_futex, &word, FUTEX_WAIT_BITSET, 0, later(CLOCK_MONOTONIC), NULL, -1));

    cnd_t condition;
    mtx_t lock;
    cnd_init(&condition);
    mtx_init(&lock, mtx_plain);
    mtx_lock(&lock);
    TIME("cnd_timedwait", cnd_timedwait(&condition, &lock, later(CLOCK_REALTIME)));

    int set = semget(IPC_PRIVATE, 1, 0600);
    TIME("semtimedop", semtimedop(set, &(struct sembuf){0, -1, 0}, 1, &span));
    semctl(set, 0, IPC_RMID);
}

static void timers(void) {
    struct itimerspec once = {.it_value = span};
    struct timespec quarter = {span_ms / 4000, span_ms / 4 % 1000 * 1000000};
    sigset_t all;
    timer_t timer;
    uint64_t ticks = 0;
    signal(SIGALRM, ignore);
    TIME("setitimer", setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {span.tv_sec, span.tv_nsec / 1000}}, NULL); pause());
    if (span.tv_sec) TIME("alarm", alarm(span.tv_sec); sleep(1000000));
    timer_create(CLOCK_MONOTONIC, NULL, &timer);
    TIME("timer-signal", timer_settime(timer, 0, &once, NULL); sleep(1000000));
    struct sigevent by_thread = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = post, .sigev_value.sival_ptr = &ready};
    timer_create(CLOCK_REALTIME, &by_thread, &timer);
    TIME("timer-thread", timer_settime(timer, 0, &once, NULL); sem_wait(&ready));

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    TIME("sigtimedwait", while (sigtimedwait(&all, NULL, &span) > 0));
    int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    TIME("timerfd", timerfd_settime(fd, 0, &once, NULL); if (read(fd, &ticks, 8) != 8) abort());
    TIME("timerfd-repeating", timerfd_settime(fd, 0, &(struct itimerspec){quarter, quarter}, NULL);
         for (uint64_t total = 0; total < 4; total += ticks) if (read(fd, &ticks, 8) != 8) abort());
}

/* The argument is the span in milliseconds. */
int main(int count, char **arguments) {
    span_ms = count > 1 ? atol(arguments[1]) : 0;
    span = (struct timespec){span_ms / 1000, span_ms % 1000 * 1000000};
    sem_init(&ready, 0, 0);
    sleeps_and_polls();
    locks();
    timers();
    return 0;
}
