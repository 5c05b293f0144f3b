#include "app/summary/finding-list.h"

#include "profile/text.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define MAX_ROWS 30

typedef struct
{
  StrataViewState *state;
  StrataTable *findings;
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

GtkWidget *
strata_summary_row_new (const char *title, const char *subtitle, const char *value)
{
  GtkWidget *row = adw_action_row_new ();
  g_autofree char *line = strata_text_one_line (title);

  adw_preferences_row_set_use_markup (ADW_PREFERENCES_ROW (row), FALSE);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), line);
  adw_action_row_set_title_lines (ADW_ACTION_ROW (row), 6);
  if (subtitle != NULL)
    adw_action_row_set_subtitle (ADW_ACTION_ROW (row), subtitle);
  if (value != NULL)
    adw_action_row_add_suffix (ADW_ACTION_ROW (row), g_object_new (GTK_TYPE_LABEL, "label", value, "css-classes",
                                                                   (const char *[]){ "numeric", "value", NULL }, NULL));
  return row;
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
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  return row;
}

GtkWidget *
strata_finding_list_new (StrataViewState *state, StrataTable *findings)
{
  GtkListBox *list = strata_summary_list_new ();
  Evidence evidence = { g_object_ref (state), strata_table_ref (findings) };

  for (guint row = 0; row < MIN (findings->n_rows, MAX_ROWS); row++)
    gtk_list_box_append (list, finding_row_new (findings, row));
  if (findings->n_rows == 0)
    gtk_list_box_append (list,
                         strata_summary_row_new (_ ("Nothing stands out"),
                                                 _ ("None of the usual problems shows in what was recorded."), NULL));
  gtk_widget_add_css_class (GTK_WIDGET (list), "findings");
  g_signal_connect_data (list, "row-activated", G_CALLBACK (on_row_activated), g_memdup2 (&evidence, sizeof evidence),
                         evidence_free, 0);
  return GTK_WIDGET (list);
}
