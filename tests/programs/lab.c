/* A program of known structure, for the ripper. Its modal dialog crashes on C, A, B in a row.
 * Each argument adds a button: Crash, Spin, Block, Misuse, or a path that it writes to. */

#include <Xm/XmAll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Widget options, find, go, word;
static char presses[4] = "---";

static int survive(Display *display, XErrorEvent *error)
{
    (void)display;
    printf("X Error of failed request: %d\n", error->error_code);
    fflush(stdout);
    return 0;
}

static void misbehave(Widget button, const char *how)
{
    int ends[2];
    char byte;
    if (!strcmp(how, "Crash"))
        raise(SIGSEGV);
    while (!strcmp(how, "Spin"))
        ;
    if (!strcmp(how, "Block") && !pipe(ends))
        exit(read(ends[0], &byte, 1));
    if (!strcmp(how, "Misuse")) {
        XSetErrorHandler(survive);
        XMapWindow(XtDisplay(button), 1);
    }
    FILE *file = how[0] == '/' ? fopen(how, "w") : NULL;
    if (file)
        fclose(file);
}

static void press(Widget button, XtPointer data, XtPointer call)
{
    (void)call;
    const char *label = data;
    memmove(presses, presses + 1, 2);
    presses[2] = label[1] ? '-' : label[0];
    if (!strcmp(presses, "CAB"))
        abort();
    else if (!strcmp(label, "Options..."))
        XtManageChild(options);
    else if (!strcmp(label, "Find..."))
        XtManageChild(find);
    else if (!strcmp(label, "Close") || !strcmp(label, "Done"))
        XtUnmanageChild(XtParent(XtParent(button)));
    else if (!strcmp(label, "Quit"))
        exit(0);
    else if (!strcmp(label, "Once"))
        XtSetSensitive(button, False);
    else if (!strcmp(label, "Go"))
        printf("find %s\n", XmTextFieldGetString(word)), fflush(stdout);
    else
        misbehave(button, label);
}

static void enable_go(Widget field, XtPointer data, XtPointer call)
{
    (void)field, (void)data, (void)call;
    XtSetSensitive(go, True);
}

static Widget add_button(Widget parent, char *label)
{
    Widget button = XmVaCreateManagedPushButton(parent, label[0] == '/' ? "Save" : label, NULL);
    XtAddCallback(button, XmNactivateCallback, press, label);
    return button;
}

static Widget add_dialog(Widget shell, char *name, int style, int x, Widget *dialog)
{
    *dialog = XmCreateBulletinBoardDialog(shell, name, NULL, 0);
    XtVaSetValues(*dialog, XmNdialogStyle, style, XmNdefaultPosition, False, XmNx, x, XmNy, 60, NULL);
    XtVaSetValues(XtParent(*dialog), XmNtitle, name, NULL);
    return XmVaCreateManagedRowColumn(*dialog, "column", NULL);
}

int main(int count, char **words)
{
    XtAppContext app;
    Widget shell = XtVaAppInitialize(&app, "Lab", NULL, 0, &count, words, NULL, NULL);
    Widget column = XmVaCreateManagedRowColumn(shell, "column", NULL);
    Widget bar = XmCreateMenuBar(column, "bar", NULL, 0);
    Widget menu = XmCreatePulldownMenu(bar, "menu", NULL, 0);
    XmVaCreateManagedCascadeButton(bar, "File", XmNsubMenuId, menu, NULL);
    XtManageChild(bar);
    add_button(menu, "Options...");
    add_button(menu, "Find...");
    add_button(menu, "Quit");
    add_button(column, "Once");
    for (int index = 1; index < count; index++)
        add_button(column, words[index]);

    column = add_dialog(shell, "Options", XmDIALOG_FULL_APPLICATION_MODAL, 600, &options);
    add_button(column, "A");
    add_button(column, "B");
    add_button(column, "C");
    add_button(column, "Close");

    column = add_dialog(shell, "Find", XmDIALOG_MODELESS, 300, &find);
    word = XmVaCreateManagedTextField(column, "word", NULL);
    XtAddCallback(word, XmNvalueChangedCallback, enable_go, NULL);
    go = add_button(column, "Go");
    XtSetSensitive(go, False);
    add_button(column, "Done");

    XtRealizeWidget(shell);
    XtAppMainLoop(app);
}
