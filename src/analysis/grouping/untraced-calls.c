#include "analysis/grouping/untraced-calls.h"

#include "analysis/query/call-sites.h"
#include "analysis/query/measured.h"
#include "symbols/binary.h"

/* The most objects, and the most calls, that a sentence names. */
#define MAX_NAMED 5

/* Only an object that is on some stack is known to have run. */
static guint8 *
mark_active_objects (const StrataProfile *profile)
{
  guint8 *active = g_new0 (guint8, profile->objects->len + 1);

  for (guint i = 0; i < profile->frames->len; i++)
    active[MIN (strata_profile_get_frame (profile, i)->object, profile->objects->len)] = TRUE;
  return active;
}

/* For each run, the collector that traced the I/O of a process in the query's scope and misses calls, or NULL. */
static const StrataCollector **
find_incomplete_collectors (StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  guint io = strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, "iotime"));
  const StrataCollector **by_run = g_new0 (const StrataCollector *, profile->runs->len + 1);

  for (guint i = 0; i < profile->processes->len; i++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, i);

      if (strata_query_get_measured (query)->in_scope[i] && process->collector->untraced_calls != NULL
          && strata_profile_measures (profile, i, io))
        by_run[process->run] = process->collector;
    }
  return by_run;
}

/* An untraced call that an object imports. */
typedef struct
{
  guint32 object;
  const StrataUntracedCall *call;
} Import;

/* Returns a GArray of Import, in the order of the objects, for the user's objects that ran. */
static gpointer
list_imports (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  g_autoptr (StrataQuery) all = strata_query_new (profile, NULL, STRATA_ALL_TIME, NULL, NULL, NULL);
  g_autofree const StrataCollector **by_run = find_incomplete_collectors (all);
  g_autofree guint8 *active = mark_active_objects (profile);
  GArray *imports = g_array_new (FALSE, FALSE, sizeof (Import));

  for (guint32 i = 0; i < profile->objects->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);
      const StrataCollector *collector = by_run[object->run];

      if (collector == NULL || !(active[i] || object->is_program) || strata_object_is_system (object))
        continue;

      StrataBinary *binary = strata_binary_for_object (profile, i);
      for (const StrataUntracedCall *call = collector->untraced_calls; binary != NULL && call->name != NULL; call++)
        if (strata_binary_imports (binary, call->name))
          g_array_append_vals (imports, &(Import){ i, call }, 1);
    }
  return imports;
}

/* The sentence about the runs that @collector recorded, or NULL if they import none of its untraced calls. */
static char *
describe_collector (StrataProfile *profile, const StrataCollector *collector, const StrataCollector *const *by_run,
                    gboolean file_data_only)
{
  const GArray *imports = strata_profile_get_derived (profile, "untraced-imports", list_imports, NULL,
                                                      (GDestroyNotify) g_array_unref, NULL, NULL);
  g_autoptr (GHashTable) calls = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) objects = g_string_new (NULL), names = g_string_new (NULL);

  g_assert (collector->describe_untraced != NULL);
  for (guint i = 0, n_named = 0; i < imports->len; i++)
    {
      const Import *import = &g_array_index (imports, Import, i);
      const StrataObject *object = strata_profile_get_object (profile, import->object);

      if (by_run[object->run] != collector || (file_data_only && !import->call->moves_file_data))
        continue;
      g_hash_table_add (calls, (gpointer) import->call);
      if (strstr (objects->str, object->name) != NULL || n_named++ >= MAX_NAMED)
        continue;
      g_string_append_printf (objects, "%s“%s”", objects->len > 0 ? ", " : "", object->name);
      if (profile->runs->len > 1)
        g_string_append_printf (objects, " (%s)", strata_profile_get_run (profile, object->run)->name);
    }

  guint n_calls = 0;
  for (const StrataUntracedCall *call = collector->untraced_calls; call->name != NULL; call++)
    if (g_hash_table_contains (calls, call) && n_calls++ <= MAX_NAMED)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", n_calls <= MAX_NAMED ? call->name : "…");
  return n_calls > 0 ? collector->describe_untraced (objects->str, names->str) : NULL;
}

char *
strata_describe_untraced_calls (StrataQuery *query, gboolean file_data_only)
{
  StrataProfile *profile = strata_query_get_profile (query);
  g_autofree const StrataCollector **by_run = find_incomplete_collectors (query);
  g_autoptr (GHashTable) described = g_hash_table_new (NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint run = 0; run < profile->runs->len; run++)
    {
      if (by_run[run] == NULL || !g_hash_table_add (described, (gpointer) by_run[run]))
        continue;

      g_autofree char *sentence = describe_collector (profile, by_run[run], by_run, file_data_only);
      if (sentence != NULL)
        g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
    }
  return g_string_free (text, text->len == 0);
}
