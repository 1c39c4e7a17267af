/* The first thread ends at once. The second works for a while, and then ends the process. */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static void *work(void *unused) {
    (void)unused;
    while (clock() < CLOCKS_PER_SEC / 5) {
    }
    exit(3);
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_exit(NULL);
}
