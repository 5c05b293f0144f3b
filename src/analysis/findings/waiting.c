/* Finds threads that are held up by a lock, or by waiting for a CPU. */
#include "analysis/findings/path-time.h"
#include "analysis/findings/ranking.h"
#include "analysis/findings/rules.h"
#include "analysis/findings/table-cells.h"
#include "analysis/query/call-sites.h"
#include "analysis/views/list.h"
#include "base/units.h"
#include "profile/wait-calls.h"

#include <glib/gi18n-lib.h>

/* A thread that waits for a condition, a semaphore or another thread has no work to do, so no lock holds it up. */
static gboolean
is_exclusive_lock (const StrataSites *sites, guint32 stack)
{
  guint32 leaf = strata_paths_get_node (sites->paths, stack);
  const char *call = strata_sites_get_call (sites, stack), *file = NULL;

  /* A Java method with a line is no native wait or park, so it was entering a monitor. */
  if (strata_sites_get_line (sites, leaf, &file) > 0 && g_str_has_suffix (file, ".java"))
    return TRUE;
  return call != NULL && strata_wait_call_get_activity (call) == STRATA_ACTIVITY_LOCK_MUTEX;
}

static const char *
get_text (StrataRuleContext *context, const StrataTable *table, const char *id, guint row)
{
  const StrataColumn *column = strata_table_find_column (table, id);

  return column != NULL ? strata_rule_context_take (context, column->dup_text (table, column, row)) : NULL;
}

static gboolean
is_for_lock (const StrataProfile *profile, const StrataWait *wait, gconstpointer address)
{
  return wait->address == *(const gint64 *) address && strata_wait_reason_is_lock (wait->reason);
}

static void
report_lock (StrataRuleContext *context, const StrataTable *locks, guint row, gint64 time, const StrataSites *sites,
             guint32 site)
{
  const char *variable = get_text (context, locks, "variable", row), *holder = get_text (context, locks, "holder", row);
  gint64 address = strata_table_get_number (locks, "address", row);
  const char *function = strata_sites_get_function (sites, site);
  const char *name = variable != NULL
                         ? variable
                         : strata_rule_context_take (context, strata_format_value (STRATA_UNIT_ADDRESS, address));
  gint64 threads = strata_table_get_number (locks, "threads", row);
  g_autoptr (GString) site_text = g_string_new (NULL);

  strata_sites_append_node (sites, site, site_text);

  const char *sentence = strata_rule_context_printf (
      context,
      g_dngettext (GETTEXT_PACKAGE, "%s thread waited %s for the lock “%s” in a run of %s, longest in %s.",
                   "%s threads waited %s in all for the lock “%s” in a run of %s, longest in %s.", threads),
      strata_rule_context_format (context, STRATA_UNIT_COUNT, threads),
      strata_rule_context_format (context, STRATA_UNIT_NS, time), name,
      strata_rule_context_format (context, STRATA_UNIT_NS, strata_rule_context_get_elapsed (context)), site_text->str);

  if (holder != NULL)
    sentence = strata_rule_context_printf (context, _ ("%s Its holders were in %s."), sentence, holder);
  strata_rule_context_add (
      context, (StrataFinding){ "contended-lock", variable != NULL ? variable : function, sentence,
                                _ ("Do less work while holding it, or split what it guards."), time,
                                holder != NULL ? &strata_holders_view : &strata_wait_stacks_view,
                                strata_rule_context_take (context, strata_table_dup_filter (locks, row)),
                                strata_rule_context_printf (context, _ ("Waits for %s"), name),
                                .elapsed = strata_rule_context_sum_followed_waits (context, is_for_lock, &address),
                                .likeness = variable != NULL ? strata_rule_context_drop_numbers (context, variable)
                                                             : function });
}

void
strata_find_contended_locks (StrataRuleContext *context)
{
  g_autoptr (StrataTable) locks = strata_rule_context_compute_view (
      context, &strata_locks_view, strata_rule_context_has_found (context, "deadlock") ? "ENDING != 'never'" : NULL);
  gboolean has_reasons = locks != NULL && strata_table_find_column (locks, "contended") != NULL;

  for (guint row = 0; locks != NULL && row < locks->n_rows; row++)
    {
      gint64 time = strata_table_get_number (locks, has_reasons ? "contended" : "sync", row);

      if (!strata_rule_context_is_significant (context, time, 20))
        continue;

      StrataSites sites = strata_sites_for (context->query, STRATA_WAIT_KINDS);
      guint32 stack = strata_table_get_stack (locks, row), site = strata_sites_find (&sites, stack);
      if (site != STRATA_ROOT_NODE && (has_reasons || is_exclusive_lock (&sites, stack)))
        report_lock (context, locks, row, time, &sites, site);
    }
}

void
strata_find_run_queue (StrataRuleContext *context)
{
  if (!strata_profile_find_metric (context->profile, "wait")->recorded)
    return;

  g_autoptr (StrataTable) threads = strata_rule_context_compute_view (context, &strata_threads_view, "KIND == 'clock'");

  if (threads == NULL)
    return;

  gint64 queued = strata_table_get_number (threads, "wait", STRATA_TOTAL_ROW);
  gint64 running = strata_table_get_number (threads, "totalcpu", STRATA_TOTAL_ROW);
  double elapsed = (double) MAX (strata_rule_context_get_elapsed (context), 1);
  if (queued < running / 4 || !strata_rule_context_is_significant (context, queued, 20))
    return;

  const char *sentence = strata_rule_context_printf (
      context, _ ("Threads waited %s for a CPU: on average %.1f were ready to run, but only %.1f ran."),
      strata_rule_context_format (context, STRATA_UNIT_NS, queued), (double) (queued + running) / elapsed,
      (double) running / elapsed);

  strata_rule_context_add (
      context,
      (StrataFinding){
          "run-queue", NULL, sentence,
          strata_profile_get_process (context->profile, 0)->has_timer_ticks
              ? _ ("Use no more busy threads than there are CPUs, and check what else the machine was running. "
                   "Such waiting also skews how a thread's CPU time is shared among its functions.")
              : _ ("Use no more busy threads than there are CPUs, and check what else the machine was running."),
          queued, &strata_threads_view, .metric = "wait" });
}
