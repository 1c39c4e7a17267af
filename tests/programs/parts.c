/* Shows Motif widgets that have components. A click is not handled: the program prints what lies
 * under it, from Motif's own records. With "live" as its second argument, input works as usual. */

#include <Xm/XmAll.h>
#include <Xm/ComboBoxP.h>
#include <Xm/ScrollBarP.h>
#include <Xm/SpinBP.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int within(int x, int y, int left, int top, int width, int height)
{
    return x >= left && x < left + width && y >= top && y < top + height;
}

static int in_rect(int x, int y, XRectangle rect)
{
    return within(x, y, rect.x, rect.y, rect.width, rect.height);
}

static const char *bar_part(XmScrollBarPart *bar, int x, int y)
{
    if (within(x, y, bar->slider_x, bar->slider_y, bar->slider_width, bar->slider_height))
        return "slider";
    if (within(x, y, bar->arrow1_x, bar->arrow1_y, bar->arrow_width, bar->arrow_height))
        return "first arrow";
    if (within(x, y, bar->arrow2_x, bar->arrow2_y, bar->arrow_width, bar->arrow_height))
        return "last arrow";
    int is_before = bar->orientation == XmVERTICAL ? y < bar->slider_y : x < bar->slider_x;
    return is_before ? "before" : "after";
}

static void report(XButtonEvent *click)
{
    Widget widget = XtWindowToWidget(click->display, click->window);
    int x, y;
    Window child;
    for (;;) {
        XTranslateCoordinates(click->display, click->root, XtWindow(widget), click->x_root,
                              click->y_root, &x, &y, &child);
        if (!child)
            break;
        widget = XtWindowToWidget(click->display, child);
    }
    for (Cardinal i = 0; XtIsComposite(widget) && i < ((CompositeWidget)widget)->composite.num_children; i++) {
        Widget it = ((CompositeWidget)widget)->composite.children[i];
        if (XmIsGadget(it) && XtIsManaged(it) && within(x, y, XtX(it), XtY(it), XtWidth(it), XtHeight(it)))
            widget = it;
    }
    printf("%s.%s", XtName(XtParent(widget)), XtName(widget));
    if (XmIsScrollBar(widget))
        printf(" %s", bar_part(&((XmScrollBarWidget)widget)->scrollBar, x, y));
    if (XmIsList(widget))
        printf(" row %d", XmListYToPos(widget, y));
    if (XmIsText(widget) || XmIsTextField(widget))
        printf(" at %ld", XmTextXYToPos(widget, x, y));
    if (XtIsSubclass(widget, xmSpinBoxWidgetClass)) {
        XmSpinBoxPart *spin = &((XmSpinBoxWidget)widget)->spinBox;
        printf(in_rect(x, y, spin->up_arrow_rect) ? " up" : in_rect(x, y, spin->down_arrow_rect) ? " down" : "");
    }
    if (XmIsComboBox(widget) && in_rect(x, y, ((XmComboBoxWidget)widget)->combo_box.hit_rect))
        printf(" arrow");
    printf("\n");
}

static Widget make(WidgetClass class, Widget parent, const char *name)
{
    return XtCreateManagedWidget(name, class, parent, NULL, 0);
}

static Widget shown(Widget widget)
{
    XtManageChild(widget);
    return widget;
}

/* Puts each slider between two stretches of trough. */
static void centre_sliders(Widget widget)
{
    if (XmIsScrollBar(widget) && !XmIsScale(XtParent(widget)))
        XtVaSetValues(widget, XmNminimum, 0, XmNmaximum, 100, XmNsliderSize, 20, XmNvalue, 40, NULL);
    for (Cardinal i = 0; XtIsComposite(widget) && i < ((CompositeWidget)widget)->composite.num_children; i++)
        centre_sliders(((CompositeWidget)widget)->composite.children[i]);
}

static void make_boxes(Widget row)
{
    make(xmMessageBoxWidgetClass, row, "message");
    Widget selection = make(xmSelectionBoxWidgetClass, row, "selection");
    XtManageChild(XtNameToWidget(selection, "Apply"));
    XmTextFieldSetString(XtNameToWidget(make(xmFileSelectionBoxWidgetClass, row, "files"), "Text"), "Xm.h");
    make(xmCommandWidgetClass, row, "command");
}

