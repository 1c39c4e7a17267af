/* Takes one name of each kind that processes share, and keeps them. It fails if one is taken. */
#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int listens(struct sockaddr_un address) {
    return bind(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&address, sizeof address) == 0;
}

int main(void) {
    int file = O_CREAT | O_EXCL | O_RDWR, key = IPC_CREAT | IPC_EXCL | 0600;
    if (open("/tmp/taken", file, 0600) < 0 || shm_open("/taken", file, 0600) < 0 ||
        sem_open("/taken", file, 0600, 1) == SEM_FAILED || shmget(42, 1, key) < 0 ||
        semget(42, 1, key) < 0 || msgget(42, key) < 0 || shmget(IPC_PRIVATE, 1, 0600) < 0 ||
        !listens((struct sockaddr_un){AF_UNIX, "/tmp/socket"}) ||
        !listens((struct sockaddr_un){AF_UNIX, "\0taken"})) {
        perror("occupy");
        return 1;
    }
    return execlp("xlogo", "xlogo", NULL);
}
