#include "app/details-section.h"

#include "app/charts/histogram.h"
#include "app/export.h"
#include "app/share-bar.h"
#include "app/widgets.h"
#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n.h>
#include <math.h>

/* Each row is a widget, and a stack can be 30,000 frames deep. */
#define MOST_ROWS 64
#define SHORT_LINE 34
#define INDENT 12
#define PAIRED_CHARS 8

typedef struct
{
  StrataViewState *state; /* outlives the section */
  StrataOrder *order;
} Section;

static void
section_free (gpointer data)
{
  Section *section = data;

  strata_order_unref (section->order);
  g_free (section);
}

static guint
get_table_row (Section *section, GtkWidget *widget)
{
  GtkListBoxRow *row = GTK_LIST_BOX_ROW (gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_BOX_ROW));
  guint n_rows;

  return strata_order_get_children (section->order, STRATA_TOTAL_ROW, &n_rows)[gtk_list_box_row_get_index (row)];
}

static void
filter_to_row (Section *section, GtkWidget *widget)
{
  g_autoptr (StrataSelection) row =
      strata_selection_new_row (strata_order_get_table (section->order), get_table_row (section, widget));

  if (row->filter != NULL)
    strata_view_state_add_chip (section->state, row->title, row->filter, FALSE);
}

static void
on_row_activated (Section *section, GtkWidget *row)
{
  g_autofree char *location =
      strata_table_dup_location (strata_order_get_table (section->order), get_table_row (section, row));

  if (location != NULL)
    strata_view_state_navigate (section->state, "source", (const char *[]){ location, NULL });
  else
    filter_to_row (section, row);
}

/* The column that stands beside the Self values, or NULL. */
static const StrataColumn *
get_totals (const StrataTable *table)
{
  return table->row_kind->subject == STRATA_SUBJECT_PROPERTY ? strata_table_find_column (table, "total") : NULL;
}

static GtkWidget *
paired_label_new (const char *text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 1.0, "width-chars", PAIRED_CHARS, NULL);
}

static GtkWidget *
create_row (Section *section, const StrataColumn *column, guint index)
{
  StrataTable *table = strata_order_get_table (section->order);
  g_autofree char *raw_name = strata_table_dup_headline (table, index);
  g_autofree char *name = strata_text_one_line (raw_name);
  g_autofree char *value = column != NULL ? strata_table_format_cell (table, column, index) : g_strdup ("");
  g_autofree char *filter = strata_table_dup_filter (table, index);
  g_autofree char *tooltip = g_strjoin (*value != '\0' ? "\n" : "", name, value, NULL);
  gboolean is_link = filter != NULL || table->row_kind->dup_location != NULL;
  double share = column != NULL ? strata_table_get_share (table, column, index) : NAN;
  const StrataColumn *number = strata_table_find_column (table, "number");
  g_autofree char *total =
      get_totals (table) != NULL ? get_totals (table)->dup_text (table, get_totals (table), index) : NULL;
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkWidget *name_label = g_object_new (
      GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
      table->row_kind->subject == STRATA_SUBJECT_STACK ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *value_label = g_object_new (GTK_TYPE_LABEL, "label", value, "xalign", 1.0, NULL);

  if (isnan (share))
    gtk_widget_add_css_class (table->row_kind->dup_location != NULL ? value_label : name_label, "dim-label");
  gtk_widget_set_margin_start (name_label, INDENT * (int) strata_table_get_indent (table, index));
  gtk_box_append (box, name_label);
  gtk_box_append (box, value_label);
  if (column != NULL && column->dup_text != NULL)
    gtk_label_set_ellipsize (GTK_LABEL (value_label), PANGO_ELLIPSIZE_MIDDLE);
  /* A long line with a number wraps, because an ellipsis would hide digits. Short lines do not, because labels that
   * wrap are slow to measure. */
  if (number != NULL && !isnan (strata_table_get_real (table, number, index))
      && g_utf8_strlen (tooltip, -1) > SHORT_LINE)
    {
      g_autoptr (GString) lines = g_string_new (value);

      g_string_replace (lines, " (", "\n(", 1);
      gtk_label_set_text (GTK_LABEL (value_label), lines->str);
      g_object_set (name_label, "wrap", TRUE, "lines", 2, "valign", GTK_ALIGN_START, NULL);
      g_object_set (value_label, "wrap", TRUE, "lines", 2, "valign", GTK_ALIGN_START, "justify", GTK_JUSTIFY_RIGHT,
                    NULL);
    }
  if (total != NULL)
    {
      g_object_set (value_label, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
      gtk_box_append (box, paired_label_new (total));
    }

  if (!isnan (share))
    {
      GtkWidget *bar = strata_share_bar_new ();

      strata_share_bar_set_share (STRATA_SHARE_BAR (bar), share);
      gtk_box_append (box, bar);
    }
  if (filter != NULL)
    {
      GtkWidget *button = strata_icon_button_new ("strata-filter-symbolic", _ ("Keep Only This"));

      g_signal_connect_swapped (button, "clicked", G_CALLBACK (filter_to_row), section);
      gtk_box_append (box, button);
    }
  return strata_widget_with_tooltip (
      g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", is_link, "focusable", is_link, NULL), tooltip);
}

static const StrataColumn *
get_shown_column (const StrataTable *table)
{
  return table->sort != NULL || table->columns->len == 0 ? table->sort : table->columns->pdata[0];
}

static guint
get_row_limit (const StrataDetail *detail)
{
  return detail->limit > 0 ? detail->limit : MOST_ROWS;
}

guint
strata_details_section_estimate_cost (const StrataDetail *detail)
{
  const guint heading = 2, histogram = 6;

  return heading + (detail->is_histogram ? histogram : MIN (detail->table->n_rows, get_row_limit (detail)));
}

static GtkWidget *
create_list (Section *section, const StrataDetail *detail)
{
  GtkListBox *list =
      g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "activate-on-single-click", FALSE, NULL);
  guint n_rows;
  const guint32 *rows = strata_order_get_children (section->order, STRATA_TOTAL_ROW, &n_rows);
  guint n_shown = MIN (n_rows, get_row_limit (detail));

  for (guint i = 0; i < n_shown; i++)
    gtk_list_box_append (list, create_row (section, get_shown_column (detail->table), rows[i]));
  if (n_rows > n_shown)
    {
      g_autofree char *count = strata_format_value (STRATA_UNIT_COUNT, n_rows - n_shown);
      g_autofree char *text = g_strdup_printf (ngettext ("and %s more", "and %s more", n_rows - n_shown), count);
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);

      gtk_widget_add_css_class (label, "dim-label");
      gtk_list_box_append (
          list, g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", label, "activatable", FALSE, "focusable", FALSE, NULL));
    }
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL, detail->title, -1);
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_row_activated), section);
  return GTK_WIDGET (list);
}

