#include "analysis/filter/filter.h"
#include "app/application.h"
#include "app/page-list.h"
#include "app/preferences.h"
#include "model/job.h"
#include "profile/text.h"
#include "profile/translations.h"

#include <glib/gi18n.h>

#define EXIT_USAGE 2

static StrataViewSpec *
parse_arguments (int argc, char **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("[PATH…]"));
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new ((const char *[]){ NULL });
  g_autofree char *filter = NULL;
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;
  gboolean example = FALSE;
  const GOptionEntry entries[] = {
    { "view", 0, 0, G_OPTION_ARG_STRING, &spec->page, N_ ("Open on this view"), "VIEW" },
    { "example", 0, 0, G_OPTION_ARG_NONE, &example, N_ ("Open the example recording"), NULL },
    { "filter", 0, 0, G_OPTION_ARG_STRING, &filter, N_ ("Keep the events that pass"), "EXPR" },
    { "from", 0, 0, G_OPTION_ARG_STRING, &from, N_ ("Start of the time range, such as 200ms"), "TIME" },
    { "to", 0, 0, G_OPTION_ARG_STRING, &to, N_ ("End of the time range, such as 1.5s"), "TIME" },
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &spec->baselines, N_ ("Compare with this run"), "PATH" },
    { "archive-only", 0, 0, G_OPTION_ARG_NONE, &spec->archive_only,
      N_ ("Take binaries and sources from the recording alone"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &spec->paths, NULL, NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, error)
      || (from != NULL && !strata_parse_time (from, &spec->filters->range.start, error))
      || (to != NULL && !strata_parse_time (to, &spec->filters->range.end, error))
      || (filter != NULL && !strata_filter_check (filter, NULL, NULL, error))
      || (spec->page != NULL && strata_page_list_find (spec->page, error) == NULL))
    return NULL;
  if (filter != NULL && *g_strstrip (filter) != '\0')
    {
      g_autoptr (StrataFilters) old = spec->filters;

      spec->filters = strata_filters_with_chip (old, 0, &(StrataChip){ NULL, filter });
    }
  if (example && spec->paths[0] == NULL)
    {
      g_strfreev (spec->paths);
      spec->paths = g_new0 (char *, 2);
      spec->paths[0] = strata_find_example ();
    }
  return g_steal_pointer (&spec);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  strata_translations_init ();
  g_set_prgname ("strata");

  g_autoptr (StrataViewSpec) spec = parse_arguments (argc, argv, &error);
  if (spec == NULL)
    {
      g_printerr ("strata: %s\n", error->message);
      return EXIT_USAGE;
    }

  int status = strata_application_run (spec);
  strata_jobs_wait ();
  return status;
}
