/* Finds a condition or a semaphore that serves as a lock, as the one behind Python's interpreter lock does: the threads
 * that wait for it also wake each other, and only one of them runs at a time. */
#include "analysis/findings/path-time.h"
#include "analysis/findings/rules.h"
#include "analysis/views/list.h"
#include "analysis/waits/blocked-time.h"
#include "analysis/waits/wait-names.h"

#include <glib/gi18n-lib.h>

#define MANY_TURNS 20

typedef struct
{
  gint64 time;
  gint64 n_woken;
  gint64 n_woken_by_waiters;
  gint64 cpu; /* of its waiters */
  guint n_threads;
  const StrataBlockedCell *leader;
} Object;

static gboolean
can_serve_as_lock (const StrataBlockedCell *cell)
{
  return (cell->reason == STRATA_AWAITS_CONDITION || cell->reason == STRATA_AWAITS_SEMAPHORE) && cell->address != 0;
}

static guint32
get_process (const StrataProfile *profile, guint32 thread)
{
  return strata_profile_get_thread (profile, thread)->process;
}

static void
report (StrataRuleContext *context, const Object *object)
{
  const StrataBlockedCell *cell = object->leader;
  gint64 elapsed = strata_rule_context_get_elapsed (context);
  StrataWaitNames names;

  if (!strata_wait_names_init (&names, context->query, context->cancellable, &context->error))
    return;

  const char *name = strata_rule_context_take (context, strata_blocked_cell_dup_object (cell, &names));
  const char *sentence = strata_rule_context_printf (
      context, _ ("%u threads took turns through “%s”, and waited %s in all for it in a run of %s, longest in %s."),
      object->n_threads, name, strata_rule_context_format (context, STRATA_UNIT_NS, object->time),
      strata_rule_context_format (context, STRATA_UNIT_NS, elapsed),
      strata_rule_context_take (context, strata_sites_describe (&names.sites, cell->stack)));
  strata_rule_context_add (
      context, (StrataFinding){
                   "contended-lock",
                   strata_rule_context_take (context, strata_sites_dup_identity (&names.sites, cell->stack)), sentence,
                   _ ("It serves as a lock, so only one of them runs at a time. For an interpreter's lock, use "
                      "processes instead of threads."),
                   object->time, &strata_wakers_view,
                   strata_rule_context_printf (context, "ADDRESS == 0x%" G_GINT64_MODIFIER "x && PROCESS_INDEX == %u",
                                               cell->address, get_process (context->profile, cell->thread)),
                   strata_rule_context_printf (context, _ ("Waits for %s"), name),
                   .elapsed = strata_rule_context_bound_turns (context, object->time) });
}

/* Returns Object. */
static GArray *
list_objects (const StrataProfile *profile, const GArray *cells, const StrataTotals *by_thread)
{
  GArray *objects = g_array_new (FALSE, TRUE, sizeof (Object));
  g_auto (StrataInterner) ids = { 0 }, waiters = { 0 };

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < cells->len; i++)
      {
        const StrataBlockedCell *cell = &g_array_index (cells, StrataBlockedCell, i);

        if (!can_serve_as_lock (cell))
          continue;

        guint32 id = strata_interner_add (&ids, get_process (profile, cell->thread), cell->address),
                n_waiters = waiters.len;
        Object *object = &g_array_index (g_array_set_size (objects, ids.len), Object, id);
        if (strata_interner_add (&waiters, id, cell->thread) == n_waiters)
          {
            object->n_threads++;
            object->cpu += strata_totals_get_sum (by_thread, "totalcpu", cell->thread)
                           + strata_totals_get_sum (by_thread, "wait", cell->thread);
          }
        if (pass == 0)
          continue;
        object->time += cell->time;
        object->leader = object->leader == NULL || cell->time > object->leader->time ? cell : object->leader;
        object->n_woken += cell->waker != STRATA_NONE ? cell->n_waits : 0;
        object->n_woken_by_waiters +=
            strata_interner_find (&waiters, id, cell->waker) != STRATA_NONE ? cell->n_waits : 0;
      }
  return objects;
}

void
strata_find_turns (StrataRuleContext *context)
{
  if (!strata_profile_has_wakers (context->profile))
    return;

  StrataGrouping grouping = { STRATA_CLOCK_KINDS, STRATA_FIELD_THREAD, .n_keys = context->profile->threads->len };
  g_autoptr (StrataTotals) by_thread = strata_rule_context_compute_totals (context, &grouping);
  const GArray *cells = strata_rule_context_get_blocked_time (context);
  g_autoptr (GArray) objects =
      by_thread != NULL && cells != NULL ? list_objects (context->profile, cells, by_thread) : NULL;
  gint64 elapsed = strata_rule_context_get_elapsed (context);

  for (guint i = 0; objects != NULL && i < objects->len && context->error == NULL; i++)
    {
      const Object *object = &g_array_index (objects, Object, i);

      if (object->n_woken >= MANY_TURNS && object->n_woken_by_waiters >= object->n_woken / 10 * 9
          && object->cpu >= elapsed / 2 && object->cpu <= elapsed + elapsed / 3
          && strata_rule_context_is_significant (context, object->time, 50))
        report (context, object);
    }
}
