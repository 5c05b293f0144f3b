#include "app/summary/summary-page.h"

#include "analysis/catalog.h"
#include "analysis/findings/summary.h"
#include "app/summary/finding-list.h"
#include "app/summary/state-bar.h"
#include "app/summary/summary-list.h"
#include "base/text.h"

#include <glib/gi18n.h>

struct _StrataSummaryPage
{
  StrataPage parent_instance;
  StrataJob *job;
  GtkWidget *content;
  GtkLabel *title;
  GtkLabel *command;
  GtkLabel *setting;
  AdwBin *figures;
  AdwBin *findings;
  AdwPreferencesGroup *states_group;
  AdwBin *states;
  AdwPreferencesGroup *coverage_group;
  AdwBin *coverage;
};

G_DEFINE_FINAL_TYPE (StrataSummaryPage, strata_summary_page, STRATA_TYPE_PAGE)

const StrataPageInfo strata_summary_pages[] = {
  { .view = &strata_summary_view, .get_type = strata_summary_page_get_type }, { NULL }
};

static void
show_line (GtkLabel *label, const char *text)
{
  g_autofree char *line = strata_text_one_line (text != NULL ? text : "");

  gtk_label_set_text (label, line);
  gtk_widget_set_visible (GTK_WIDGET (label), *line != '\0');
}

static GtkWidget *
figure_new (const char *name, const char *value)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", value, "xalign", 0.0, "css-classes",
                                     (const char *[]){ "title-3", "numeric", NULL }, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                     "wrap", TRUE, "lines", 2, "max-width-chars", 20, "css-classes",
                                     (const char *[]){ "caption", "dim-label", NULL }, NULL));
  return g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", box, "focusable", FALSE, NULL);
}

static void
show_properties (AdwBin *bin, const StrataTable *properties, gboolean as_figures)
{
  GtkWidget *parent = as_figures
                          ? g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "column-spacing", 12,
                                          "row-spacing", 6, "max-children-per-line", MAX (properties->n_rows, 6), NULL)
                          : (gpointer) strata_summary_list_new ();

  for (guint row = 0; row < properties->n_rows; row++)
    {
      g_autofree char *name = strata_table_dup_name (properties, row);
      g_autofree char *value =
          strata_table_format_cell (properties, strata_table_find_column (properties, "value"), row);

      if (as_figures)
        gtk_flow_box_append (GTK_FLOW_BOX (parent), figure_new (name, value));
      else
        gtk_list_box_append (GTK_LIST_BOX (parent), strata_summary_row_new (name, NULL, value));
    }
  adw_bin_set_child (bin, parent);
}

static const char *
explain_states (const StrataRunSummary *summary)
{
  if (summary->is_unfiltered)
    return _ ("These are the times of whole processes, which the filter cannot narrow.");
  if (summary->leftover > 0 && summary->states[STRATA_STATE_SLEEP] == STRATA_NOT_RECORDED)
    return _ ("Leftover is elapsed time that no measured state explains. “strata record” tells sleep, locks and "
              "waiting for a CPU apart.");
  return NULL;
}

/* The content stays hidden in the page's first frame, which has the rest of the window to lay out. */
static gboolean
show_content_after_layout (GtkWidget *page, GdkFrameClock *clock, gpointer data)
{
  gboolean is_laid_out = gtk_widget_get_width (page) > 0;

  gtk_widget_set_visible (STRATA_SUMMARY_PAGE (page)->content, is_laid_out);
  return !is_laid_out;
}

static void
on_summary_computed (gpointer owner, gpointer result, const GError *error)
{
  StrataSummaryPage *self = owner;
  const StrataRunSummary *summary = result;

  if (summary == NULL)
    {
      strata_page_show_error (STRATA_PAGE (self), error);
      return;
    }
  show_line (self->title, summary->title);
  show_line (self->command, summary->command);
  show_line (self->setting, summary->setting);
  show_properties (self->figures, summary->figures, TRUE);
  show_properties (self->coverage, summary->coverage, FALSE);
  adw_bin_set_child (self->states, strata_state_bar_new (summary));
  adw_preferences_group_set_description (self->states_group, explain_states (summary));
  gtk_widget_set_visible (GTK_WIDGET (self->states_group), summary->thread_time > 0);
  if (!gtk_widget_get_visible (self->content))
    gtk_widget_add_tick_callback (GTK_WIDGET (self), show_content_after_layout, NULL, NULL);
}

