/* Prints a file. It is linked statically, so that the probe cannot enter it. */
#include <stdio.h>

int main(int count, char **words) {
    FILE *file = count == 2 ? fopen(words[1], "r") : NULL;
    for (int letter; file && (letter = getc(file)) != EOF;) putchar(letter);
    return !file;
}
