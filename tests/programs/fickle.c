/* The window of fickle.py in Motif, or with BARE as its first argument one with no toolkit, on which
 * any click is Go. Go has the mishap that the second argument names. */

#define AS_PART
#include "mishaps.c"
#include <Xm/XmAll.h>

static const char *how;
static Widget top, status, other;

/* Mishaps that need the X connection. */
static void misuse(Display *display, Window window)
{
    while (IS("syncs")) {
        XSync(display, False);
        usleep(500000);
    }
    if (IS("disconnects")) {
        XCloseDisplay(display);
        wait_for_ever();
    }
    if (IS("withdraws"))
        XWithdrawWindow(display, window, 0);
    if (IS("x-error"))
        XMapWindow(display, 1);
    if (IS("busy-window"))
        XMapWindow(display, XCreateWindow(display, window, 0, 0, 2000, 2000, 0, 0, InputOnly, NULL, 0, NULL));
    if (IS("grabs"))
        XGrabPointer(display, window, False, ButtonPressMask, GrabModeAsync, GrabModeAsync, None, None, CurrentTime);
    if (IS("freezes-pointer"))
        XGrabPointer(display, window, True, 0, GrabModeSync, GrabModeAsync, None, None, CurrentTime);
    XFlush(display);
    mishap(how);
}

static void bare(void)
{
    Display *display = XOpenDisplay(NULL);
    Window window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 200, 200, 0, 0, 0);
    XStoreName(display, window, "Fickle");
    XSelectInput(display, window, ButtonPressMask | ButtonReleaseMask | KeyPressMask);
    XMapWindow(display, window);
    for (XEvent event;;) {
        XNextEvent(display, &event);
        if (event.type == KeyPress)
            puts("key");
        if (event.type == ButtonRelease)
            misuse(display, window);
    }
}

static void go(Widget button, XtPointer data, XtPointer call)
{
    (void)data, (void)call;
    if (IS("modal")) {
        Widget dialog = XmCreateMessageDialog(top, "question", NULL, 0);
        XtVaSetValues(dialog, XmNdialogStyle, XmDIALOG_FULL_APPLICATION_MODAL, XmNdefaultPosition, False,
                      XmNx, 600, XmNy, 600, NULL);
        XtManageChild(dialog);
    }
    if (IS("disables"))
        XtSetSensitive(XtParent(other), False);
    misuse(XtDisplay(button), XtWindow(top));
    XtVaSetValues(status, XtVaTypedArg, XmNlabelString, XmRString, "done", 5, NULL);
}

static void say(Widget widget, XtPointer text, XtPointer call)
{
    (void)widget, (void)call;
    puts(text);
}

static void snap_back(Widget widget, XtPointer data, XtPointer call)
{
    (void)data, (void)call;
    if (IS("deaf") && XmIsList(widget))
        XmListSelectPos(widget, 1, False);
    else if (IS("deaf"))
        XmScaleSetValue(widget, 0);
}

static Widget add(WidgetClass class, Widget parent, const char *name)
{
    return XtCreateManagedWidget(name, class, parent, NULL, 0);
}

int main(int count, char **words)
{
    XtAppContext app;
    how = words[2];
    if (!strcmp(words[1], "bare"))
        bare();
    top = XtVaAppInitialize(&app, "Fickle", NULL, 0, &count, words, NULL, XmNtitle, "Fickle", NULL);
    Widget column = add(xmRowColumnWidgetClass, top, "column");
    Widget bar = XmCreateMenuBar(column, "bar", NULL, 0);
    Widget menu = XmCreatePulldownMenu(bar, "menu", NULL, 0);
    XtManageChild(bar);
    XtVaSetValues(add(xmCascadeButtonWidgetClass, bar, "File"), XmNsubMenuId, menu, NULL);
    XtAddCallback(add(xmPushButtonWidgetClass, menu, "Open"), XmNactivateCallback, say, "open");
    XtAddCallback(add(xmPushButtonWidgetClass, column, "Go"), XmNactivateCallback, go, NULL);
    other = add(xmPushButtonWidgetClass, add(xmFrameWidgetClass, column, "frame"), "Other");
    XtAddCallback(other, XmNactivateCallback, say, "other");
    status = add(xmLabelWidgetClass, column, "ready");
    Widget list = add(xmListWidgetClass, column, "fruit");
    XmListAddItem(list, XmStringCreateLocalized("apple"), 0);
    XmListAddItem(list, XmStringCreateLocalized("pear"), 0);
    XtVaSetValues(list, XmNvisibleItemCount, 2, NULL);
    XtAddCallback(list, XmNbrowseSelectionCallback, snap_back, NULL);
    Widget scale = XtVaCreateManagedWidget("volume", xmScaleWidgetClass, column, XmNorientation, XmHORIZONTAL,
                                           XmNmaximum, 10, NULL);
    XtAddCallback(scale, XmNvalueChangedCallback, snap_back, NULL);
    XtRealizeWidget(top);
    XtAppMainLoop(app);
}
