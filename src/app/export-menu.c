#include "app/export-menu.h"

#include "chart/catalog.h"
#include "chart/scene/image.h"
#include "output/profile-export-formats.h"
#include "output/profile-export.h"
#include "output/table-formats.h"

#include <glib/gi18n.h>

#define ACTION "view.export"

gboolean
strata_export_is_histogram (const StrataTable *table)
{
  return table->row_kind->subject == STRATA_SUBJECT_SIZE || table->row_kind->subject == STRATA_SUBJECT_DURATION;
}

static void
append_item (GMenu *menu, const char *label, const char *action, const char *part, const char *format)
{
  g_autofree char *detailed = g_strdup_printf ("%s::%s.%s", action, part, format);

  g_menu_append (menu, label, detailed);
}

static void
append_format (GMenu *menu, const char *title, const char *action, const char *part, const char *format)
{
  g_autofree char *label = g_strdup_printf (_ ("Save as %s…"), _ (title));

  append_item (menu, label, action, part, format);
}

GMenuModel *
strata_export_chart_menu_new (const char *action, const char *part)
{
  GMenu *menu = g_menu_new ();

  for (const StrataImageFormat *const *format = strata_image_formats; *format != NULL; format++)
    append_format (menu, (*format)->title, action, part, (*format)->id);
  append_item (menu, _ ("Copy Image"), action, part, STRATA_EXPORT_COPY);
  return G_MENU_MODEL (menu);
}

static void
append_table_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  for (const StrataTableFormat *const *format = strata_table_formats; *format != NULL; format++)
    append_format (section, (*format)->title, ACTION, "table", (*format)->id);
  append_item (section, _ ("Copy Table"), ACTION, "table", STRATA_EXPORT_COPY);
  g_menu_append_section (menu, _ ("Table"), G_MENU_MODEL (section));
}

static void
append_recording_section (GMenu *menu, const StrataProfile *profile)
{
  g_autoptr (GMenu) section = g_menu_new ();

  for (const StrataExportFormat *const *format = strata_export_formats; *format != NULL; format++)
    if (strata_export_format_has_data (*format, profile))
      {
        g_autofree char *label = g_strconcat (_ ((*format)->title), "…", NULL);

        append_item (section, label, ACTION, "recording", (*format)->id);
      }
  g_menu_append (section, _ ("Save _View…"), "view.save");
  g_menu_append_section (menu, _ ("Whole Recording"), G_MENU_MODEL (section));
}

GMenuModel *
strata_export_menu_new (StrataPage *page)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenuModel) images = strata_export_chart_menu_new (ACTION, "chart");
  g_autoptr (GMenuModel) lanes = strata_export_chart_menu_new (ACTION, "lanes");
  g_autoptr (StrataChart) chart = strata_page_dup_chart (page, &(StrataViewport){ 0 });
  StrataSortedTable *sorted_table = strata_page_get_sorted_table (page);
  StrataTable *table = sorted_table != NULL ? strata_order_get_table (sorted_table->order) : NULL;

  if (chart != NULL)
    g_menu_append_section (menu, _ (chart->kind->title), images);
  else if (table != NULL && strata_table_find_leading_column (table) != NULL)
    g_menu_append_section (menu, strata_export_is_histogram (table) ? _ ("Histogram") : _ ("Bar Chart"), images);
  if (chart != NULL && chart->kind == &strata_timeline_chart)
    g_menu_append_section (menu, _ ("Thread Lanes Alone"), lanes);
  if (table != NULL || strata_page_get_table (page) != NULL)
    append_table_section (menu);
  append_recording_section (menu, strata_view_state_get_profile (strata_page_get_state (page)));
  return G_MENU_MODEL (menu);
}
