#include "app/code/callers-page.h"

#include "analysis/catalog.h"
#include "analysis/code/code-table.h"
#include "analysis/compare/compared-table.h"
#include "base/text.h"
#include "base/units.h"
#include "model/table-job.h"

#include <glib/gi18n.h>

struct _StrataCallersPage
{
  StrataPage parent_instance;
  GtkWidget *content;
  AdwBin *callers_bin;
  AdwBin *callees_bin;
  GtkLabel *fragment_label;
  GtkLabel *value_label;
  StrataTableView *callers;
  StrataTableView *callees;
  StrataJob *callees_job;
  GStrv fragment;
};

G_DEFINE_FINAL_TYPE (StrataCallersPage, strata_callers_page, STRATA_TYPE_PAGE)

static StrataViewState *
get_state (StrataCallersPage *self)
{
  return strata_page_get_state (STRATA_PAGE (self));
}

/* The function that is selected in either table, or NULL. */
static char *
dup_selected (StrataCallersPage *self, gboolean *is_caller)
{
  StrataSelection *selection = strata_view_state_get_selection (get_state (self));
  guint row = STRATA_NONE;

  if (selection == NULL || selection->table == NULL || selection->row == STRATA_TOTAL_ROW || self->fragment == NULL)
    return NULL;

  const StrataTable *own = strata_compare_get_own (selection->table, selection->row, &row);
  const StrataCodeRow *code = strata_code_table_get_row (own, row);
  *is_caller = own->view == &strata_callers_view;
  if ((!*is_caller && own->view != &strata_callees_view) || code == NULL || code->type != STRATA_CODE_FUNCTION
      || !g_strv_equal (strata_code_table_get_subject (own), (const char *const *) self->fragment))
    return NULL;
  return strata_table_dup_location (own, row);
}

static void
update_actions (StrataCallersPage *self)
{
  gboolean is_caller;
  g_autofree char *selected = dup_selected (self, &is_caller);
  gboolean is_long = self->fragment != NULL && g_strv_length (self->fragment) > 1;

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "fragment.center", selected != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "fragment.extend", selected != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "fragment.remove-first", is_long);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "fragment.remove-last", is_long);
}

static void
edit_fragment (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StrataCallersPage *self = STRATA_CALLERS_PAGE (widget);
  gboolean is_caller = FALSE;
  g_autofree char *selected = dup_selected (self, &is_caller);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (char **name = self->fragment; *name != NULL && !g_str_equal (action, "fragment.center"); name++)
    g_ptr_array_add (names, *name);
  if (g_str_has_prefix (action, "fragment.remove"))
    g_ptr_array_remove_index (names, g_str_has_suffix (action, "first") ? 0 : names->len - 1);
  else
    g_ptr_array_insert (names, is_caller ? 0 : -1, selected);
  strata_view_state_navigate (get_state (self), NULL, (const char *const *) names->pdata);
  strata_view_state_select (get_state (self), NULL);
}

/* The callers add up to the fragment's inclusive value. */
static char *
dup_value (const StrataTable *callers, const StrataTable *own)
{
  const StrataColumn *column = callers->sort;

  if (column == NULL || own->sort == NULL)
    return g_strdup ("");

  g_autofree char *value = strata_table_format_cell (callers, column, STRATA_TOTAL_ROW);
  g_autofree char *share = strata_format_share (strata_code_table_get_subject_share (own));
  /* The share is that of one run, where the value is the mean of several. */
  if (column->spread != NULL)
    return g_strdup_printf (_ ("%s: %s"), column->title, value);
  /* Translators: as in "CPU Time: 1.20 s, 40% of the whole program". */
  return g_strdup_printf (_ ("%s: %s, %s of the whole program"), column->title, value, share);
}

