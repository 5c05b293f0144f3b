/* The session's processes and their files, as the user names them. */
#include "base/text.h"
#include "cli/gprofng-text/session.h"

#include <glib/gi18n-lib.h>

static char *
name_run (const TextSession *self, const StrataRun *run)
{
  g_autofree char *path = strata_text_from_bytes (run->group < self->paths->len ? self->paths->pdata[run->group] : "");

  for (gsize length = strlen (path); length > 1 && path[length - 1] == '/'; length--)
    path[length - 1] = '\0';
  return g_strdup (g_str_has_suffix (path, run->name) ? path : run->name);
}

char *
text_session_name_experiment (const TextSession *self, const StrataProcess *process)
{
  g_autofree char *founder = name_run (self, strata_profile_get_run (text_session_get_profile (self), process->run));
  gboolean is_descendant = process->parent != STRATA_NONE && process->experiment != NULL;

  return g_strconcat (founder, is_descendant ? "/" : NULL, process->experiment, NULL);
}

char *
text_session_name_file (const TextSession *self, const char *path)
{
  const StrataProfile *profile = text_session_get_profile (self);

  for (guint i = 0; i < profile->runs->len; i++)
    {
      const StrataRun *run = strata_profile_get_run (profile, i);
      g_autofree char *name = name_run (self, run);

      if (g_str_has_prefix (path, run->path) && path[strlen (run->path)] == '/')
        return g_strconcat (name, path + strlen (run->path), NULL);
    }
  return g_strdup (path);
}

static int
compare_processes (gconstpointer a, gconstpointer b)
{
  guint32 first = (*(const StrataProcess *const *) a)->number, second = (*(const StrataProcess *const *) b)->number;

  return (first > second) - (first < second);
}

GPtrArray *
text_session_list_processes (TextSession *self, const char *id)
{
  const StrataProfile *profile = text_session_get_profile (self);
  gboolean all = id == NULL || g_ascii_strcasecmp (id, "all") == 0;
  g_autoptr (GPtrArray) processes = g_ptr_array_new ();

  for (guint i = 0; i < profile->processes->len; i++)
    if (all || strata_profile_get_process (profile, i)->number == g_ascii_strtoull (id, NULL, 10))
      g_ptr_array_add (processes, strata_profile_get_process (profile, i));
  if (!all && processes->len == 0)
    {
      text_fail (self, _ ("There is no experiment %s. “experiment_list” shows their numbers."), id);
      return NULL;
    }
  g_ptr_array_sort (processes, compare_processes);
  return g_steal_pointer (&processes);
}
