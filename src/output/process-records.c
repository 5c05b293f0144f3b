#include "output/process-records.h"

static void
records_clear (gpointer data)
{
  StrataProcessRecords *self = data;

  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    g_ptr_array_unref (self->chunks[kind]);
  g_ptr_array_unref (self->mappings);
  g_ptr_array_unref (self->spans);
  g_ptr_array_unref (self->facts);
}

static void
add_chunks (StrataProcessRecords *all, const StrataEvents *events)
{
  for (guint i = 0; events != NULL && events->load == NULL && i < events->chunks->len; i++)
    {
      StrataChunk *chunk = events->chunks->pdata[i];

      g_ptr_array_add (all[chunk->process].chunks[events->kind], chunk);
    }
}

GArray *
strata_process_records_list (const StrataProfile *profile)
{
  guint n_processes = profile->processes->len;
  GArray *list = g_array_sized_new (FALSE, TRUE, sizeof (StrataProcessRecords), n_processes);
  StrataProcessRecords *all = (StrataProcessRecords *) g_array_set_size (list, n_processes)->data;

  g_array_set_clear_func (list, records_clear);
  for (guint i = 0; i < n_processes; i++)
    {
      all[i] = (StrataProcessRecords){ profile,
                                       i,
                                       strata_profile_get_process (profile, i),
                                       .mappings = g_ptr_array_new (),
                                       .spans = g_ptr_array_new (),
                                       .facts = g_ptr_array_new () };
      for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
        all[i].chunks[kind] = g_ptr_array_new ();
    }
  for (guint i = 0; i < n_processes; i++)
    if (all[i].process->is_exec && all[i].process->parent != STRATA_NONE)
      all[all[i].process->parent].is_replaced = TRUE;
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    add_chunks (all, strata_profile_find_events (profile, kind));
  for (guint i = 0; i < profile->mappings->len; i++)
    {
      StrataMapping *mapping = &g_array_index (profile->mappings, StrataMapping, i);

      g_ptr_array_add (all[mapping->process].mappings, mapping);
    }
  for (guint i = 0; i < profile->spans->len; i++)
    if (strata_profile_get_span (profile, i)->process < n_processes)
      g_ptr_array_add (all[strata_profile_get_span (profile, i)->process].spans, strata_profile_get_span (profile, i));
  for (guint i = 0; i < profile->facts->len; i++)
    if (strata_profile_get_fact (profile, i)->process < n_processes)
      g_ptr_array_add (all[strata_profile_get_fact (profile, i)->process].facts, strata_profile_get_fact (profile, i));
  return list;
}

const char *
strata_process_records_find_fact (const StrataProcessRecords *self, const char *id)
{
  for (guint i = 0; i < self->facts->len; i++)
    {
      const StrataFact *fact = self->facts->pdata[i];

      if (g_str_equal (fact->id, id))
        return fact->value;
    }
  return NULL;
}

gboolean
strata_process_records_measure (const StrataProcessRecords *self, StrataKind kind)
{
  for (guint i = 0; i < self->profile->metrics->len; i++)
    if (strata_profile_get_metric (self->profile, i)->kind == kind
        && strata_profile_measures (self->profile, self->index, i))
      return TRUE;
  return FALSE;
}
