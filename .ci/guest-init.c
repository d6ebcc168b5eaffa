/* Process 1 of the guest that run-avx512.sh boots. It runs one program and powers off.
 * Serial ports: 0 the kernel's log, 1 stdout, 2 stderr, 3 the exit status. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { EMULATION_FAILED = 125, MOST_STRINGS = 256 };

/* Opens a serial port raw, so that bytes pass unchanged. */
static int open_port(const char *path) {
    struct termios mode;
    int port = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    tcgetattr(port, &mode);
    cfmakeraw(&mode);
    cfsetspeed(&mode, B115200);
    tcsetattr(port, TCSANOW, &mode);
    return port;
}

/* Reads a file of NUL-terminated strings into a zeroed list, and ends it with NULL. */
static void read_strings(const char *path, char *list[MOST_STRINGS]) {
    FILE *file = fopen(path, "re");
    for (size_t i = 0; file != NULL && i < MOST_STRINGS; i++) {
        size_t capacity = 0;
        if (getdelim(&list[i], &capacity, 0, file) < 0) {
            list[i] = NULL;
            fclose(file);
            return;
        }
    }
    _exit(EMULATION_FAILED);
}

static int run_program(int out, int err) {
    pid_t child = fork();
    if (child == 0) {
        static char *arguments[MOST_STRINGS], *environment[MOST_STRINGS];
        read_strings("/.args", arguments); /* The folder, the program, its arguments. */
        read_strings("/.env", environment);
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        if (chdir(arguments[0]) == 0) {
            execve(arguments[1], arguments + 1, environment);
        }
        perror("run-avx512: exec");
        _exit(EMULATION_FAILED);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        return EMULATION_FAILED;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(void) {
    mount("dev", "/dev", "devtmpfs", 0, NULL);
    mount("proc", "/proc", "proc", 0, NULL);
    mount("sys", "/sys", "sysfs", 0, NULL);
    int out = open_port("/dev/ttyS1");
    int err = open_port("/dev/ttyS2");
    int result = open_port("/dev/ttyS3");
    int status = EMULATION_FAILED;
    if (__builtin_cpu_supports("avx512f")) { /* This also asks whether the kernel enabled it. */
        status = run_program(out, err);
    } else {
        dprintf(err, "run-avx512: the guest has no usable AVX-512\n");
    }
    tcdrain(out);
    tcdrain(err);
    dprintf(result, "exit=%d;\n", status);
    tcdrain(result);
    return reboot(RB_POWER_OFF);
}
