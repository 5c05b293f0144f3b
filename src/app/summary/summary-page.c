#include "app/summary/summary-page.h"

#include "analysis/catalog.h"
#include "analysis/findings/summary.h"
#include "app/summary/finding-list.h"
#include "app/summary/state-bar.h"
#include "app/summary/summary-list.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <math.h>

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
  GtkWidget *programs_group;
  AdwBin *programs;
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
figure_new (const char *name, const char *value, const char *change)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", value, "xalign", 0.0, "css-classes",
                                     (const char *[]){ "title-3", "numeric", NULL }, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                     "wrap", TRUE, "lines", 2, "max-width-chars", 20, "css-classes",
                                     (const char *[]){ "caption", "dim-label", NULL }, NULL));
  if (change != NULL)
    gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", change, "xalign", 0.0, "css-classes",
                                       (const char *[]){ "caption", "numeric", NULL }, NULL));
  return g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", box, "focusable", FALSE, NULL);
}

static char *
dup_value (const StrataTable *properties, guint row)
{
  return strata_table_format_cell (properties, strata_table_find_column (properties, "value"), row);
}

/* "was 1.20 s (−25%)", or NULL. Of repeated runs the figures are those of one, whose change could be mere noise. */
static char *
describe_change (const StrataTable *figures, guint row, const StrataTable *baseline)
{
  g_autofree char *name = strata_table_dup_name (figures, row);
  guint old_row = baseline != NULL ? strata_table_find_row (baseline, name) : G_MAXUINT;

  if (old_row == G_MAXUINT)
    return NULL;

  g_autofree char *old = dup_value (baseline, old_row);
  double ratio = strata_table_get_real (figures, strata_table_find_column (figures, "number"), row)
                 / strata_table_get_real (baseline, strata_table_find_column (baseline, "number"), old_row);
  g_autofree char *share = isfinite (ratio) ? strata_format_share (fabs (ratio - 1)) : NULL;

  if (share == NULL || ratio == 1
      || strata_table_get_profile (figures)->repeats->len + strata_table_get_profile (baseline)->repeats->len > 0)
    return g_strdup_printf (_ ("was %s"), old);
  return g_strdup_printf (_ ("was %s (%s%s)"), old, ratio > 1 ? "+" : "−", share);
}

static GtkWidget *
figures_new (const StrataTable *figures, const StrataTable *baseline)
{
  GtkFlowBox *box = g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "column-spacing", 12,
                                  "row-spacing", 6, "max-children-per-line", MAX (figures->n_rows, 6), NULL);

  for (guint row = 0; row < figures->n_rows; row++)
    {
      g_autofree char *name = strata_table_dup_name (figures, row), *value = dup_value (figures, row);
      g_autofree char *change = describe_change (figures, row, baseline);

      gtk_flow_box_append (box, figure_new (name, value, change));
    }
  return GTK_WIDGET (box);
}

static void
on_property_activated (StrataPage *page, GtkListBoxRow *activated, GObject *list)
{
  g_autoptr (StrataSelection) row =
      strata_selection_new_row (g_object_get_data (list, "table"), gtk_list_box_row_get_index (activated));

  strata_view_state_add_chip (strata_page_get_state (page), row->title, row->filter, FALSE);
}

/* A row that has a filter applies it. Such filters name processes by number, which a comparison refuses. */
static GtkWidget *
properties_new (StrataPage *page, StrataTable *properties)
{
  GtkListBox *list = strata_summary_list_new ();

  for (guint row = 0; row < properties->n_rows; row++)
    {
      g_autofree char *name = strata_table_dup_name (properties, row), *value = dup_value (properties, row);
      g_autofree char *filter = strata_table_dup_filter (properties, row);
      GtkWidget *widget = strata_summary_row_new (name, NULL, value);

      gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (widget),
                                        filter != NULL && strata_page_get_queries (page)->len == 1);
      gtk_list_box_append (list, widget);
    }
  g_object_set_data_full (G_OBJECT (list), "table", strata_table_ref (properties), (GDestroyNotify) strata_table_unref);
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_property_activated), page);
  return GTK_WIDGET (list);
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
  const GPtrArray *summaries = result;

  if (summaries == NULL)
    {
      strata_page_show_error (STRATA_PAGE (self), error);
      return;
    }

  const StrataRunSummary *summary = summaries->pdata[0], *baseline = summaries->len > 1 ? summaries->pdata[1] : NULL;

  show_line (self->title, summary->title);
  show_line (self->command, summary->command);
  show_line (self->setting, summary->setting);
  adw_bin_set_child (self->figures, figures_new (summary->figures, baseline != NULL ? baseline->figures : NULL));
  adw_bin_set_child (self->coverage, properties_new (owner, summary->coverage));
  adw_bin_set_child (self->programs, properties_new (owner, summary->programs));
  gtk_widget_set_visible (self->programs_group, summary->programs->n_rows > 0);
  adw_bin_set_child (self->states, strata_state_bar_new (summary));
  adw_preferences_group_set_description (self->states_group, explain_states (summary));
  gtk_widget_set_visible (GTK_WIDGET (self->states_group), summary->thread_time > 0);
  if (!gtk_widget_get_visible (self->content))
    gtk_widget_add_tick_callback (GTK_WIDGET (self), show_content_after_layout, NULL, NULL);
}

/* Returns the run's summary, and in a comparison that of the first baseline. */
static gpointer
compute_summary (gpointer input, GCancellable *cancellable, GError **error)
{
  const GPtrArray *queries = input;
  g_autoptr (GPtrArray) summaries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_run_summary_free);

  while (summaries->len < MIN (queries->len, 2))
    {
      StrataRunSummary *summary =
          strata_run_summary_compute (queries->pdata[summaries->len == 0 ? queries->len - 1 : 0], cancellable, error);

      if (summary == NULL)
        return NULL;
      g_ptr_array_add (summaries, summary);
    }
  return g_steal_pointer (&summaries);
}

static void
strata_summary_page_refresh (StrataPage *page)
{
  StrataSummaryPage *self = STRATA_SUMMARY_PAGE (page);

  /* The findings on screen belong to the previous query, so they must not be activated. */
  gtk_widget_set_sensitive (GTK_WIDGET (self->findings), FALSE);
  strata_job_start (self->job, g_ptr_array_ref (strata_page_get_queries (page)));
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
  static const StrataWork work = { compute_summary, (GDestroyNotify) g_ptr_array_unref,
                                   (GDestroyNotify) g_ptr_array_unref };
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
  self->programs_group = GTK_WIDGET (gtk_builder_get_object (builder, "programs_group"));
  self->programs = ADW_BIN (gtk_builder_get_object (builder, "programs"));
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
