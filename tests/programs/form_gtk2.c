/* The form of form.tcl in GTK 2. An argument gives the number of rows in the table. */
#include <gtk/gtk.h>
#include <stdio.h>
#include <stdlib.h>

static void say(GtkWidget *widget, const char *text) {
    (void)widget;
    puts(text);
}

static GtkWidget *named(const char *name, GtkWidget *widget) {
    gtk_widget_set_name(widget, name);
    return widget;
}

static GtkWidget *add(GtkWidget *parent, GtkWidget *child) {
    gtk_container_add(GTK_CONTAINER(parent), child);
    return child;
}

static GtkWidget *scrolled(GtkWidget *parent) {
    GtkWidget *pane = add(parent, gtk_scrolled_window_new(NULL, NULL));
    gtk_widget_set_size_request(pane, 200, 150);
    return pane;
}

static GtkWidget *entry(GtkWidget *menu, const char *label) {
    GtkWidget *item = add(menu, gtk_menu_item_new_with_label(label));
    g_signal_connect(item, "activate", G_CALLBACK(say), g_strconcat("picked ", label, NULL));
    return item;
}

static GtkWidget *submenu(GtkWidget *parent, const char *label) {
    GtkWidget *menu = gtk_menu_new();
    gtk_menu_item_set_submenu(GTK_MENU_ITEM(add(parent, gtk_menu_item_new_with_label(label))), menu);
    return menu;
}

static GtkWidget *view_of(gpointer model, const char *first, const char *second) {
    GtkWidget *view = gtk_tree_view_new_with_model(model);
    for (int column = 0; column < (second ? 2 : 1); column++) {
        gtk_tree_view_insert_column_with_attributes(GTK_TREE_VIEW(view), -1, column ? second : first,
                                                    gtk_cell_renderer_text_new(), "text", column, NULL);
    }
    return view;
}

static GtkWidget *table(const char *word, int rows, const char *second) {
    GtkListStore *store = gtk_list_store_new(2, G_TYPE_STRING, G_TYPE_INT);
    for (int number = 1; number <= rows; number++) {
        char *text = g_strdup_printf("%s %d", word, number);
        gtk_list_store_insert_with_values(store, NULL, number, 0, text, 1, number * 2, -1);
        g_free(text);
    }
    return view_of(store, second ? "Part" : "Kind", second);
}

static GtkWidget *tree(void) {
    GtkTreeStore *store = gtk_tree_store_new(1, G_TYPE_STRING);
    GtkTreeIter fruit, citrus;
    gtk_tree_store_insert_with_values(store, &fruit, NULL, 0, 0, "fruit", -1);
    gtk_tree_store_insert_with_values(store, &citrus, &fruit, 0, 0, "citrus", -1);
    gtk_tree_store_insert_with_values(store, NULL, &citrus, 0, 0, "lime", -1);
    gtk_tree_store_insert_with_values(store, NULL, NULL, 1, 0, "salt", -1);
    return view_of(store, "Food", NULL);
}

static void add_choices(GtkWidget *row) {
    add(row, gtk_check_button_new_with_label("Bold"));
    GtkWidget *size = add(row, named("size", gtk_combo_box_text_new()));
    for (int number = 1; number <= 60; number++) {
        gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(size), g_strdup_printf("size %d", number));
    }
    gtk_combo_box_set_active(GTK_COMBO_BOX(size), 0);
    add(row, named("count", gtk_spin_button_new_with_range(0, 99, 1)));
    gtk_widget_set_size_request(add(row, named("volume", gtk_hscale_new_with_range(0, 500, 1))), 150, -1);
    GtkNotebook *pages = GTK_NOTEBOOK(add(row, named("pages", gtk_notebook_new())));
    gtk_notebook_append_page(pages, gtk_label_new("first page"), gtk_label_new("First"));
    gtk_notebook_append_page(pages, gtk_label_new("second page"), gtk_label_new("Second"));
}

int main(int count, char **words) {
    gtk_init(&count, &words);
    GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
    gtk_window_set_title(GTK_WINDOW(window), "Form");
    GtkWidget *form = add(window, gtk_vbox_new(FALSE, 4));
    GtkWidget *file = submenu(add(form, gtk_menu_bar_new()), "File");
    entry(file, "Open");
    gtk_widget_set_sensitive(entry(file, "Print"), FALSE);
    entry(submenu(file, "Recent"), "notes");

    GtkWidget *row = add(form, gtk_hbox_new(FALSE, 4));
    add(row, named("name", gtk_entry_new()));
    gtk_entry_set_visibility(GTK_ENTRY(add(row, named("secret", gtk_entry_new()))), FALSE);
    g_signal_connect(add(row, gtk_button_new_with_label("Apply")), "clicked", G_CALLBACK(say), "applied");
    gtk_widget_set_sensitive(add(row, gtk_button_new_with_label("Locked")), FALSE);
    add_choices(add(form, gtk_hbox_new(FALSE, 4)));

    row = add(form, gtk_hbox_new(FALSE, 4));
    add(scrolled(row), named("fruit", table("fruit", 80, NULL)));
    add(scrolled(row), named("parts", table("part", count > 1 ? atoi(words[1]) : 200, "Stock")));
    add(scrolled(row), tree());
    gtk_widget_show_all(window);
    gtk_main();
}
