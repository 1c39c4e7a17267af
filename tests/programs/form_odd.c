/* A window that holds a widget whose class has no name. With an argument, that widget faults when
 * anyone reads its resources, as a toolkit with a bug might. */
#include <X11/IntrinsicP.h>
#include <Xm/Label.h>
#include <Xm/LabelP.h>
#include <Xm/RowColumn.h>

static void fault(Widget widget, ArgList arguments, Cardinal *count) {
    (void)arguments, (void)count;
    *(volatile Widget *)NULL = widget;
}

int main(int count, char **words) {
    XtAppContext context;
    Widget shell = XtVaAppInitialize(&context, "Odd", NULL, 0, &count, words, NULL, NULL);
    Widget box = XtVaCreateManagedWidget("box", xmRowColumnWidgetClass, shell, NULL);
    XtVaCreateManagedWidget("odd", xmLabelWidgetClass, box, NULL);
    XtRealizeWidget(shell);
    xmPrimitiveClassRec.core_class.class_name = NULL;
    if (count > 1) {
        xmLabelClassRec.core_class.get_values_hook = fault;
    }
    XtAppMainLoop(context);
}
