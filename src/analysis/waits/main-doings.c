#include "analysis/waits/main-doings.h"

#include "base/units.h"

void
strata_doing_tally_add (StrataDoingTally *self, guint32 group, guint32 stack, gint64 time)
{
  guint32 id = strata_interner_add (&self->ids, group, stack);

  if (self->times == NULL)
    self->times = g_array_new (FALSE, TRUE, sizeof (gint64));
  if (id == self->times->len)
    g_array_set_size (self->times, id + 1);
  g_array_index (self->times, gint64, id) += time;
}

guint64
strata_sites_get_doing_key (const StrataSites *sites, guint32 stack)
{
  guint32 node = strata_paths_get_node (sites->paths, stack), leaf = node, callee = STRATA_ROOT_NODE;

  for (; node != STRATA_ROOT_NODE && !strata_sites_is_users (sites, node);
       node = strata_paths_get_parent (sites->paths, node))
    callee = node;
  return (guint64) strata_paths_get_function (sites->paths, node) << 32
         | strata_paths_get_function (sites->paths, node != STRATA_ROOT_NODE ? callee : leaf);
}

StrataMainDoing *
strata_doing_tally_finish (StrataDoingTally *self, const StrataSites *sites, const guint32 *group_of, guint n_groups)
{
  StrataMainDoing *result = g_new0 (StrataMainDoing, n_groups + 1);
  /* In these, all holds the time of the stack. */
  g_autofree StrataMainDoing *functions = g_new0 (StrataMainDoing, self->ids.len + 1);
  g_autofree guint8 *is_prepared = g_new0 (guint8, sites->profile->stacks.len);
  g_auto (StrataInterner) function_ids = { 0 };

  for (guint group = 0; group < n_groups; group++)
    result[group].stack = STRATA_NONE;
  for (guint i = 0; i < self->ids.len; i++)
    {
      guint32 group = group_of != NULL ? group_of[self->ids.pairs[i].a] : self->ids.pairs[i].a,
              stack = self->ids.pairs[i].b;
      StrataMainDoing *function =
          &functions[strata_interner_add (&function_ids, group, strata_sites_get_doing_key (sites, stack))];
      gint64 time = g_array_index (self->times, gint64, i);

      *function = (StrataMainDoing){ time > function->all ? stack : function->stack, function->time + time,
                                     MAX (time, function->all) };
      result[group].all += time;
      if (function->time >= result[group].time && function->time > 0)
        result[group] = (StrataMainDoing){ function->stack, function->time, result[group].all };
    }
  for (guint group = 0; group < n_groups; group++)
    if (result[group].stack != STRATA_NONE && !is_prepared[result[group].stack])
      {
        is_prepared[result[group].stack] = TRUE;
        strata_sites_prepare (sites, result[group].stack);
      }
  return result;
}

void
strata_doing_tally_clear (StrataDoingTally *self)
{
  strata_interner_clear (&self->ids);
  g_clear_pointer (&self->times, g_array_unref);
}

char *
strata_main_doing_describe (const StrataMainDoing *self, const StrataSites *sites)
{
  if (self->stack == STRATA_NONE)
    return NULL;

  g_autofree char *site = strata_sites_describe (sites, self->stack);
  g_autofree char *share = strata_format_share ((double) self->time / (double) MAX (self->all, 1));
  return g_strdup_printf ("%s, %s", site, share);
}
