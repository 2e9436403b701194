// A gamepad for a machine that has none. Preloaded into pong, it answers GLFW's questions about
// /dev/input as an Xbox 360 pad would, and takes its events from the pipe at $FAKE_INPUT/event1.
// Before it, at event0, is a joystick that GLFW has no mapping for.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int joystick = -1, pad = -1;

DIR *opendir(const char *path) {
    DIR *(*real)(const char *) = dlsym(RTLD_NEXT, "opendir");
    return real(strcmp(path, "/dev/input") ? path : getenv("FAKE_INPUT"));
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (strncmp(path, "/dev/input/event", 16)) return openat(AT_FDCWD, path, flags, mode);
    char pipe[4096];
    // Whichever is opened first gets GLFW's first slot, so that one is the joystick.
    snprintf(pipe, sizeof pipe, "%s/event%d", getenv("FAKE_INPUT"), joystick >= 0);
    return *(joystick < 0 ? &joystick : &pad) = openat(AT_FDCWD, pipe, O_RDWR | O_NONBLOCK);
}

int __open_2(const char *path, int flags) { return open(path, flags, 0); }

static void set_bits(unsigned char *bits, const int *which, int count) {
    for (int i = 0; i < count; i++) bits[which[i] / 8] |= 1 << which[i] % 8;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *answer = va_arg(rest, void *);
    va_end(rest);
    if (fd != pad && fd != joystick) return syscall(SYS_ioctl, fd, request, answer);
    unsigned number = _IOC_NR(request);
    memset(answer, 0, _IOC_SIZE(request));
    if (number == _IOC_NR(EVIOCGID)) *(struct input_id *)answer = (struct input_id){BUS_USB, fd == pad ? 0x045e : 0x7777, 0x028e, 0x0114};
    if (number == _IOC_NR(EVIOCGBIT(0, 0))) set_bits(answer, (int[]){EV_KEY, EV_ABS}, 2);
    if (number == _IOC_NR(EVIOCGBIT(EV_KEY, 0)))
        set_bits(answer, (int[]){BTN_A, BTN_B, BTN_X, BTN_Y, BTN_TL, BTN_TR, BTN_SELECT, BTN_START, BTN_MODE, BTN_THUMBL, BTN_THUMBR}, 11);
    if (number == _IOC_NR(EVIOCGBIT(EV_ABS, 0)))
        set_bits(answer, (int[]){ABS_X, ABS_Y, ABS_Z, ABS_RX, ABS_RY, ABS_RZ, ABS_HAT0X, ABS_HAT0Y}, 8);
    if (number >= _IOC_NR(EVIOCGABS(0))) *(struct input_absinfo *)answer = (struct input_absinfo){.minimum = -100, .maximum = 100};
    return 0;
}
