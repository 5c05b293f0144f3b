#include "app/export.h"

#include "analysis/compare/heading.h"
#include "app/dialogs.h"
#include "app/export-menu.h"
#include "app/export-task.h"
#include "app/widgets.h"
#include "chart/catalog.h"
#include "model/saved-view.h"
#include "output/profile-export-formats.h"
#include "output/tab-separated.h"
#include "output/table-formats.h"

#include <glib/gi18n.h>

#define PENDING_KEY "strata-pending-export"

/* A running export holds a reference to the state, so that closing the window does not truncate the file. */
typedef struct
{
  StrataViewState *state;
  StrataJob *job;
} RunningExport;

static StrataExport *
export_new (StrataViewState *state)
{
  StrataExport *export = g_new0 (StrataExport, 1);

  export->queries = g_ptr_array_ref (strata_view_state_get_queries (state));
  return export;
}

static void
on_exported (gpointer owner, gpointer result, const GError *error)
{
  g_autofree RunningExport *running = owner;
  g_autoptr (StrataViewState) state = running->state;
  StrataExport *export = result;

  strata_job_free (running->job);
  if (export == NULL)
    strata_view_state_show_message (state, error->message);
  else if (export->path != NULL)
    {
      g_autofree char *name = g_filename_display_basename (export->path);
      g_autofree char *saved = g_strdup_printf (_ ("Saved “%s”"), name);
      g_autofree char *message = g_strjoin (" · ", saved, export->remark, NULL);

      strata_view_state_show_message (state, message);
    }
  else
    {
      GdkClipboard *clipboard = gdk_display_get_clipboard (gdk_display_get_default ());

      if (export->image_format != NULL)
        {
          g_autoptr (GdkContentProvider) image =
              gdk_content_provider_new_for_bytes (export->image_format->mime_type, export->bytes);

          gdk_clipboard_set_content (clipboard, image);
        }
      else
        gdk_clipboard_set_text (clipboard, g_bytes_get_data (export->bytes, NULL));
      strata_view_state_show_message (state, _ ("Copied to the clipboard"));
    }
}

static void
start (StrataViewState *state, StrataExport *export)
{
  static const StrataWork work = { strata_export_run, (GDestroyNotify) strata_export_free };
  RunningExport *running = g_new (RunningExport, 1);

  running->state = g_object_ref (state);
  running->job = strata_job_new (strata_view_state_get_jobs (state), &work, on_exported, running);
  strata_job_start (running->job, export);
}

static const StrataImageFormat *
find_image_format (const char *id)
{
  g_autofree char *name = g_strconcat (".", id, NULL);

  return strata_image_format_for_path (name, NULL);
}

static void
on_path_chosen (GtkWidget *owner, const char *path, gpointer state)
{
  StrataExport *export = g_object_steal_data (G_OBJECT (owner), PENDING_KEY);
  const char *extension = strrchr (path, '.');

  if (export == NULL)
    return;
  /* The extension that the user typed overrides the format that they picked in the menu. */
  if (export->image_format != NULL && strata_image_format_for_path (path, NULL) != NULL)
    export->image_format = strata_image_format_for_path (path, NULL);
  for (const StrataTableFormat *const *format = strata_table_formats; *format != NULL; format++)
    if (export->table_format != NULL && extension != NULL
        && g_ascii_strcasecmp (extension + 1, (*format)->extension) == 0)
      export->table_format = *format;
  export->path = g_strdup (path);
  start (state, export);
}

static char *
suggest_name (StrataViewState *state, const char *topic, const char *suffix)
{
  g_autofree char *name = g_filename_display_basename (strata_view_state_get_spec (state)->paths[0]);

  name[1 + strcspn (name + 1, ".")] = '\0';
  return g_strconcat (name, "-", topic, suffix, NULL);
}

/* Takes @export. */
static void
copy_or_save (GtkWidget *owner, StrataViewState *state, StrataExport *export, const char *topic, const char *format)
{
  if (g_str_equal (format, STRATA_EXPORT_COPY))
    {
      start (state, export);
      return;
    }

  const char *extension = export->table_format != NULL     ? export->table_format->extension
                          : export->profile_format != NULL ? export->profile_format->extension
                                                           : format;
  g_autofree char *suffix = g_strconcat (".", extension, NULL);
  g_autofree char *name = suggest_name (state, topic, suffix);
  g_object_set_data_full (G_OBJECT (owner), PENDING_KEY, export, (GDestroyNotify) strata_export_free);
  strata_choose_path (owner, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("Export"), name, on_path_chosen, state);
}

static char *
describe_filters (StrataViewState *state)
{
  StrataFilters *filters = strata_view_state_get_filters (state);

  return strata_filters_is_empty (filters) ? NULL : strata_filters_describe (filters);
}

/* Turns the viewport that a page filled in into that of a figure. */
static void
prepare_figure (StrataExport *export, StrataViewState *state, const char *format)
{
  export->image_format = find_image_format (g_str_equal (format, STRATA_EXPORT_COPY) ? "png" : format);
  export->viewport.width = STRATA_FIGURE_WIDTH;
  export->viewport.height = 0;
  export->viewport.scroll = 0;
  export->viewport.is_figure = TRUE;
  export->viewport.dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  export->viewport.search = g_strdup (export->viewport.search);
  export->viewport.filters = describe_filters (state);
}

