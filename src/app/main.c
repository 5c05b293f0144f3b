/* The entry point of strata-gui: turns the command line into a view spec, and runs the application. */
#include "analysis/query/options.h"
#include "app/application.h"
#include "app/data-files.h"
#include "app/page-list.h"
#include "base/translations.h"
#include "model/job.h"

#include <glib/gi18n.h>

#define EXIT_USAGE 2

static void
apply_option_values (StrataViewSpec *spec, const StrataOptionValues *values)
{
  g_autoptr (StrataFilters) old = spec->filters;

  old->range = values->range;
  spec->filters =
      strata_filters_with_chip (old, 0, *values->expression != '\0' ? &(StrataChip){ NULL, values->expression } : NULL);
  strata_settings_unref (spec->settings);
  spec->settings = strata_settings_ref (values->settings);
  g_strfreev (spec->baselines);
  spec->baselines = g_strdupv ((GStrv) values->baselines);
  spec->archive_only = values->archive_only;
  if (values->caution != NULL)
    g_printerr ("strata: %s%s\n", _ ("warning: "), values->caution);
}

static StrataViewSpec *
parse_arguments (int argc, char **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("[PATH…]"));
  g_autoptr (StrataOptions) options = strata_options_new (context);
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new ((const char *[]){ NULL });
  g_auto (StrataOptionValues) values = { 0 };
  g_auto (GStrv) paths = NULL;
  gboolean example = FALSE;
  const GOptionEntry entries[] = {
    { "view", 0, 0, G_OPTION_ARG_STRING, &spec->page, N_ ("Open on this view"), "VIEW" },
    { "example", 0, 0, G_OPTION_ARG_NONE, &example, N_ ("Open the example recording"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, error) || !strata_options_parse (options, FALSE, &values, error)
      || (spec->page != NULL && strata_page_list_find (spec->page, error) == NULL))
    return NULL;
  apply_option_values (spec, &values);
  if (paths == NULL)
    {
      paths = g_new0 (char *, 2);
      paths[0] = example ? strata_find_example () : NULL;
    }
  g_strfreev (spec->paths);
  spec->paths = g_steal_pointer (&paths);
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
