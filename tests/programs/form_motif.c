/* The form of form.tcl in Motif, without the table. */

#include <Xm/XmAll.h>
#include <stdio.h>
#include <time.h>

static void say(Widget widget, XtPointer words, XtPointer data) {
    (void)widget, (void)data;
    puts(words);
}

static Widget button(Widget parent, const char *name, const char *says) {
    Widget made = XmVaCreateManagedPushButton(parent, (char *)name, NULL);
    XtAddCallback(made, XmNactivateCallback, say, XtNewString(says));
    return made;
}

static Widget submenu(Widget parent, const char *name) {
    Widget menu = XmCreatePulldownMenu(parent, "pane", NULL, 0);
    XmVaCreateManagedCascadeButton(parent, (char *)name, XmNsubMenuId, menu, NULL);
    return menu;
}

static void compute(Widget widget, XtPointer data, XEvent *event, Boolean *goes_on) {
    (void)widget, (void)data, (void)goes_on;
    if (XLookupKeysym(&event->xkey, 0) == XK_F5) {
        for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC * 3 / 2;) {}
        puts("computed");
    }
}

static void add_numbered(Widget list, const char *word, int count) {
    for (int number = 1; number <= count; number++) {
        char text[32];
        snprintf(text, sizeof text, "%s %d", word, number);
        XmListAddItem(list, XmStringCreateLocalized(text), 0);
    }
}

int main(int argc, char **argv) {
    XtAppContext app;
    XtSetLanguageProc(NULL, NULL, NULL);
    Widget shell = XtVaAppInitialize(&app, "Form", NULL, 0, &argc, argv, NULL, XmNtitle, "Form", NULL);
    Widget form = XmVaCreateManagedRowColumn(shell, "form", NULL);
    Widget bar = XmCreateMenuBar(form, "bar", NULL, 0), file = submenu(bar, "File");
    button(file, "Open", "picked Open");
    XtSetSensitive(button(file, "Print", ""), False);
    button(submenu(file, "Recent"), "notes", "picked notes");
    XtManageChild(bar);

    Widget name = XmVaCreateManagedTextField(form, "name", NULL);
    XtAddEventHandler(name, KeyPressMask, False, compute, NULL);
    XmVaCreateManagedText(form, "notes", NULL);
    button(form, "Apply", "applied");
    XtSetSensitive(button(form, "Locked", ""), False);

    Widget size = XmCreateDropDownList(form, "size", NULL, 0);
    add_numbered(XtNameToWidget(size, "*List"), "size", 60);
    XtManageChild(size);
    Widget shades = XmCreatePulldownMenu(form, "shades", NULL, 0);
    button(shades, "light", "picked light");
    button(shades, "dark", "picked dark");
    Arg with_shades = {XmNsubMenuId, (XtArgVal)shades};
    XtManageChild(XmCreateOptionMenu(form, "shade", &with_shades, 1));
    XmVaCreateManagedScale(form, "volume", XmNorientation, XmHORIZONTAL, XmNmaximum, 500,
                           XmNshowValue, True, NULL);
    XmVaCreateManagedTextField(XmVaCreateManagedSpinBox(form, "count", NULL), "field",
                               XmNspinBoxChildType, XmNUMERIC, XmNmaximumValue, 99, NULL);

    Widget pages = XmVaCreateManagedNotebook(form, "pages", NULL);
    XmVaCreateManagedLabel(pages, "first page", XmNnotebookChildType, XmPAGE, XmNmarginHeight, 40, NULL);
    XmVaCreateManagedPushButton(pages, "First", NULL);
    XmVaCreateManagedLabel(pages, "second page", XmNnotebookChildType, XmPAGE, NULL);
    XmVaCreateManagedPushButton(pages, "Second", NULL);

    Arg six_rows = {XmNvisibleItemCount, 6};
    Widget fruit = XmCreateScrolledList(form, "fruit", &six_rows, 1);
    add_numbered(fruit, "fruit", 80);
    XtManageChild(fruit);
    Widget pane = XmVaCreateManagedScrolledWindow(form, "pane", XmNscrollingPolicy, XmAUTOMATIC, NULL);
    Widget far = XmVaCreateManagedRowColumn(pane, "far", NULL);
    for (int number = 1; number <= 30; number++) {
        char label[32], says[32];
        snprintf(label, sizeof label, "far %d", number);
        snprintf(says, sizeof says, "pressed %d", number);
        button(far, label, says);
    }
    XtVaSetValues(form, XmNinitialFocus, name, NULL);
    XtRealizeWidget(shell);
    XtAppMainLoop(app);
}