static gpointer
compute_summary (gpointer query, GCancellable *cancellable, GError **error)
{
  return strata_run_summary_compute (query, cancellable, error);
}

static void
strata_summary_page_refresh (StrataPage *page)
{
  StrataSummaryPage *self = STRATA_SUMMARY_PAGE (page);

  /* The findings on screen belong to the previous query, so they must not be activated. */
  gtk_widget_set_sensitive (GTK_WIDGET (self->findings), FALSE);
  strata_job_start (self->job, strata_query_ref (strata_view_state_get_query (strata_page_get_state (page))));
  STRATA_PAGE_CLASS (strata_summary_page_parent_class)->refresh (page);
}

/* How the run was recorded belongs with what was recorded, rather than among the page's notes. */
static void
show_method (StrataSummaryPage *self, const StrataTable *table)
{
  g_autoptr (GPtrArray) warnings = strata_table_list_warnings (table);
  g_autofree char *method = strata_summary_dup_method (table);
  g_autofree char *markup = method != NULL ? g_markup_escape_text (method, -1) : NULL;

  for (guint i = warnings->len; i-- > 0;)
    if (strata_summary_note_is_method (warnings->pdata[i]))
      g_ptr_array_remove_index (warnings, i);
  strata_page_show_warnings (STRATA_PAGE (self), warnings);
  adw_preferences_group_set_description (self->coverage_group, markup);
}

static void
strata_summary_page_show_table (StrataPage *page, StrataTable *table)
{
  StrataSummaryPage *self = STRATA_SUMMARY_PAGE (page);

  adw_bin_set_child (self->findings, strata_finding_list_new (strata_page_get_state (page), table));
  gtk_widget_set_sensitive (GTK_WIDGET (self->findings), TRUE);
  show_method (self, table);
}

static void
strata_summary_page_constructed (GObject *object)
{
  static const StrataWork work = { compute_summary, (GDestroyNotify) strata_query_unref,
                                   (GDestroyNotify) strata_run_summary_free };
  StrataSummaryPage *self = STRATA_SUMMARY_PAGE (object);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/strata/summary-page.ui");

  G_OBJECT_CLASS (strata_summary_page_parent_class)->constructed (object);
  self->job = strata_job_new (strata_view_state_get_jobs (strata_page_get_state (STRATA_PAGE (self))), &work,
                              on_summary_computed, self);
  self->content = GTK_WIDGET (gtk_builder_get_object (builder, "content"));
  self->title = GTK_LABEL (gtk_builder_get_object (builder, "title"));
  self->command = GTK_LABEL (gtk_builder_get_object (builder, "command"));
  self->setting = GTK_LABEL (gtk_builder_get_object (builder, "setting"));
  self->figures = ADW_BIN (gtk_builder_get_object (builder, "figures"));
  self->findings = ADW_BIN (gtk_builder_get_object (builder, "findings"));
  self->states_group = ADW_PREFERENCES_GROUP (gtk_builder_get_object (builder, "states_group"));
  self->states = ADW_BIN (gtk_builder_get_object (builder, "states"));
  self->coverage_group = ADW_PREFERENCES_GROUP (gtk_builder_get_object (builder, "coverage_group"));
  self->coverage = ADW_BIN (gtk_builder_get_object (builder, "coverage"));
  strata_page_set_content (STRATA_PAGE (self), GTK_WIDGET (gtk_builder_get_object (builder, "scroller")));
}

static void
strata_summary_page_dispose (GObject *object)
{
  g_clear_pointer (&STRATA_SUMMARY_PAGE (object)->job, strata_job_free);
  G_OBJECT_CLASS (strata_summary_page_parent_class)->dispose (object);
}

static void
strata_summary_page_class_init (StrataSummaryPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = strata_summary_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = strata_summary_page_dispose;
  STRATA_PAGE_CLASS (klass)->refresh = strata_summary_page_refresh;
  STRATA_PAGE_CLASS (klass)->show_table = strata_summary_page_show_table;
}

static void
strata_summary_page_init (StrataSummaryPage *self)
{
}
