#include "analysis/grouping/untraced-calls.h"

#include "analysis/query/call-sites.h"
#include "analysis/query/measured.h"
#include "symbols/binary.h"

#include <glib/gi18n-lib.h>

#define CALLS_NAMED 5
/* This many of the calls move or flush a file's data. */
#define N_FILE_CALLS 13

/* Those that move or flush data come first, since only the first few are named. */
static const char *const untraced_calls[] = {
  "pwrite64",      "pread64",     "fdatasync",     "preadv",     "pwritev",         "preadv64",   "pwritev64",
  "preadv2",       "pwritev2",    "sendfile",      "sendfile64", "copy_file_range", "splice",     "send",
  "sendto",        "sendmsg",     "recv",          "recvfrom",   "recvmsg",         "__read_chk", "__pread_chk",
  "__pread64_chk", "__fread_chk", "__fprintf_chk", "open64",     "openat64",        "fopen64",    "creat64",
  "__open_2",      "__open64_2",  "__openat_2",
};

/* Only an object that is on some stack is known to have run. */
static guint8 *
mark_active_objects (const StrataProfile *profile)
{
  guint8 *active = g_new0 (guint8, profile->objects->len + 1);

  for (guint i = 0; i < profile->frames->len; i++)
    active[MIN (strata_profile_get_frame (profile, i)->object, profile->objects->len)] = TRUE;
  return active;
}

/* For each run: whether a process of it that is in scope had its I/O traced by a collector that misses calls. */
static guint8 *
mark_affected_runs (StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  guint io = strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, "iotime"));
  guint8 *runs = g_new0 (guint8, profile->runs->len + 1);

  for (guint i = 0; i < profile->processes->len; i++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, i);

      runs[process->run] |= strata_query_get_measured (query)->in_scope[i] && process->collector->misses_io_calls
                            && strata_profile_measures (profile, i, io);
    }
  return runs;
}

/* For each object of the user's that ran under such a collector, a bit for each of the calls that it imports. */
static gpointer
list_imports (StrataProfile *profile, gpointer unused)
{
  G_STATIC_ASSERT (G_N_ELEMENTS (untraced_calls) <= 32);
  g_autoptr (StrataQuery) all = strata_query_new (profile, NULL, STRATA_ALL_TIME, NULL, NULL);
  g_autofree guint8 *runs = mark_affected_runs (all), *active = mark_active_objects (profile);
  guint32 *imports = g_new0 (guint32, profile->objects->len + 1);

  for (guint i = 0; i < profile->objects->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);
      gboolean counts = runs[object->run] && (active[i] || object->is_program) && !strata_object_is_system (object);
      StrataBinary *binary = counts ? strata_binary_for_object (profile, i) : NULL;

      for (guint call = 0; binary != NULL && call < G_N_ELEMENTS (untraced_calls); call++)
        imports[i] |= (guint32) strata_binary_imports (binary, untraced_calls[call]) << call;
    }
  return imports;
}

char *
strata_describe_untraced_calls (StrataQuery *query, gboolean file_data_only)
{
  StrataProfile *profile = strata_query_get_profile (query);
  g_autofree guint8 *runs = mark_affected_runs (query);

  if (memchr (runs, TRUE, profile->runs->len) == NULL)
    return NULL;

  const guint32 *imports = strata_profile_get_derived (profile, "untraced-imports", list_imports, NULL, g_free);
  guint32 wanted = file_data_only ? (1u << N_FILE_CALLS) - 1 : G_MAXUINT32, calls = 0;
  g_autoptr (GString) objects = g_string_new (NULL), names = g_string_new (NULL);
  for (guint i = 0, n_named = 0; i < profile->objects->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);

      if (!runs[object->run] || !(imports[i] & wanted))
        continue;
      calls |= imports[i] & wanted;
      if (strstr (objects->str, object->name) != NULL || n_named++ >= CALLS_NAMED)
        continue;
      g_string_append_printf (objects, "%s“%s”", objects->len > 0 ? ", " : "", object->name);
      if (profile->runs->len > 1)
        g_string_append_printf (objects, " (%s)", strata_profile_get_run (profile, object->run)->name);
    }
  for (guint i = 0, n_named = 0; i < G_N_ELEMENTS (untraced_calls); i++)
    if ((calls >> i & 1) && n_named++ <= CALLS_NAMED)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                              n_named <= CALLS_NAMED ? untraced_calls[i] : "…");
  if (calls == 0)
    return NULL;
  return g_strdup_printf (_ ("Some I/O may be missing or unnamed: gprofng does not trace calls that %s can make (%s)."),
                          objects->str, names->str);
}
