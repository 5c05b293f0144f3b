#include "app/summary/finding-list.h"

#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n.h>

#define MAX_ROWS 30
#define ROWS_PER_FRAME 6
#define LEAST_TEXT_WIDTH 14

typedef struct
{
  StrataViewState *state;
  StrataTable *findings;
  guint n_shown;
} Evidence;

static void
evidence_free (gpointer data, GClosure *closure)
{
  Evidence *self = data;

  g_object_unref (self->state);
  strata_table_unref (self->findings);
  g_free (self);
}

static char *
dup_text (const StrataTable *findings, const char *id, guint row)
{
  const StrataColumn *column = strata_table_find_column (findings, id);

  return column != NULL ? column->dup_text (findings, column, row) : NULL;
}

static gint64
get_value (const StrataTable *findings, const char *id, guint row)
{
  return strata_table_get_value (findings, strata_table_find_column (findings, id), row);
}

static gboolean
has_chip (const StrataFilters *filters, const char *expression)
{
  for (guint i = 0; i < filters->n_chips; i++)
    if (!filters->chips[i].exclude && g_str_equal (filters->chips[i].expression, expression))
      return TRUE;
  return FALSE;
}

static void
on_row_activated (GtkListBox *list, GtkListBoxRow *activated, Evidence *self)
{
  guint row = gtk_list_box_row_get_index (activated);
  g_autofree char *filter = strata_table_dup_filter (self->findings, row);
  g_autofree char *label = dup_text (self->findings, "label", row), *view = dup_text (self->findings, "evidence", row);
  StrataRange range = { get_value (self->findings, "start", row), get_value (self->findings, "end", row) };

  if (filter != NULL && !has_chip (strata_view_state_get_filters (self->state), filter))
    strata_view_state_add_chip (self->state, label, filter, FALSE);
  if (range.start != STRATA_NOT_RECORDED)
    strata_view_state_set_range (self->state, range);
  strata_view_state_navigate (self->state, view, NULL);
}

static GtkWidget *
add_text (GtkBox *box, const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "width-chars", LEAST_TEXT_WIDTH, NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (box, label);
  return label;
}

/* It looks like an AdwActionRow, whose labels are slow to measure: they are tried at one letter to a line. */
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

static GtkWidget *
finding_row_new (const StrataTable *findings, guint index)
{
  g_autofree char *sentence = strata_table_dup_name (findings, index), *advice = dup_text (findings, "advice", index);
  g_autofree char *presence = dup_text (findings, "presence", index);
  gint64 stake = get_value (findings, "stake", index);
  g_autofree char *time = stake != STRATA_NOT_RECORDED ? strata_format_value (STRATA_UNIT_NS, stake) : NULL;

  if (g_strcmp0 (presence, "gone") == 0)
    {
      GtkWidget *row = strata_summary_row_new (sentence, _ ("This was found in the baseline only."), _ ("Gone"));

      gtk_widget_add_css_class (row, "dim-label");
      return row;
    }

  GtkWidget *row = strata_summary_row_new (sentence, advice, time);
  gtk_box_append (GTK_BOX (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row))),
                  gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  return row;
}

/* Wrapped text is slow to lay out, so a long list grows over a few frames. */
static gboolean
add_rows (GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  Evidence *self = data;
  guint n_rows = MIN (self->findings->n_rows, MAX_ROWS);

  for (guint end = MIN (self->n_shown + ROWS_PER_FRAME, n_rows); self->n_shown < end; self->n_shown++)
    gtk_list_box_append (GTK_LIST_BOX (list), finding_row_new (self->findings, self->n_shown));
  return self->n_shown < n_rows;
}

GtkWidget *
strata_finding_list_new (StrataViewState *state, StrataTable *findings)
{
  GtkListBox *list = strata_summary_list_new ();
  Evidence *evidence = g_new (Evidence, 1);

  *evidence = (Evidence){ g_object_ref (state), strata_table_ref (findings) };
  gtk_widget_add_tick_callback (GTK_WIDGET (list), add_rows, evidence, NULL);
  if (findings->n_rows == 0)
    gtk_list_box_append (list,
                         strata_summary_row_new (_ ("Nothing stands out"),
                                                 _ ("None of the usual problems shows in what was recorded."), NULL));
  gtk_widget_add_css_class (GTK_WIDGET (list), "findings");
  g_signal_connect_data (list, "row-activated", G_CALLBACK (on_row_activated), evidence, evidence_free, 0);
  return GTK_WIDGET (list);
}
