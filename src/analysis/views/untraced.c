#include "analysis/views/untraced.h"

#include "analysis/views/call-sites.h"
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

static gboolean
is_traced_by_gprofng (const StrataProfile *profile)
{
  for (guint i = 0; i < profile->objects->len; i++)
    if (g_str_has_prefix (strata_profile_get_object (profile, i)->name, "libgp-"))
      return strata_profile_find_events (profile, STRATA_KIND_IO) != NULL;
  return FALSE;
}

/* Adds what @object imports to @calls, and returns whether there was any. */
static gboolean
list_untraced_imports (StrataProfile *profile, guint32 object, guint n_calls, guint8 *calls)
{
  StrataBinary *binary = strata_binary_for_object (profile, object);
  gboolean any = FALSE;

  for (guint i = 0; binary != NULL && i < n_calls; i++)
    if (strata_binary_imports (binary, untraced_calls[i]))
      any = calls[i] = TRUE;
  return any;
}

/* "" if there are none. */
static gpointer
describe_calls (StrataProfile *profile, gpointer count)
{
  if (!is_traced_by_gprofng (profile))
    return g_strdup ("");

  guint n_calls = GPOINTER_TO_UINT (count);
  g_autofree guint8 *active = mark_active_objects (profile);
  g_autoptr (GString) objects = g_string_new (NULL), names = g_string_new (NULL);
  guint8 calls[G_N_ELEMENTS (untraced_calls)] = { 0 };

  for (guint i = 0, n_named = 0; i < profile->objects->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);

      if ((active[i] || object->is_program) && !strata_object_is_system (object)
          && list_untraced_imports (profile, i, n_calls, calls) && strstr (objects->str, object->name) == NULL
          && n_named++ < CALLS_NAMED)
        g_string_append_printf (objects, "%s“%s”", objects->len > 0 ? ", " : "", object->name);
    }
  for (guint i = 0, n_named = 0; i < G_N_ELEMENTS (untraced_calls); i++)
    if (calls[i] && n_named++ <= CALLS_NAMED)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                              n_named <= CALLS_NAMED ? untraced_calls[i] : "…");
  if (names->len == 0)
    return g_strdup ("");
  return g_strdup_printf (_ ("Some I/O may be missing or unnamed: gprofng does not trace calls that %s can make (%s)."),
                          objects->str, names->str);
}

const char *
strata_describe_untraced_calls (StrataProfile *profile, gboolean file_data_only)
{
  guint n_calls = file_data_only ? N_FILE_CALLS : G_N_ELEMENTS (untraced_calls);
  const char *sentence = strata_profile_get_derived (profile, file_data_only ? "untraced-file-calls" : "untraced-calls",
                                                     describe_calls, GUINT_TO_POINTER (n_calls), g_free);

  return *sentence != '\0' ? sentence : NULL;
}
