/* Threads and processes whose output depends on who runs when. The argument names the race. */

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define IS(name) (!strcmp(how, name))

static const char *how;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static sem_t tickets;
static int ends[2];
static volatile long jobs, counter, is_ready;

/* Long enough to be preempted. */
static void work(void)
{
    for (int i = 0; i < 1500000; i++)
        counter++;
}

static void take_job(void)
{
    char byte;
    if (IS("semaphore"))
        sem_wait(&tickets);
    if (IS("pipe") && read(ends[0], &byte, 1) < 0)
        return;
    if (IS("condition")) {
        pthread_mutex_lock(&lock);
        while (!jobs)
            pthread_cond_wait(&changed, &lock);
        jobs--;
        pthread_mutex_unlock(&lock);
    }
    if (IS("yield"))
        sched_yield();
}

static void give_job(void)
{
    pthread_mutex_lock(&lock);
    jobs++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    sem_post(&tickets);
    if (write(ends[1], "x", 1) > 0)
        work();
}

static void *worker(void *number)
{
    is_ready = 1;
    for (int i = 0; i < 3; i++) {
        take_job();
        work();
        dprintf(1, "%ld:%ld ", (long)number, counter);
    }
    return NULL;
}

int main(int count, char **words)
{
    pthread_t threads[4];
    how = words[count - 1];
    if (pipe(ends) || sem_init(&tickets, 0, 0))
        return 1;
    for (long i = 0; i < 4; i++) {
        if (!IS("fork"))
            pthread_create(&threads[i], NULL, worker, (void *)i);
        else if (!fork())
            _exit(worker((void *)i) != NULL);
    }
    while (IS("spin") && !is_ready)
        ;
    for (int i = 0; i < 12; i++) {
        give_job();
        if (i % 4 == 1)
            usleep(1000);
    }
    for (int i = 0; i < 4; i++)
        IS("fork") ? wait(NULL) : pthread_join(threads[i], NULL);
    return puts("done") < 0;
}
