/* A plain Xlib window of one colour, with one red pixel in its corner.
   pattern TITLE GEOMETRY COLOUR [argb | flicker | dot | spin | doze | poll] */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

static unsigned long pixel(Display *display, Colormap map, const char *name) {
    XColor colour, exact;
    XAllocNamedColor(display, map, name, &colour, &exact);
    return colour.pixel;
}

int main(int count, char **arguments) {
    const char *trick = count > 4 ? arguments[4] : "";
    Display *display = XOpenDisplay(NULL);
    Window root = DefaultRootWindow(display), brief = None;
    XVisualInfo look = {.visual = DefaultVisual(display, 0), .depth = DefaultDepth(display, 0)};
    XSetWindowAttributes attributes = {.colormap = DefaultColormap(display, 0)};
    if (!strcmp(trick, "argb") && XMatchVisualInfo(display, 0, 32, TrueColor, &look))
        attributes.colormap = XCreateColormap(display, root, look.visual, AllocNone);
    int x = 0, y = 0;
    unsigned width = 1, height = 1;
    XParseGeometry(arguments[2], &x, &y, &width, &height);
    attributes.background_pixel = pixel(display, attributes.colormap, arguments[3]) & 0x3fffffff;
    attributes.event_mask = ExposureMask | ButtonPressMask | KeyPressMask;
    Window window = XCreateWindow(display, root, x, y, width, height, 0, look.depth, InputOutput, look.visual,
                                  CWColormap | CWBackPixel | CWBorderPixel | CWEventMask, &attributes);
    XStoreName(display, window, arguments[1]);
    XSetWMNormalHints(display, window, &(XSizeHints){.flags = USPosition});
    XMapWindow(display, window);
    GC pen = XCreateGC(display, window, GCForeground, &(XGCValues){.foreground = pixel(display, attributes.colormap, "red")});
    for (;;) {
        while (XPending(display)) {
            XEvent event;
            XNextEvent(display, &event);
            if (event.type == ButtonPress) printf("%s clicked\n", arguments[1]);
            if (event.type == KeyPress) printf("%s got %s\n", arguments[1], XKeysymToString(XLookupKeysym(&event.xkey, 0)));
            while (event.type == KeyPress && !strcmp(trick, "spin")) {}
            for (int nap = 0; nap < 300 && !strcmp(trick, "doze"); nap++) poll(NULL, 0, 10);
            XDrawPoint(display, window, pen, 0, 0);
            if (!strcmp(trick, "dot")) XDrawPoint(display, window, pen, width / 2, height / 2);
        }
        if (!strcmp(trick, "poll") && !poll(NULL, 0, 10)) continue;
        int flickers = !strcmp(trick, "flicker");
        if (poll(&(struct pollfd){ConnectionNumber(display), POLLIN, 0}, 1, flickers ? 1 : -1) == 0) {
            if (brief) XDestroyWindow(display, brief);
            brief = XCreateSimpleWindow(display, root, 600, 600, 9, 9, 0, 0, 0);
            XMapWindow(display, brief);
        }
    }
}
