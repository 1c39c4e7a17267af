/* Prints a number from each source of randomness, or else from the seed that it is given. */
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static unsigned long value;

static void show(const char *source, int is_drawn) {
    if (!is_drawn) exit(1);
    printf("%s %lx\n", source, value);
}

static void *draw(void *source) {
    show(source, getrandom(&value, sizeof value, 0) == sizeof value);
    return NULL;
}

/* As a browser's sandbox does. */
static void die_of_file_seals(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_fcntl, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 24),
        BPF_JUMP(BPF_JMP | BPF_JGE, 1033, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) exit(1);
}

int main(int count, char **words) {
    unsigned own = time(NULL) ^ getpid();
    srand(count > 1 ? (unsigned)atoi(words[1]) : own);
    value = rand();
    show("srand", 1);
    if (count > 1) return 0;

    die_of_file_seals();
    draw("getrandom");
    show("getentropy", getentropy(&value, sizeof value) == 0);
    show("syscall", syscall(SYS_getrandom, &value, sizeof value, 0) == sizeof value);
    show("read", read(open("/dev/urandom", O_RDONLY), &value, sizeof value) == sizeof value);
    show("fread", fread(&value, sizeof value, 1, fopen("/dev/random", "r")) == 1);
    value = arc4random();
    show("arc4random", 1);
    char name[] = "/tmp/XXXXXX";
    if (mkstemp(name) >= 0) printf("mkstemp %s\n", name);
    pthread_t thread;
    pthread_create(&thread, NULL, draw, "thread");
    pthread_join(thread, NULL);
    if (fork() == 0) draw("child");
    wait(NULL);
    return 0;
}
