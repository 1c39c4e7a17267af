/* A program in the manner of a QATS test: it shows an instruction panel, and goes on to the next
 * when Continue is pressed. -u names a mishap: "crash", "loop", "modal", "red" or "wide". */

#include <Xm/XmAll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static XtAppContext app;
static Widget shell, panel;
static int is_waiting;

static void go_on(Widget widget, XtPointer data, XtPointer call)
{
    (void)widget, (void)data, (void)call;
    is_waiting = 0;
    XtPopdown(panel);
}

static void finish(Widget widget, XtPointer data, XtPointer call)
{
    (void)widget, (void)data, (void)call;
    puts("Exiting Test...Please Standby...");
    exit(0);
}

static void pause_at_panel(int number)
{
    if (!panel) {
        Arg place = {XmNgeometry, (XtArgVal) "+500+0"};
        panel = XtCreatePopupShell("Test Instructions", topLevelShellWidgetClass, shell, &place, 1);
        Widget box = XmCreateMessageBox(panel, "InstructionBox", NULL, 0);
        XtAddCallback(XtNameToWidget(box, "OK"), XmNactivateCallback, go_on, NULL);
        XtAddCallback(XtNameToWidget(box, "Cancel"), XmNactivateCallback, finish, NULL);
        XtManageChild(box);
    }
    printf("panel %d\n", number);
    XtPopup(panel, XtGrabNone);
    for (is_waiting = 1; is_waiting;)
        XtAppProcessEvent(app, XtIMAll);
}

static void pressed(Widget widget, XtPointer data, XtPointer call)
{
    static Time armed;
    XmPushButtonCallbackStruct *press = call;
    (void)widget, (void)data;
    if (press->reason == XmCR_ARM)
        armed = press->event->xbutton.time;
    else
        printf("click %d, %s\n", press->click_count, press->event->xbutton.time - armed >= 750 ? "slow" : "quick");
}

static void print_value(Widget widget, XtPointer data, XtPointer call)
{
    (void)data;
    if (XmIsScale(widget))
        printf("scale %d\n", ((XmScaleCallbackStruct *)call)->value);
    else
        printf("text %s\n", XmTextFieldGetString(widget));
}

int main(int argc, char **argv)
{
    XtToolkitInitialize();
    app = XtCreateApplicationContext();
    Display *display = XtOpenDisplay(app, NULL, argv[0], "XMcommon", NULL, 0, &argc, argv);
    const char *mishap = "", *instructions = "panels.Dat";
    for (int flag; (flag = getopt(argc, argv, "u:I:")) != -1;)
        *(flag == 'u' ? &mishap : &instructions) = optarg;
    char line[200];
    FILE *file = fopen(instructions, "r");
    if (file && fgets(line, sizeof line, file))
        printf("first instruction: %s", line);

    Arg grows = {XmNallowShellResize, True}, across = {XmNorientation, XmHORIZONTAL};
    shell = XtAppCreateShell(argv[0], "XMcommon", applicationShellWidgetClass, display, &grows, 1);
    Widget row = XmCreateRowColumn(shell, "row", NULL, 0);
    /* Never managed here: under QATS, making a widget was enough. */
    Widget button = XmCreatePushButton(row, "button", NULL, 0);
    XtAddCallback(button, XmNarmCallback, pressed, NULL);
    XtAddCallback(button, XmNactivateCallback, pressed, NULL);
    XtAddCallback(XmCreateTextField(row, "field", NULL, 0), XmNactivateCallback, print_value, NULL);
    XtAddCallback(XmCreateScale(row, "scale", &across, 1), XmNvalueChangedCallback, print_value, NULL);
    XtCreateWidget("hidden", xmLabelWidgetClass, row, NULL, 0);
    if (!strcmp(mishap, "red"))
        XtVaSetValues(button, XtVaTypedArg, XmNbackground, XmRString, "red", 4, NULL);
    if (!strcmp(mishap, "wide"))
        XtVaSetValues(button, XmNshadowThickness, 4, XmNhighlightThickness, 0, NULL);
    if (!strcmp(mishap, "modal")) {
        Arg modal = {XmNdialogStyle, XmDIALOG_FULL_APPLICATION_MODAL};
        XtManageChild(XmCreateErrorDialog(shell, "error", &modal, 1));
    }
    pause_at_panel(1);
    if (!strcmp(mishap, "crash")) {
        puts("segmentation violation signal received");
        return 0;
    }
    if (!strcmp(mishap, "loop")) {
        XtAppMainLoop(app);
        return puts("the loop has returned");
    }
    sleep(12);
    pause_at_panel(2);
    return 3;
}
