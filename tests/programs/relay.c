/* Bounces a byte across a pseudo-terminal many times, and prints how long that took by the clock. */
#include <pty.h>
#include <stdio.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    struct termios raw = {0};
    struct timespec start, end;
    int master;
    char byte = 'x';
    cfmakeraw(&raw);
    raw.c_cflag |= CREAD | B38400;
    if (!forkpty(&master, NULL, &raw, NULL)) {
        while (read(0, &byte, 1) == 1 && write(1, &byte, 1) == 1) {}
        return 0;
    }
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int round = 0; round < 2000; round++)
        if (write(master, &byte, 1) != 1 || read(master, &byte, 1) != 1) return 1;
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("took %ld ns\n", (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
    return 0;
}
