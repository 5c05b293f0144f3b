#include "app/export.h"

#include "analysis/compare.h"
#include "app/dialogs.h"
#include "app/export-task.h"
#include "model/saved-view.h"

#include <glib/gi18n.h>

#define COPY "copy"
#define PENDING_KEY "strata-pending-export"

/* One export under way. It holds the state, so closing the window does not cut a file short. */
typedef struct
{
  StrataViewState *state;
  StrataJob *job;
} Errand;

static void
on_exported (gpointer owner, gpointer result, const GError *error)
{
  g_autofree Errand *errand = owner;
  g_autoptr (StrataViewState) state = errand->state;
  StrataExport *export = result;

  strata_job_free (errand->job);
  if (export == NULL)
    strata_view_state_tell (state, error->message);
  else if (export->path != NULL)
    {
      g_autofree char *name = g_filename_display_basename (export->path);
      g_autofree char *message = g_strdup_printf (_ ("Saved “%s”"), name);

      strata_view_state_tell (state, message);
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
      strata_view_state_tell (state, _ ("Copied to the clipboard"));
    }
}

static void
start (StrataViewState *state, StrataExport *export)
{
  static const StrataWork work = { strata_export_run, (GDestroyNotify) strata_export_free };
  Errand *errand = g_new (Errand, 1);

  errand->state = g_object_ref (state);
  errand->job = strata_job_new (strata_view_state_get_jobs (state), &work, on_exported, errand);
  strata_job_start (errand->job, export);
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
  /* The name that the user typed outranks the item that they picked. */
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
deliver (GtkWidget *owner, StrataViewState *state, StrataExport *export, const char *topic, const char *format)
{
  if (g_str_equal (format, COPY))
    {
      start (state, export);
      return;
    }

  g_autofree char *suffix = g_strconcat (".", export->table_format ? export->table_format->extension : format, NULL);
  g_autofree char *name = suggest_name (state, topic, suffix);
  g_object_set_data_full (G_OBJECT (owner), PENDING_KEY, export, (GDestroyNotify) strata_export_free);
  strata_choose_path (owner, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("Export"), name, on_path_chosen, state);
}

/* Turns the viewport that a page filled in into that of a figure. */
static void
finish_chart (StrataExport *export, StrataViewState *state, const char *format)
{
  StrataFilters *filters = strata_view_state_get_filters (state);

  export->image_format = find_image_format (g_str_equal (format, COPY) ? "png" : format);
  export->queries = g_ptr_array_ref (strata_view_state_get_queries (state));
  export->viewport.width = STRATA_FIGURE_WIDTH;
  export->viewport.height = 0;
  export->viewport.scroll = 0;
  export->viewport.is_figure = TRUE;
  export->viewport.dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  export->viewport.search = g_strdup (export->viewport.search);
  export->viewport.filters = strata_filters_is_empty (filters) ? NULL : strata_filters_describe (filters);
}

static StrataChart *
dup_own_chart (StrataPage *page, StrataViewport *viewport)
{
  return STRATA_PAGE_GET_CLASS (page)->dup_chart != NULL ? STRATA_PAGE_GET_CLASS (page)->dup_chart (page, viewport)
                                                         : NULL;
}

static StrataArrangement *
get_arrangement (StrataPage *page)
{
  StrataTableView *table_view = strata_page_get_table_view (page);

  return table_view != NULL ? strata_table_view_get_arrangement (table_view) : NULL;
}

static gboolean
is_histogram (const StrataTable *table)
{
  return g_str_equal (table->row_kind->id, "size") || g_str_equal (table->row_kind->id, "duration");
}

/* The rows as they are on screen; of a page without a table widget, all those of its table. */
static gboolean
take_rows (StrataExport *export, StrataPage *page)
{
  StrataArrangement *arrangement = get_arrangement (page);

  if (arrangement != NULL)
    {
      export->order = strata_order_ref (arrangement->order);
      export->columns = strata_table_view_list_columns (strata_page_get_table_view (page));
      if (arrangement->sort != NULL && !(arrangement->sort->flags & STRATA_COLUMN_ATTRIBUTE))
        export->metric = arrangement->sort->id;
    }
  else if (strata_page_get_table (page) != NULL)
    export->table = strata_table_ref (strata_page_get_table (page));
  return export->order != NULL || export->table != NULL;
}

void
strata_export_page (StrataPage *page, const char *target)
{
  StrataViewState *state = strata_page_get_state (page);
  GPtrArray *queries = strata_view_state_get_queries (state);
  g_autoptr (StrataExport) export = g_new0 (StrataExport, 1);
  const char *format = strchr (target, '.') + 1;

  if (g_str_has_prefix (target, "table"))
    {
      if (!take_rows (export, page))
        return;
      export->table_format = strata_table_format_find (g_str_equal (format, COPY) ? "text" : format, NULL);
      if (queries->len > 1)
        export->heading = strata_compare_describe_elapsed ((StrataQuery *const *) queries->pdata, queries->len);
    }
  else
    {
      export->chart = dup_own_chart (page, &export->viewport);
      finish_chart (export, state, format);
      if (g_str_has_prefix (target, "lanes"))
        {
          g_clear_pointer (&export->chart, strata_chart_unref);
          export->kind = strata_chart_kind_find ("threads", NULL);
        }
      else if (export->chart == NULL && get_arrangement (page) != NULL && take_rows (export, page))
        export->kind =
            strata_chart_kind_find (is_histogram (strata_order_get_table (export->order)) ? "sizes" : "bars", NULL);
      else if (export->chart == NULL)
        return;
    }
  deliver (GTK_WIDGET (page), state, g_steal_pointer (&export), strata_page_get_id (page), format);
}

static void
append_item (GMenu *menu, const char *label, const char *action, const char *part, const char *format)
{
  g_autofree char *detailed = g_strdup_printf ("%s::%s.%s", action, part, format);

  g_menu_append (menu, label, detailed);
}

static void
append_chart_section (GMenu *menu, const char *title, const char *action, const char *part)
{
  g_autoptr (GMenu) section = g_menu_new ();

  for (const StrataImageFormat *const *format = strata_image_formats; *format != NULL; format++)
    {
      g_autofree char *label = g_strdup_printf (_ ("Save as %s…"), _ ((*format)->title));

      append_item (section, label, action, part, (*format)->id);
    }
  append_item (section, _ ("Copy Image"), action, part, COPY);
  g_menu_append_section (menu, title, G_MENU_MODEL (section));
}

static void
append_table_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  for (const StrataTableFormat *const *format = strata_table_formats; *format != NULL; format++)
    {
      g_autofree char *label = g_strdup_printf (_ ("Save as %s…"), _ ((*format)->title));

      append_item (section, label, "view.export", "table", (*format)->id);
    }
  append_item (section, _ ("Copy Table"), "view.export", "table", COPY);
  g_menu_append_section (menu, _ ("Table"), G_MENU_MODEL (section));
}

