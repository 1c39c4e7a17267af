/* A window with two lamps. A click moves on to the second. The library gives its colour. */
#include <X11/Xlib.h>

#ifndef FIRST
#define FIRST 0x008000
#endif
#ifndef SECOND
#define SECOND 0x000080
#endif

unsigned long background(void);

int main(void) {
  Display *display = XOpenDisplay(NULL);
  Window window =
      XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 80, 40, 0, 0, background());
  GC pen = XCreateGC(display, window, 0, NULL);
  unsigned long lamp = FIRST;
  XSelectInput(display, window, ExposureMask | ButtonPressMask);
  XMapWindow(display, window);
  for (;;) {
    XEvent event;
    XNextEvent(display, &event);
    if (event.type == ButtonPress) lamp = SECOND;
    XSetForeground(display, pen, lamp);
    XFillRectangle(display, window, pen, 10, 10, 20, 20);
  }
}
