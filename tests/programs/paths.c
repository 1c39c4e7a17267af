/* Makes the folder that it is given, and reaches it by each family of the C library's functions. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(holds) ((holds) ? (void)0 : (perror(#holds), exit(1)))

static const char *folder;

static char *in(const char *name) {
    char *path;
    CHECK(asprintf(&path, "%s/%s", folder, name) > 0);
    return path;
}

static int child_status(void) {
    int status;
    return wait(&status) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void files(void) {
    struct stat about;
    struct statx more;
    char target[200] = "";
    CHECK(mkdir(folder, 0700) == 0 && fclose(fopen(in("a"), "w")) == 0);
    CHECK(rename(in("a"), in("b")) == 0 && link(in("b"), in("c")) == 0);
    CHECK(symlink(in("b"), in("link")) == 0 && stat(in("link"), &about) == 0);
    CHECK(readlink(in("link"), target, sizeof target) > 0 && !strcmp(target, in("b")));
    CHECK(!strcmp(realpath(in("link"), NULL), in("b")));
    CHECK(chdir(folder) == 0 && !strcmp(getcwd(NULL, 0), folder));
    CHECK(syscall(SYS_statx, AT_FDCWD, in("b"), 0, STATX_SIZE, &more) == 0);
    CHECK(inotify_add_watch(inotify_init(), folder, IN_CREATE) >= 0);
    CHECK(access("/tmp/../etc/passwd", R_OK) == 0);
}

static void listings(void) {
    glob_t found;
    struct dirent **entries;
    CHECK(glob(in("?"), 0, NULL, &found) == 0 && found.gl_pathc == 2);
    CHECK(!strcmp(found.gl_pathv[1], in("c")));
    CHECK(scandir(folder, &entries, NULL, NULL) == 5 && !strcmp(entries[4]->d_name, "link"));
    DIR *listing = opendir(folder);
    CHECK(readdir(listing) && readdir(listing));
    long place = telldir(listing);
    CHECK(!strcmp(readdir(listing)->d_name, "b"));
    seekdir(listing, place);
    CHECK(!strcmp(readdir(listing)->d_name, "b") && remove(in("b")) == 0);
    rewinddir(listing);
    CHECK(readdir(listing) && readdir(listing) && !strcmp(readdir(listing)->d_name, "c"));
}

static void programs(void) {
    CHECK(system("cp /bin/sh shell; echo \"#!$(pwd -P)/shell -e\nexit \\$#\" >count; chmod +x count;"
                 "cp $(grep -om1 '/.*/libc.so.6' /proc/self/maps | sed s/libc.so/libm.so/) m.so") == 0);
    CHECK(dlopen(in("m.so"), RTLD_NOW));
    if (fork() == 0) execl(in("count"), "count", "1", "2", "3", "4", "5", "6", "7", "8", NULL);
    CHECK(child_status() == 8);
    char *variables[] = {"CODE=3", NULL}, *words[] = {"count", "1", NULL};
    if (fork() == 0) execle(in("shell"), "sh", "-c", "exit $CODE", NULL, variables);
    CHECK(child_status() == 3);
    CHECK(execl(in("none"), "none", "1", "2", "3", "4", "5", "6", NULL) == -1);
    setenv("PATH", folder, 1);
    CHECK(posix_spawnp(NULL, "count", NULL, NULL, words, environ) == 0 && child_status() == 1);
}

static void socket_at(const char *name, int must_be_told) {
    struct sockaddr_un address = {.sun_family = AF_UNIX}, told;
    socklen_t length = sizeof told;
    int server = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
    strcpy(address.sun_path, in(name));
    CHECK(bind(server, (void *)&address, sizeof address) == 0 && listen(server, 1) == 0);
    CHECK(connect(client, (void *)&address, sizeof address) == 0 && access(in(name), F_OK) == 0);
    CHECK(getsockname(server, (void *)&told, &length) == 0);
    CHECK(!must_be_told || !strcmp(told.sun_path, in(name)));
}

int main(int count, char **words) {
    CHECK(count == 2);
    folder = words[1];
    files();
    listings();
    programs();
    socket_at("socket", 1);
    socket_at("a-name-that-fits-an-address-as-seen-but-no-longer-as-it-really-is-on-disk", 0);
    puts("done");
    return 0;
}
