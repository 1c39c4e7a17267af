/* Sleeps a minute; with an argument, it first writes past the end of a block. */
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **arguments) {
    (void)arguments;
    volatile char *block = malloc(2);
    block[count] = 0;
    return sleep(60);
}