static GtkWidget *
create_heading (Section *section, const StrataDetail *detail)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label", detail->title, "xalign", 0.0, "hexpand", TRUE, NULL);

  gtk_widget_add_css_class (box, "section-heading");
  gtk_widget_add_css_class (title, "heading");
  gtk_box_append (GTK_BOX (box), title);
  if (detail->table->sort != NULL)
    {
      GtkWidget *metric =
          g_object_new (GTK_TYPE_LABEL, "label", detail->table->sort->title, "ellipsize", PANGO_ELLIPSIZE_END, NULL);

      gtk_widget_add_css_class (metric, "dim-label");
      gtk_box_append (GTK_BOX (box), metric);
    }
  for (StrataFlavor flavor = STRATA_FLAVOR_EXCLUSIVE;
       get_totals (detail->table) != NULL && flavor <= STRATA_FLAVOR_INCLUSIVE; flavor++)
    gtk_box_append (GTK_BOX (box), paired_label_new (strata_flavor_get_title (flavor)));
  if (detail->is_histogram)
    gtk_box_append (GTK_BOX (box), strata_export_histogram_button_new (section->state, section->order));
  return box;
}

GtkWidget *
strata_details_section_new (StrataViewState *state, const StrataDetail *detail, StrataOrder *order)
{
  GtkWidget *self = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  Section *section = g_new (Section, 1);

  *section = (Section){ state, strata_order_ref (order) };
  g_object_set_data_full (G_OBJECT (self), "section", section, section_free);
  gtk_box_append (GTK_BOX (self), create_heading (section, detail));
  if (detail->caption != NULL)
    {
      g_autofree char *caption = strata_text_one_line (detail->caption);

      gtk_box_append (GTK_BOX (self), g_object_new (GTK_TYPE_LABEL, "label", caption, "xalign", 0.0, "wrap", TRUE,
                                                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", SHORT_LINE,
                                                    "css-classes", (const char *[]){ "section-caption", NULL }, NULL));
    }
  gtk_box_append (GTK_BOX (self),
                  detail->is_histogram ? strata_histogram_new (state, detail->table) : create_list (section, detail));
  return self;
}