static void
strata_callers_page_show_table (StrataPage *page, StrataTable *table)
{
  StrataCallersPage *self = STRATA_CALLERS_PAGE (page);
  const StrataTable *own = strata_compare_get_own (table, 0, NULL);

  g_strfreev (self->fragment);
  self->fragment = g_strdupv ((GStrv) strata_code_table_get_subject (own));

  g_autofree char *joined = g_strjoinv (" → ", self->fragment);
  g_autofree char *text = strata_text_one_line (joined);
  g_autofree char *value = dup_value (table, own);
  g_object_set (self->fragment_label, "label", text, "tooltip-text", text, NULL);
  gtk_label_set_text (self->value_label, value);
  strata_table_view_set_table (self->callers, table);
  update_actions (self);
  if (*self->fragment == NULL)
    strata_page_show_empty (page, _ ("Nothing to Show"), _ ("No event with a stack passes the filter."));
  else
    strata_table_job_start (self->callees_job, strata_page_get_queries (page), &strata_callees_view,
                            (const char *const *) self->fragment);
}

static void
on_callees_computed (gpointer owner, gpointer table, const GError *error)
{
  if (table != NULL)
    strata_table_view_set_table (STRATA_CALLERS_PAGE (owner)->callees, table);
  else
    strata_page_show_error (owner, error);
}

static void
strata_callers_page_search (StrataPage *page, const char *text)
{
  strata_table_view_set_search (STRATA_CALLERS_PAGE (page)->callers, text);
  strata_table_view_set_search (STRATA_CALLERS_PAGE (page)->callees, text);
}

/* The column chooser and the export work on the table that was used last. */
static void
on_table_entered (StrataPage *page, GtkEventController *focus)
{
  strata_page_set_table_view (page, STRATA_TABLE_VIEW (gtk_event_controller_get_widget (focus)));
}

static StrataTableView *
add_table (StrataCallersPage *self, AdwBin *bin, const StrataView *view)
{
  StrataTableView *table_view = strata_table_view_new (get_state (self), view->id, _ (view->title));
  GtkEventController *focus = gtk_event_controller_focus_new ();

  adw_bin_set_child (bin, GTK_WIDGET (table_view));
  gtk_widget_add_controller (GTK_WIDGET (table_view), focus);
  g_signal_connect_object (focus, "enter", G_CALLBACK (on_table_entered), self, G_CONNECT_SWAPPED);
  return table_view;
}

static void
strata_callers_page_constructed (GObject *object)
{
  StrataCallersPage *self = STRATA_CALLERS_PAGE (object);

  G_OBJECT_CLASS (strata_callers_page_parent_class)->constructed (object);
  self->callers = add_table (self, self->callers_bin, &strata_callers_view);
  self->callees = add_table (self, self->callees_bin, &strata_callees_view);
  self->callees_job = strata_table_job_new (get_state (self), on_callees_computed, self);
  strata_page_set_content (STRATA_PAGE (self), self->content);
  strata_page_set_table_view (STRATA_PAGE (self), self->callers);
  g_signal_connect_object (get_state (self), "selection-changed", G_CALLBACK (update_actions), self, G_CONNECT_SWAPPED);
  update_actions (self);
}

static void
strata_callers_page_dispose (GObject *object)
{
  StrataCallersPage *self = STRATA_CALLERS_PAGE (object);

  g_clear_pointer (&self->callees_job, strata_job_free);
  g_clear_pointer (&self->fragment, g_strfreev);
  G_OBJECT_CLASS (strata_callers_page_parent_class)->dispose (object);
}

static void
strata_callers_page_class_init (StrataCallersPageClass *klass)
{
  static const char *const actions[] = { "fragment.center", "fragment.extend", "fragment.remove-first",
                                         "fragment.remove-last" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = strata_callers_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = strata_callers_page_dispose;
  STRATA_PAGE_CLASS (klass)->show_table = strata_callers_page_show_table;
  STRATA_PAGE_CLASS (klass)->search = strata_callers_page_search;

  gtk_widget_class_set_template_from_resource (widget_class, "/strata/callers-page.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataCallersPage, content);
  gtk_widget_class_bind_template_child (widget_class, StrataCallersPage, callers_bin);
  gtk_widget_class_bind_template_child (widget_class, StrataCallersPage, callees_bin);
  gtk_widget_class_bind_template_child (widget_class, StrataCallersPage, fragment_label);
  gtk_widget_class_bind_template_child (widget_class, StrataCallersPage, value_label);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i], NULL, edit_fragment);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, 0, "fragment.center", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_e, 0, "fragment.extend", NULL);
}

static void
strata_callers_page_init (StrataCallersPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
