#include "app/summary/summary-list.h"

#include "base/text.h"

#define LEAST_TEXT_WIDTH 14

static GtkWidget *
add_text (GtkBox *box, const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "width-chars", LEAST_TEXT_WIDTH, NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (box, label);
  return label;
}

/* The row looks like an AdwActionRow. A real one is slow to measure, because its labels are tried at one letter to a
 * line. */
GtkWidget *
strata_summary_row_new (const char *title, const char *subtitle, const char *value)
{
  GtkBox *header = g_object_new (GTK_TYPE_BOX, "valign", GTK_ALIGN_CENTER, NULL);
  GtkBox *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_CENTER,
                                "hexpand", TRUE, NULL);
  GtkAccessible *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", header, "activatable", FALSE, NULL);
  g_autofree char *line = strata_text_one_line (title);
  GtkWidget *title_label = add_text (texts, line, "title");

  g_object_set (title_label, "ellipsize", PANGO_ELLIPSIZE_END, "lines", 6, NULL);
  gtk_accessible_update_relation (row, GTK_ACCESSIBLE_RELATION_LABELLED_BY, title_label, NULL, -1);
  if (subtitle != NULL)
    gtk_accessible_update_relation (row, GTK_ACCESSIBLE_RELATION_DESCRIBED_BY, add_text (texts, subtitle, "subtitle"),
                                    NULL, -1);
  gtk_widget_add_css_class (GTK_WIDGET (header), "header");
  gtk_widget_add_css_class (GTK_WIDGET (texts), "title");
  gtk_box_append (header, GTK_WIDGET (texts));
  if (value != NULL)
    gtk_box_append (header, g_object_new (GTK_TYPE_LABEL, "label", value, "css-classes",
                                          (const char *[]){ "numeric", "value", NULL }, NULL));
  return GTK_WIDGET (row);
}

GtkListBox *
strata_summary_list_new (void)
{
  return g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                       (const char *[]){ "boxed-list", NULL }, NULL);
}
