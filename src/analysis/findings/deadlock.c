/* Finds threads that wait for each other in a circle. */
#include "analysis/findings/rules.h"
#include "analysis/findings/table-cells.h"
#include "analysis/views/list.h"
#include "analysis/waits/wait-names.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

/* A recording can end just as a lock changes hands. */
#define SHORTEST_DEADLOCK 100000000
#define MOST_THREADS_NAMED 8

static const char *
describe_wait (StrataRuleContext *context, const StrataWaitNames *names, const StrataWait *wait, const char *lock)
{
  const char *waiter = strata_profile_get_thread_label (context->profile, wait->thread);
  const char *holder = strata_profile_get_thread_label (context->profile, wait->holder);
  const char *site = strata_rule_context_take (context, strata_wait_names_dup_site (&names->sites, wait->stack));

  site = site != NULL ? site : _ ("<No stack recorded>");
  if (wait->reason == STRATA_AWAITS_THREAD)
    return strata_rule_context_printf (context, _ ("%s waits in %s for the end of %s"), waiter, site, holder);
  return strata_rule_context_printf (context, _ ("%s waits in %s for “%s”, which %s holds"), waiter, site, lock,
                                     holder);
}

static void
report_cycle (StrataRuleContext *context, const StrataWait *const *stuck, guint32 first)
{
  g_autoptr (GString) waits = g_string_new (NULL), threads = g_string_new (NULL);
  StrataRange all_stuck = STRATA_ALL_TIME;
  StrataWaitNames names;
  const char *subject = NULL;
  guint32 thread = first, n = 0;

  if (!strata_wait_names_init (&names, context->query, context->cancellable, &context->error))
    return;
  do
    {
      const StrataWait *wait = stuck[thread];
      const char *lock = strata_rule_context_take (
          context, strata_wait_names_dup_object (&names, wait->reason, thread, wait->address, wait->file, wait->end));

      all_stuck = (StrataRange){ MAX (all_stuck.start, wait->start), MIN (all_stuck.end, wait->end) };
      subject = lock != NULL && (subject == NULL || g_strcmp0 (lock, subject) < 0) ? lock : subject;
      if (n++ >= MOST_THREADS_NAMED)
        continue;
      g_string_append_printf (waits, "%s%s", n > 1 ? "; " : "", describe_wait (context, &names, wait, lock));
      g_string_append_printf (threads, "%s%u", n > 1 ? ", " : "", thread);
    }
  while ((thread = stuck[thread]->holder) != first);
  if (all_stuck.end - all_stuck.start < SHORTEST_DEADLOCK)
    return;

  const char *filter = strata_rule_context_printf (
      context, "KIND == 'wait' && (THREAD_INDEX IN (%s)) && ENDING == 'never'", threads->str);
  g_autoptr (StrataTable) evidence = strata_rule_context_compute_view (context, &strata_wait_stacks_view, filter);
  if (evidence == NULL || evidence->n_rows == 0)
    return;
  strata_rule_context_add (
      context, (StrataFinding){
                   "deadlock", subject,
                   strata_rule_context_printf (context, _ ("Deadlock from %s on: %s%s."),
                                               strata_rule_context_format (context, STRATA_UNIT_TIME, all_stuck.start),
                                               waits->str, n > MOST_THREADS_NAMED ? "; …" : ""),
                   _ ("Take these locks in the same order everywhere, and hold none while waiting for a thread."),
                   strata_table_get_number (evidence, "sync", STRATA_TOTAL_ROW), &strata_wait_stacks_view, filter,
                   _ ("Deadlocked threads"), .elapsed = STRATA_NOT_RECORDED, .precedence = STRATA_PRECEDENCE_FAULT });
}

void
strata_find_deadlock (StrataRuleContext *context)
{
  guint n_threads = context->profile->threads->len;
  g_autofree const StrataWait **stuck = g_new0 (const StrataWait *, n_threads + 1);
  g_autofree guint32 *reached_from = g_new0 (guint32, n_threads + 1);

  for (guint i = 0; i < context->profile->waits->len; i++)
    if (strata_profile_get_wait (context->profile, i)->holder != STRATA_NONE)
      stuck[strata_profile_get_wait (context->profile, i)->thread] = strata_profile_get_wait (context->profile, i);
  for (guint32 start = 0; start < n_threads && context->error == NULL; start++)
    {
      guint32 thread = start;

      for (; stuck[thread] != NULL && reached_from[thread] == 0; thread = stuck[thread]->holder)
        reached_from[thread] = start + 1;
      if (reached_from[thread] == start + 1)
        report_cycle (context, stuck, thread);
    }
}
