/* net serve|connect|sendto|sendmsg ADDRESS PORT: one exchange over IPv4, and how it went. */
#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
    if (count != 4) return 2;
    const char *action = arguments[1];
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(arguments[3]))};
    inet_pton(AF_INET, arguments[2], &address.sin_addr);
    struct sockaddr *peer = (struct sockaddr *)&address;
    char text[64] = "";
    int fd = socket(AF_INET, strncmp(action, "send", 4) ? SOCK_STREAM : SOCK_DGRAM, 0), failed;
    if (!strcmp(action, "serve")) {
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
        if (bind(fd, peer, sizeof address) || listen(fd, 4)) return 1;
        if (fork()) return 0;
        for (int client; (client = accept(fd, NULL, NULL)) >= 0; close(client))
            if (write(client, "hello", 5) != 5) return 1;
        return 1;
    } else if (!strcmp(action, "connect")) {
        failed = connect(fd, peer, sizeof address) || read(fd, text, sizeof text - 1) < 0;
    } else if (!strcmp(action, "sendto")) {
        failed = sendto(fd, "x", 1, 0, peer, sizeof address) < 0;
    } else {
        struct iovec part = {"x", 1};
        struct msghdr message = {.msg_name = peer, .msg_namelen = sizeof address, .msg_iov = &part, .msg_iovlen = 1};
        failed = sendmsg(fd, &message, 0) < 0;
    }
    printf("%s: %s%s\n", action, failed ? strerror(errno) : "done ", text);
    return 0;
}