GMenuModel *
strata_export_menu_new (StrataPage *page)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) last = g_menu_new ();
  g_autoptr (StrataChart) chart = dup_own_chart (page, &(StrataViewport){ 0 });
  StrataArrangement *arrangement = get_arrangement (page);
  StrataTable *table = arrangement != NULL ? strata_order_get_table (arrangement->order) : NULL;

  if (chart != NULL)
    append_chart_section (menu, _ (chart->kind->title), "view.export", "chart");
  else if (table != NULL && strata_table_find_leading_column (table) != NULL)
    append_chart_section (menu, is_histogram (table) ? _ ("Histogram") : _ ("Bar Chart"), "view.export", "chart");
  if (chart != NULL && g_str_equal (chart->kind->id, "timeline"))
    append_chart_section (menu, _ ("Thread Lanes Alone"), "view.export", "lanes");
  if (table != NULL || strata_page_get_table (page) != NULL)
    append_table_section (menu);
  g_menu_append (last, _ ("Save _View…"), "view.save");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (last));
  return G_MENU_MODEL (menu);
}

static void
export_histogram (GSimpleAction *action, GVariant *target, gpointer button)
{
  StrataViewState *state = g_object_get_data (button, "state");
  StrataExport *export = g_new0 (StrataExport, 1);
  const char *format = strchr (g_variant_get_string (target, NULL), '.') + 1;

  export->order = strata_order_ref (g_object_get_data (button, "order"));
  export->metric = strata_order_get_table (export->order)->sort->id;
  export->kind = strata_chart_kind_find ("sizes", NULL);
  finish_chart (export, state, format);

  /* The histogram is of the selection, which the chips do not name. */
  StrataSelection *selection = strata_view_state_get_selection (state);
  g_autofree char *chips = (char *) export->viewport.filters;
  export->viewport.filters = selection != NULL ? g_strjoin (" · ", selection->title, chips, NULL) : g_strdup (chips);
  deliver (button, state, export, strata_order_get_table (export->order)->view, format);
}

GtkWidget *
strata_export_histogram_button_new (StrataViewState *state, StrataOrder *order)
{
  static const GActionEntry entry = { "export", export_histogram, "s" };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = g_menu_new ();

  append_chart_section (menu, NULL, "histogram.export", "chart");

  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "document-save-symbolic", "has-frame", FALSE,
                                    "tooltip-text", _ ("Export Histogram"), "menu-model", menu, NULL);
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
  StrataExport *export = g_new0 (StrataExport, 1);
  char *text = strata_saved_view_to_text (strata_view_state_get_spec (state), path);

  export->path = g_strconcat (path, strata_is_saved_view (path) ? "" : STRATA_SAVED_VIEW_SUFFIX, NULL);
  export->bytes = g_bytes_new_take (text, strlen (text));
  start (state, export);
}

void
strata_export_view (GtkWidget *owner, StrataViewState *state)
{
  g_autofree char *name = suggest_name (state, strata_view_state_get_spec (state)->page, STRATA_SAVED_VIEW_SUFFIX);

  strata_choose_path (owner, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("Save View"), name, on_view_path_chosen, state);
}
