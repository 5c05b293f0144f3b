/* Finds leaks, and large numbers of blocks that are freed soon after they are allocated. */
#include "analysis/findings/rules.h"
#include "analysis/findings/table-cells.h"
#include "analysis/query/call-sites.h"
#include "analysis/views/list.h"
#include "profile/heap-size.h"

#include <glib/gi18n-lib.h>

#define MANY_LEAKED_BYTES (1 << 20)
#define SHORT_LIFETIME_NS 1000000
#define MANY_SHORT_LIVED_BLOCKS 50000
#define MANY_BLOCKS_PER_SECOND 5000

static const char *
describe_site (StrataRuleContext *context, guint32 stack)
{
  StrataSites sites = strata_sites_for (context->query, STRATA_HEAP_KINDS);

  return strata_rule_context_take (context, strata_sites_describe (&sites, stack));
}

void
strata_find_leaks (StrataRuleContext *context)
{
  g_autoptr (StrataTable) leaks = strata_rule_context_compute_view (context, &strata_leaks_view, NULL);
  gint64 bytes = leaks != NULL ? strata_table_get_number (leaks, "heapleakbytes", STRATA_TOTAL_ROW) : 0;

  if (bytes < MANY_LEAKED_BYTES)
    return;

  guint top = strata_table_find_greatest (leaks, "heapleakbytes");
  const char *sentence = strata_rule_context_printf (
      context, _ ("%s were never freed, %s of them from %s."),
      strata_rule_context_format (context, STRATA_UNIT_BYTES, bytes),
      strata_rule_context_format_share (context, strata_table_get_number (leaks, "heapleakbytes", top), bytes),
      describe_site (context, strata_table_get_stack (leaks, top)));

  strata_rule_context_add (
      context,
      (StrataFinding){
          "leaks", NULL, sentence,
          _ ("This matters if it grows with the length of the run; what is needed until the end does no harm."),
          STRATA_NOT_RECORDED, &strata_leaks_view });
}

static void
get_short_lived_stacks (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *lifetimes = strata_batch_get_field (batch, STRATA_FIELD_LIFETIME);
  gboolean is_known = strata_profile_knows_frees (strata_query_get_profile (batch->query), batch->chunk->process);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] =
        is_known && categories[i] == STRATA_HEAP_FREED_BLOCK && lifetimes[i] <= SHORT_LIFETIME_NS ? stacks[i] : -1;
}

void
strata_find_allocation_churn (StrataRuleContext *context)
{
  StrataGrouping grouping = { STRATA_HEAP_KINDS, STRATA_FIELD_STACK, get_short_lived_stacks, NULL,
                              context->profile->stacks.len };
  g_autoptr (StrataTotals) totals = strata_rule_context_compute_totals (context, &grouping);
  gint64 count = 0, most = 0;
  guint32 top = STRATA_EMPTY_STACK;

  for (guint32 stack = 0; totals != NULL && stack < totals->n_keys; stack++)
    {
      gint64 own = totals->used[stack] ? strata_totals_get_sum (totals, "heapalloccnt", stack) : 0;

      count += own;
      top = own > most ? stack : top;
      most = MAX (most, own);
    }
  if (count < MANY_SHORT_LIVED_BLOCKS
      || (double) count < MANY_BLOCKS_PER_SECOND * (double) strata_rule_context_get_elapsed (context) / 1e9)
    return;

  const char *sentence = strata_rule_context_printf (
      context, _ ("%s blocks were freed within a millisecond of being allocated, %s of them from %s."),
      strata_rule_context_format (context, STRATA_UNIT_COUNT, count),
      strata_rule_context_format_share (context, most, count), describe_site (context, top));

  strata_rule_context_add (context, (StrataFinding){ "allocation-churn", NULL, sentence,
                                                     _ ("Reuse one buffer, or keep small objects on the stack."),
                                                     STRATA_NOT_RECORDED, &strata_heap_view,
                                                     "BLOCK == 'freed' && Duration <= 1ms", _ ("Short-lived blocks") });
}
