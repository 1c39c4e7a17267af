/* Maps windows without waiting for them, and prints how many the window manager had shown by the
   time each request was sent. Without a fixed order of turns that is a race. */
#include <X11/Xlib.h>
#include <stdio.h>

int main(void) {
    Display *display = XOpenDisplay(NULL);
    int shown = 0;
    for (int round = 0; round < 20; round++) {
        Window window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 50, 50, 0, 0, 0);
        XEvent event;
        XSelectInput(display, window, StructureNotifyMask);
        XMapWindow(display, window);
        XFlush(display);
        shown += XCheckTypedWindowEvent(display, window, MapNotify, &event);
    }
    printf("%d of 20\n", shown);
    return 0;
}
