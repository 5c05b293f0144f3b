#include "analysis/waits/wait-names.h"

#include "base/units.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

gboolean
strata_wait_names_init (StrataWaitNames *self, StrataQuery *query, GCancellable *cancellable, GError **error)
{
  self->map = strata_data_map_get (strata_query_get_profile (query), cancellable, error);
  if (self->map == NULL || strata_query_load_paths (query, cancellable, error) == NULL)
    return FALSE;
  self->sites = strata_sites_for (query, STRATA_CLOCK_KINDS);
  for (guint i = 0; i < self->map->blocks->len && !g_cancellable_is_cancelled (cancellable); i++)
    strata_sites_prepare (&self->sites, g_array_index (self->map->blocks, StrataBlockAtAddress, i).stack);
  return TRUE;
}

char *
strata_wait_names_dup_lock (const StrataWaitNames *self, guint32 process, gint64 address, gint64 moment)
{
  const StrataDataAddress *entry = strata_data_map_find (self->map, process, address);
  char *variable = entry != NULL ? strata_data_address_dup_name (entry, TRUE) : NULL;

  if (variable != NULL)
    return variable;

  const StrataBlockAtAddress *block = entry != NULL ? strata_data_map_find_block (self->map, entry, moment) : NULL;
  StrataSites of_calls = { self->sites.profile, self->sites.paths, self->sites.system_objects, TRUE };
  g_autofree char *number = strata_format_value (STRATA_UNIT_ADDRESS, address);
  g_autofree char *site = block != NULL ? strata_sites_describe (&of_calls, block->stack) : NULL;
  return site != NULL ? g_strdup_printf (_ ("%s in a block from %s"), number, site) : g_steal_pointer (&number);
}

char *
strata_wait_names_dup_object (const StrataWaitNames *self, StrataWaitReason reason, guint32 thread, gint64 address,
                              guint32 file, gint64 moment)
{
  const StrataProfile *profile = self->sites.profile;

  if (file != STRATA_NONE)
    return g_strdup (strata_file_get_label (strata_profile_get_file (profile, file)));
  /* The handle of a thread or of a team would tell nobody anything. */
  return address != 0 && reason != STRATA_AWAITS_THREAD && reason != STRATA_AWAITS_OPENMP
             ? strata_wait_names_dup_lock (self, strata_profile_get_thread (profile, thread)->process, address, moment)
             : NULL;
}

const char *
strata_wait_get_waker_label (const StrataProfile *profile, guint32 waker, StrataWaitEnding ending)
{
  return waker != STRATA_NONE ? strata_profile_get_thread_label (profile, waker)
                              : _ (strata_wait_endings[ending].title);
}

char *
strata_wait_names_dup_site (const StrataSites *sites, guint32 stack)
{
  guint32 site = strata_sites_find (sites, stack);
  GString *text = g_string_new (NULL);

  site = site != STRATA_ROOT_NODE ? site : strata_paths_get_node (sites->paths, stack);
  if (site != STRATA_ROOT_NODE)
    strata_sites_append_node (sites, site, text);
  return g_string_free (text, text->len == 0);
}

char *
strata_wait_dup_waker (const StrataSites *sites, const StrataWait *wait)
{
  const char *waker = strata_wait_get_waker_label (sites->profile, wait->waker, wait->ending);
  g_autofree char *site = strata_wait_names_dup_site (sites, wait->waker_stack);

  return site != NULL ? g_strdup_printf (_ ("%s, in %s"), waker, site) : g_strdup (waker);
}

static char *
describe_ending (const StrataWaitNames *self, const StrataWait *wait)
{
  g_autofree char *waker = wait->waker != STRATA_NONE ? strata_wait_dup_waker (&self->sites, wait) : NULL;

  if (waker != NULL)
    return g_strdup_printf (_ ("woken by %s"), waker);
  if (wait->holder != STRATA_NONE)
    return g_strdup_printf (_ ("never woken; held by %s"),
                            strata_profile_get_thread_label (self->sites.profile, wait->holder));
  switch ((StrataWaitEnding) wait->ending)
    {
    case STRATA_ENDING_TIMER:
      return g_strdup (_ ("ended by its timer"));
    case STRATA_ENDING_DISK:
      return g_strdup (_ ("ended by the disk"));
    case STRATA_ENDING_OUTSIDE:
      return g_strdup (_ ("ended by something outside the recording"));
    case STRATA_ENDING_NEVER:
      return g_strdup (_ ("never woken"));
    default:
      return g_strdup (_ ("its waker is not known"));
    }
}

char *
strata_wait_describe (const StrataWaitNames *self, const StrataWait *wait)
{
  g_autofree char *object =
      strata_wait_names_dup_object (self, wait->reason, wait->thread, wait->address, wait->file, wait->end);
  g_autofree char *ending = describe_ending (self, wait);
  const char *reason = _ (strata_wait_reasons[wait->reason].title);

  return object != NULL ? g_strdup_printf (_ ("%s “%s”: %s"), reason, object, ending)
                        : g_strdup_printf (_ ("%s: %s"), reason, ending);
}