/* Exports the rows as they are on screen. A page without a table view exports all the rows of its table. */
static gboolean
set_rows_from_page (StrataExport *export, StrataPage *page)
{
  StrataSortedTable *sorted_table = strata_page_get_sorted_table (page);

  if (sorted_table != NULL)
    {
      export->order = strata_order_ref (sorted_table->order);
      export->columns = strata_table_view_list_columns (strata_page_get_table_view (page));
      if (sorted_table->sort != NULL && !(sorted_table->sort->flags & STRATA_COLUMN_ATTRIBUTE))
        export->metric = sorted_table->sort->id;
    }
  else if (strata_page_get_table (page) != NULL)
    export->table = strata_table_ref (strata_page_get_table (page));
  return export->order != NULL || export->table != NULL;
}

static void
set_recording_from_page (StrataExport *export, StrataPage *page, const char *format)
{
  StrataViewState *state = strata_page_get_state (page);
  StrataSortedTable *sorted_table = strata_page_get_sorted_table (page);

  export->profile_format = strata_export_format_find (format, NULL);
  export->viewport.filters = describe_filters (state);
  if (sorted_table != NULL && sorted_table->sort != NULL && sorted_table->sort->metric != NULL)
    export->metric = sorted_table->sort->metric->id;
}

void
strata_export_page (StrataPage *page, const char *target)
{
  StrataViewState *state = strata_page_get_state (page);
  GPtrArray *queries = strata_view_state_get_queries (state);
  g_autoptr (StrataExport) export = export_new (state);
  const char *format = strchr (target, '.') + 1;

  if (g_str_has_prefix (target, "table"))
    {
      if (!set_rows_from_page (export, page))
        return;
      export->table_format = g_str_equal (format, STRATA_EXPORT_COPY) ? &strata_tab_separated_format
                                                                      : strata_table_format_find (format, NULL);
      if (queries->len > 1)
        export->heading = strata_compare_describe_elapsed ((StrataQuery *const *) queries->pdata, queries->len);
    }
  else if (g_str_has_prefix (target, "recording"))
    set_recording_from_page (export, page, format);
  else
    {
      export->chart = strata_page_dup_chart (page, &export->viewport);
      prepare_figure (export, state, format);
      if (g_str_has_prefix (target, "lanes"))
        {
          g_clear_pointer (&export->chart, strata_chart_unref);
          export->kind = &strata_threads_chart;
          export->lanes = strata_lane_choices_copy (strata_view_state_get_spec (state)->lanes);
        }
      else if (export->chart == NULL && strata_page_get_sorted_table (page) != NULL
               && set_rows_from_page (export, page))
        export->kind = strata_export_is_histogram (strata_order_get_table (export->order)) ? &strata_sizes_chart
                                                                                           : &strata_bars_chart;
      else if (export->chart == NULL)
        return;
    }
  copy_or_save (GTK_WIDGET (page), state, g_steal_pointer (&export),
                g_str_has_prefix (target, "recording") ? format : strata_page_get_id (page), format);
}

static void
export_histogram (GSimpleAction *action, GVariant *target, gpointer button)
{
  StrataViewState *state = g_object_get_data (button, "state");
  StrataExport *export = export_new (state);
  const char *format = strchr (g_variant_get_string (target, NULL), '.') + 1;

  export->order = strata_order_ref (g_object_get_data (button, "order"));
  export->metric = strata_order_get_table (export->order)->sort->id;
  export->kind = &strata_sizes_chart;
  prepare_figure (export, state, format);

  /* The histogram is of the selection, which the chips do not name. */
  StrataSelection *selection = strata_view_state_get_selection (state);
  g_autofree char *chips = (char *) export->viewport.filters;
  export->viewport.filters = selection != NULL ? g_strjoin (" · ", selection->title, chips, NULL) : g_strdup (chips);
  copy_or_save (button, state, export, strata_order_get_table (export->order)->view->id, format);
}

GtkWidget *
strata_export_histogram_button_new (StrataViewState *state, StrataOrder *order)
{
  static const GActionEntry entry = { "export", export_histogram, "s" };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenuModel) menu = strata_export_chart_menu_new ("histogram.export", "chart");

  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "document-save-symbolic", "has-frame", FALSE,
                                    "menu-model", menu, NULL);
  strata_widget_with_tooltip (button, _ ("Export Histogram"));
  g_object_set_data (G_OBJECT (button), "state", state);
  g_object_set_data_full (G_OBJECT (button), "order", strata_order_ref (order), (GDestroyNotify) strata_order_unref);
  g_action_map_add_action_entries (G_ACTION_MAP (actions), &entry, 1, button);
  gtk_widget_insert_action_group (button, "histogram", G_ACTION_GROUP (actions));
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Export Histogram"), -1);
  return button;
}

static void
on_view_path_chosen (GtkWidget *owner, const char *path, gpointer state)
{
  StrataExport *export = export_new (state);
  char *text = strata_saved_view_to_text (strata_view_state_get_spec (state), path);

  export->must_be_new = !strata_is_saved_view (path);
  export->path = g_strconcat (path, export->must_be_new ? STRATA_SAVED_VIEW_SUFFIX : "", NULL);
  export->bytes = g_bytes_new_take (text, strlen (text));
  start (state, export);
}

void
strata_export_view (GtkWidget *owner, StrataViewState *state)
{
  g_autofree char *name = suggest_name (state, strata_view_state_get_spec (state)->page, STRATA_SAVED_VIEW_SUFFIX);

  strata_choose_path (owner, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("Save View"), name, on_view_path_chosen, state);
}