static void make_windows(Widget row)
{
    Widget main = make(xmMainWindowWidgetClass, row, "main");
    Widget bar = shown(XmCreateMenuBar(main, "bar", NULL, 0));
    Widget menu = XmCreatePulldownMenu(bar, "menu", NULL, 0);
    make(xmPushButtonWidgetClass, menu, "entry");
    XtVaSetValues(make(xmCascadeButtonWidgetClass, bar, "File"), XmNsubMenuId, menu, NULL);
    Widget prompt = make(xmLabelWidgetClass, main, "prompt");
    Widget work = make(xmLabelWidgetClass, main, "work");
    Widget status = make(xmLabelWidgetClass, main, "status");
    XtVaSetValues(main, XmNmenuBar, bar, XmNcommandWindow, prompt, XmNworkWindow, work,
                  XmNmessageWindow, status, NULL);
    shown(XmCreateScrolledList(row, "list", NULL, 0));
    Widget panes = make(xmPanedWindowWidgetClass, row, "panes");
    make(xmLabelWidgetClass, panes, "upper");
    make(xmLabelWidgetClass, panes, "lower");
    Widget container = make(xmContainerWidgetClass, row, "container");
    Widget folder = make(xmIconGadgetClass, container, "folder");
    XtVaCreateManagedWidget("leaf", xmIconGadgetClass, container, XmNentryParent, folder, NULL);
}

static void make_controls(Widget row)
{
    /* A subclass, as programs make them. */
    static XmScrollBarClassRec own;
    own = xmScrollBarClassRec;
    own.core_class.superclass = xmScrollBarWidgetClass;
    own.core_class.class_name = "OwnBar";
    own.core_class.class_inited = False;
    own.core_class.class_initialize = NULL;
    own.core_class.class_part_initialize = NULL;
    own.core_class.resources = NULL;
    own.core_class.num_resources = 0;
    own.core_class.actions = NULL;
    own.core_class.num_actions = 0;
    own.core_class.tm_table = XtInheritTranslations;
    own.core_class.initialize = NULL;
    own.core_class.set_values = NULL;
    own.core_class.destroy = NULL;
    own.primitive_class.translations = NULL;
    own.primitive_class.syn_resources = NULL;
    own.primitive_class.num_syn_resources = 0;
    own.primitive_class.extension = NULL;
    make((WidgetClass)&own, row, "own");
    make(xmScaleWidgetClass, row, "scale");
    make(xmTextWidgetClass, row, "text");
    make(xmTextFieldWidgetClass, row, "field");
    make(xmTextFieldWidgetClass, make(xmSpinBoxWidgetClass, row, "spin"), "number");
    shown(XmCreateDropDownComboBox(row, "combo", NULL, 0));
    Widget choices = XmCreatePulldownMenu(row, "choices", NULL, 0);
    make(xmPushButtonWidgetClass, choices, "only");
    Arg menu = {XmNsubMenuId, (XtArgVal)choices};
    shown(XmCreateOptionMenu(row, "option", &menu, 1));
}

static String resources[] = {
    "*row.orientation: HORIZONTAL", "*row.packing: PACK_TIGHT", "*row.adjustLast: false",
    "*scrollBarDisplayPolicy: STATIC", "*listSizePolicy: CONSTANT",
    "*message.dialogType: DIALOG_ERROR", "*message.messageString: Note",
    "*selection.listItems: a, b, c", "*selection.listItemCount: 3", "*selection.textString: choice",
    "*files.pathMode: PATH_MODE_RELATIVE", "*files.directory: /usr/include/Xm",
    "*files.pattern: *.h",
    "*command.historyItems: one, two", "*command.historyItemCount: 2",
    "*main.showSeparator: true", "*menu.tearOffModel: TEAR_OFF_ENABLED",
    "*list.items: a rather long first row, b, c, d, e, f", "*list.itemCount: 6", "*list.visibleItemCount: 4",
    "*list.topItemPosition: 2", "*panes.width: 80",
    "*container.layoutType: OUTLINE",
    "*scale.value: 400", "*scale.maximum: 1000", "*scale.decimalPoints: 1",
    "*scale.titleString: Level", "*scale.orientation: HORIZONTAL", "*scale.scaleWidth: 238",
    "*text.editMode: MULTI_LINE_EDIT", "*text.rows: 3", "*text.value: first\\nsecond",
    "*field.value: letters", "*option.labelString: Pick", NULL};

int main(int argc, char **argv)
{
    XtAppContext app;
    Widget shell = XtAppInitialize(&app, "Parts", NULL, 0, &argc, argv, resources, NULL, 0);
    Widget row = make(xmRowColumnWidgetClass, shell, "row");
    (!strcmp(argv[1], "boxes") ? make_boxes : !strcmp(argv[1], "windows") ? make_windows : make_controls)(row);
    XtVaSetValues(shell, XmNtitle, "Parts", NULL);
    XtRealizeWidget(shell);
    centre_sliders(shell);
    for (int is_live = argc > 2;;) {
        XEvent event;
        if (!is_live && !XtAppPending(app))
            centre_sliders(shell);
        XtAppNextEvent(app, &event);
        if (is_live || (event.type != ButtonPress && event.type != ButtonRelease))
            XtDispatchEvent(&event);
        else if (event.type == ButtonPress) {
            report(&event.xbutton);
            XAllowEvents(event.xany.display, AsyncPointer, CurrentTime);
        }
    }
}
