#include "profile/labels.h"

#include <glib/gi18n-lib.h>

/* The kernel cuts a thread's name to this many bytes. */
#define LONGEST_THREAD_NAME 15

const char *
strata_file_get_label (const StrataFile *self)
{
  return self->label != NULL ? self->label : self->name;
}

char *
strata_file_dup_identity (const StrataFile *self)
{
  static const char *const numbered[] = { "pipe:[", "socket:[" };

  for (guint i = 0; self->label != NULL && i < G_N_ELEMENTS (numbered); i++)
    if (g_str_has_prefix (self->name, numbered[i]))
      return g_strconcat (numbered[i], self->label, NULL);
  return g_strdup (self->name);
}

const char *
strata_profile_get_thread_title (const StrataProfile *self, guint32 thread)
{
  const StrataThread *record = strata_profile_get_thread (self, thread);
  const StrataProcess *process = strata_profile_get_process (self, record->process);

  if (process->title == NULL || record->tid != process->pid)
    return NULL;
  if (record->name == NULL
      || (process->name != NULL && strncmp (record->name, process->name, LONGEST_THREAD_NAME) == 0))
    return process->title;
  return NULL;
}

char *
strata_process_dup_label_of (const StrataProcess *self, const char *name, gint64 id)
{
  g_autofree char *rank = self->is_in_rank ? g_strdup_printf (_ ("Rank %u"), self->rank) : NULL;

  return g_strdup_printf ("%s%s%s (%" G_GINT64_FORMAT ")", rank != NULL ? rank : "", rank != NULL ? " " : "", name, id);
}

static gpointer
list_titled_labels (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  GPtrArray *labels = g_ptr_array_new_full (profile->processes->len, g_free);

  for (guint i = 0; i < profile->processes->len; i++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, i);

      g_ptr_array_add (
          labels, process->title != NULL ? strata_process_dup_label_of (process, process->title, process->pid) : NULL);
    }
  return labels;
}

const char *
strata_profile_get_process_label (const StrataProfile *self, guint32 process)
{
  if (strata_profile_get_process (self, process)->title == NULL)
    return strata_profile_get_process (self, process)->label;

  const GPtrArray *labels = strata_profile_get_derived ((StrataProfile *) self, "titled-labels", list_titled_labels,
                                                        NULL, (GDestroyNotify) g_ptr_array_unref, NULL, NULL);
  return labels->pdata[process];
}

const char *
strata_profile_get_thread_label (const StrataProfile *self, guint32 thread)
{
  const StrataThread *record = strata_profile_get_thread (self, thread);

  return strata_profile_get_thread_title (self, thread) != NULL
             ? strata_profile_get_process_label (self, record->process)
             : record->label;
}
