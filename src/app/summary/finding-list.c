#include "app/summary/finding-list.h"

#include "analysis/compare/compared-table.h"
#include "app/summary/summary-list.h"
#include "base/units.h"

#include <glib/gi18n.h>

#define MAX_ROWS 30
#define ROWS_PER_FRAME 6

typedef struct
{
  StrataViewState *state;
  StrataTable *findings;
  guint n_shown;
} FindingList;

static void
finding_list_free (gpointer data, GClosure *closure)
{
  FindingList *self = data;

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
on_row_activated (GtkListBox *list, GtkListBoxRow *activated, FindingList *self)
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

static char *
dup_time (const StrataTable *findings, guint index)
{
  gint64 elapsed = get_value (findings, "elapsed", index), stake = get_value (findings, "stake", index);
  g_autofree char *most = elapsed != STRATA_NOT_RECORDED ? strata_format_value (STRATA_UNIT_NS, elapsed) : NULL;

  if (elapsed == 0)
    return g_strdup (_ ("off the path"));
  if (most != NULL)
    return g_strdup_printf (_ ("up to %s"), most);
  return stake != STRATA_NOT_RECORDED ? strata_format_value (STRATA_UNIT_NS, stake) : NULL;
}

static GtkWidget *
finding_row_new (const StrataTable *findings, guint index)
{
  g_autofree char *sentence = strata_table_dup_name (findings, index), *advice = dup_text (findings, "advice", index);
  g_autofree char *time = dup_time (findings, index);

  if (strata_compare_row_is_gone (findings, index))
    {
      GtkWidget *row = strata_summary_row_new (sentence, _ ("This was found in the baseline only."), _ ("Gone"));

      gtk_widget_add_css_class (row, "dim-label");
      return row;
    }

  GtkWidget *row = strata_summary_row_new (sentence, advice, time);
  gtk_box_append (GTK_BOX (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row))),
                  gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  if (get_value (findings, "elapsed", index) != STRATA_NOT_RECORDED)
    gtk_widget_set_tooltip_text (row, _ ("The time is the most that a fix could take off the run."));
  return row;
}

/* Wrapped text is slow to lay out, so a long list grows over a few frames. */
static gboolean
add_rows (GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  FindingList *self = data;
  guint n_rows = MIN (self->findings->n_rows, MAX_ROWS);

  for (guint end = MIN (self->n_shown + ROWS_PER_FRAME, n_rows); self->n_shown < end; self->n_shown++)
    gtk_list_box_append (GTK_LIST_BOX (list), finding_row_new (self->findings, self->n_shown));
  return self->n_shown < n_rows;
}

GtkWidget *
strata_finding_list_new (StrataViewState *state, StrataTable *findings)
{
  GtkListBox *list = strata_summary_list_new ();
  FindingList *self = g_new (FindingList, 1);

  *self = (FindingList){ g_object_ref (state), strata_table_ref (findings) };
  gtk_widget_add_tick_callback (GTK_WIDGET (list), add_rows, self, NULL);
  if (findings->n_rows == 0)
    gtk_list_box_append (list,
                         strata_summary_row_new (_ ("Nothing stands out"),
                                                 _ ("None of the usual problems shows in what was recorded."), NULL));
  gtk_widget_add_css_class (GTK_WIDGET (list), "findings");
  g_signal_connect_data (list, "row-activated", G_CALLBACK (on_row_activated), self, finding_list_free, 0);
  return GTK_WIDGET (list);
}
