/* An Athena list in two columns, which prints the item that is clicked. */
#include <X11/Intrinsic.h>
#include <X11/StringDefs.h>
#include <X11/Xaw/List.h>
#include <stdio.h>

static void say(Widget list, XtPointer unused, XtPointer item) {
    (void)list, (void)unused;
    puts(((XawListReturnStruct *)item)->string);
}

int main(int count, char **words) {
    static String names[] = {"apple", "fig", "lime", "pear", "plum", NULL};
    XtAppContext context;
    Widget shell = XtVaAppInitialize(&context, "Names", NULL, 0, &count, words, NULL, NULL);
    Widget list = XtVaCreateManagedWidget("names", listWidgetClass, shell, XtNlist, names,
                                          XtNdefaultColumns, 2, XtNforceColumns, True,
                                          XtNverticalList, True, NULL);
    XtAddCallback(list, XtNcallback, say, NULL);
    XtRealizeWidget(shell);
    XtAppMainLoop(context);
}
