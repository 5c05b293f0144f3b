/* Finds an event loop that did not poll for a long time, so that all it serves had to wait. */
#include "analysis/findings/rules.h"
#include "analysis/views/list.h"
#include "analysis/waits/main-doings.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define SHORTEST_STALL 50000000
#define TIMES_THE_USUAL 10
/* Each takes a scan. */
#define MOST_EXAMINED 8

static gint64
get_length (const StrataLoopGap *gap)
{
  return gap->time.end - gap->time.start;
}

static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  return (get_length (a) < get_length (b)) - (get_length (a) > get_length (b));
}

/* Waiting for a CPU is not the loop's doing. */
static StrataMainDoing
find_doing (StrataRuleContext *context, const StrataSites *sites, const char *filter, StrataRange time)
{
  StrataGrouping grouping = { STRATA_CLOCK_KINDS, STRATA_FIELD_STACK, .n_keys = context->profile->stacks.len };
  g_autoptr (StrataQuery) narrowed =
      strata_query_narrow (context->query, filter, context->cancellable, &context->error);
  g_autoptr (StrataQuery) clipped = narrowed != NULL ? strata_query_clip (narrowed, time) : NULL;
  g_autoptr (StrataTotals) totals =
      clipped != NULL ? strata_totals_compute (clipped, &grouping, context->cancellable, &context->error) : NULL;
  g_auto (StrataDoingTally) tally = { 0 };

  for (guint32 stack = 0; totals != NULL && stack < grouping.n_keys; stack++)
    if (totals->used[stack])
      strata_doing_tally_add (&tally, 0, stack,
                              strata_totals_get_sum (totals, "total", stack)
                                  - strata_totals_get_sum (totals, "wait", stack)
                                  - strata_totals_get_sum (totals, "stop", stack));

  g_autofree StrataMainDoing *doing = strata_doing_tally_finish (&tally, sites, NULL, 1);
  return *doing;
}

typedef struct
{
  guint8 *is_polled; /* by file */
  guint n_reads;
} Reads;

static void
count_reads (StrataBatch *batch, gpointer data)
{
  Reads *self = data;
  const gint64 *descriptors = strata_batch_get_field (batch, STRATA_FIELD_DESCRIPTOR);

  for (guint i = 0; i < batch->n_events; i++)
    self->n_reads +=
        self->is_polled[strata_profile_get_descriptor (strata_query_get_profile (batch->query), descriptors[i])->file];
}

/* A loop that polls only once it runs out of input is still serving that input in the middle of a gap. */
static gboolean
keeps_reading (StrataRuleContext *context, const StrataLoopGap *gap)
{
  StrataProfile *profile = context->profile;
  g_autofree guint8 *is_polled = g_new0 (guint8, profile->files->len + 1);
  Reads reads = { is_polled };
  guint n_waits;
  const StrataWait *waits = strata_waits_list_of_thread (profile->waits, gap->thread, &n_waits);
  const char *filter = strata_rule_context_printf (context, "THREAD_INDEX == %u && OP == 'read'", gap->thread);
  StrataRange middle = { gap->time.start + get_length (gap) / 4, gap->time.end - get_length (gap) / 4 };
  g_autoptr (StrataQuery) query =
      strata_query_new (profile, filter, middle, NULL, context->cancellable, &context->error);

  for (guint i = 0; i < n_waits; i++)
    if (waits[i].stack == gap->stack && waits[i].file != STRATA_NONE)
      is_polled[waits[i].file] = TRUE;
  return query == NULL
         || !strata_scan_in_order (
             query, strata_query_get_events (query, STRATA_KIND_IO, STRATA_FIELD_BIT (STRATA_FIELD_DESCRIPTOR)),
             count_reads, &reads, context->cancellable, &context->error)
         || reads.n_reads > 0;
}

static void
check_gap (StrataRuleContext *context, const StrataLoopGap *gap)
{
  StrataSites sites = strata_sites_for (context->query, STRATA_CLOCK_KINDS);
  const char *filter = strata_rule_context_printf (context, "THREAD_INDEX == %u", gap->thread);
  const char *thread = strata_profile_get_thread_label (context->profile, gap->thread);
  StrataMainDoing doing = find_doing (context, &sites, filter, gap->time);

  if (doing.all < SHORTEST_STALL || doing.all < TIMES_THE_USUAL * gap->usual || keeps_reading (context, gap))
    return;

  const char *sentence = strata_rule_context_printf (
      context, _ ("The event loop of %s did not poll for %s from %s on, where %s is usual. It was in %s."), thread,
      strata_rule_context_format (context, STRATA_UNIT_NS, get_length (gap)),
      strata_rule_context_format (context, STRATA_UNIT_TIME, gap->time.start),
      strata_rule_context_format (context, STRATA_UNIT_NS, gap->usual),
      strata_rule_context_take (context, strata_sites_describe (&sites, doing.stack)));
  strata_rule_context_add (
      context,
      (StrataFinding){
          "stall", strata_rule_context_take (context, strata_sites_dup_identity (&sites, gap->stack)), sentence,
          _ ("All that the loop serves waited this long. Move the work to another thread, or do it in pieces."),
          get_length (gap), &strata_functions_view, filter, thread, gap->time, .elapsed = get_length (gap) });
}

/* Threads that poll from the same place are one loop, whose longest gap counts. */
void
strata_find_stall (StrataRuleContext *context)
{
  g_autoptr (GArray) gaps = g_array_copy (context->profile->loop_gaps);
  guint n_examined = 0;
  g_autoptr (GHashTable) reported = g_hash_table_new (NULL, NULL);

  g_array_sort (gaps, compare_lengths);
  for (guint i = 0; i < gaps->len && n_examined < MOST_EXAMINED; i++)
    {
      const StrataLoopGap *gap = &g_array_index (gaps, StrataLoopGap, i);
      guint n_findings = context->findings->len;

      if (get_length (gap) < SHORTEST_STALL || gap->time.end <= context->range.start
          || gap->time.start >= context->range.end || g_hash_table_contains (reported, GUINT_TO_POINTER (gap->stack))
          || !strata_rule_context_load_paths (context))
        continue;
      n_examined++;
      check_gap (context, gap);
      if (context->findings->len > n_findings)
        g_hash_table_add (reported, GUINT_TO_POINTER (gap->stack));
    }
}
