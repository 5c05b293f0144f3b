/* The commands that choose, sort by and list metrics. */
#include "cli/gprofng-text/commands.h"

static void
print_specs (TextSession *session, const GArray *items)
{
  for (guint i = 0; i < items->len; i++)
    {
      const TextItem *item = &g_array_index (items, TextItem, i);
      g_autofree char *spec = text_item_dup_spec (item);

      for (guint side = 0; side < (item->metric != NULL ? text_session_count_sides (session) : 1); side++)
        text_print (session, "%s%s", i + side > 0 ? ":" : "", spec);
    }
  text_print (session, "\n");
}

static void
print_current_sort (TextSession *session)
{
  const char *sign = session->metrics.reversed ? "-" : "";
  g_autofree char *title = text_item_dup_title (&session->metrics.sort);
  g_autofree char *spec = text_item_dup_spec (&session->metrics.sort);

  text_print_line (session, "Current Sort Metric: %s%s ( %s%s )", sign, title, sign, spec);
}

static void
print_current_metrics (TextSession *session)
{
  text_print (session, "Current metrics: ");
  print_specs (session, session->metrics.chosen);
  print_current_sort (session);
}

static void
print_available (TextSession *session)
{
  static const StrataFlavor flavors[] = { STRATA_FLAVOR_EXCLUSIVE, STRATA_FLAVOR_INCLUSIVE };
  const GArray *available = session->metrics.available;
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  int width = 0;

  for (guint i = 0; i < available->len; i++)
    {
      TextItem item = g_array_index (available, TextItem, i);

      item.shows_percent = TRUE;
      for (guint j = 0; j < (item.metric != NULL ? G_N_ELEMENTS (flavors) : 1); j++)
        {
          item.flavor = item.metric != NULL ? flavors[j] : STRATA_FLAVOR_NONE;
          g_ptr_array_add (cells, text_item_dup_title (&item));
          width = MAX (width, (int) strlen (cells->pdata[cells->len - 1]));
          g_ptr_array_add (cells, text_item_dup_spec (&item));
        }
    }
  text_print (session, "Available metrics:\n");
  for (guint i = 0; i < cells->len; i += 2)
    text_print_line (session, "%*s: %s", width, (const char *) cells->pdata[i], (const char *) cells->pdata[i + 1]);
  text_print (session, "\n");
}

void
text_list_metrics (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  if (command->variant == TEXT_FLAVORS_CHOSEN)
    {
      print_current_metrics (session);
      print_available (session);
      return;
    }

  g_autoptr (GArray) items = text_metrics_list_shown (&session->metrics, command->variant, STRATA_ALL_KINDS);
  TextItem sort = text_metrics_find_sort (&session->metrics, items);
  g_autofree char *title = text_item_dup_title (&sort);
  text_print (session, "Current %s metrics: ", command->text);
  print_specs (session, items);
  text_print_line (session, "Current %s sort Metric: %s", command->text, title);
}

void
text_set_metrics (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  if (text_metrics_choose (&session->metrics, arguments[0], command->role == TEXT_DEFAULT, &session->error))
    print_current_metrics (session);
}

void
text_set_sort (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  if (text_metrics_sort (&session->metrics, arguments[0], command->role == TEXT_DEFAULT, &session->error))
    print_current_sort (session);
}
