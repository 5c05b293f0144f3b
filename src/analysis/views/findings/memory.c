/* Page faults, leaks and blocks that come and go. */
#include "analysis/views/call-sites.h"
#include "analysis/views/findings/review.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

#define MANY_MINOR_FAULTS 50000
#define MANY_MAJOR_FAULTS 1000
#define MANY_LEAKED_BYTES (1 << 20)
#define SHORT_LIFE 1000000
#define MANY_SHORT_LIVES 50000
/* Per second of CPU time, or of the run. */
#define HIGH_RATE 20000

static gboolean
is_high_rate (gint64 count, gint64 time)
{
  return (double) count >= HIGH_RATE * (double) time / 1e9;
}

void
strata_find_page_faults (StrataReview *review)
{
  g_autoptr (StrataTable) samples = strata_review_compute_view (review, &strata_overview_view, NULL);

  /* Its warning says that the filter does not apply to these numbers. */
  if (samples == NULL || strata_warnings_get_length (samples->warnings) > 0)
    return;

  const guint total = STRATA_TOTAL_ROW;
  gint64 minor = strata_table_get_number (samples, "minorfaults", total);
  gint64 major = strata_table_get_number (samples, "majorfaults", total);
  gint64 kernel = strata_table_get_number (samples, "system", total) + strata_table_get_number (samples, "trap", total);
  gint64 cpu = kernel + strata_table_get_number (samples, "user", total);
  gint64 blocked = strata_table_get_number (samples, "textpfault", total)
                   + strata_table_get_number (samples, "datapfault", total)
                   + strata_table_get_number (samples, "kernelpfault", total);

  if (minor >= MANY_MINOR_FAULTS && is_high_rate (minor, cpu) && kernel >= cpu / 3
      && strata_review_matters (review, kernel, 5))
    strata_review_add (
        review,
        (StrataFinding){
            "page-faults", "minor",
            strata_review_printf (review,
                                  _ ("%s page faults were taken, and %s of the CPU time, %s, was spent in the kernel."),
                                  strata_review_format (review, STRATA_UNIT_COUNT, minor),
                                  strata_review_format_share (review, kernel, cpu),
                                  strata_review_format (review, STRATA_UNIT_NS, kernel)),
            _ ("Reuse large buffers, or use huge pages. “strata record --page-faults” shows where the faults are."),
            kernel, "functions" });
  if (major >= MANY_MAJOR_FAULTS)
    strata_review_add (review,
                       (StrataFinding){ "page-faults", "major",
                                        strata_review_printf (review, _ ("%s page faults had to wait for the disk."),
                                                              strata_review_format (review, STRATA_UNIT_COUNT, major)),
                                        _ ("Check for swapping, and read mapped files ahead or in order."),
                                        blocked > 0 ? blocked : STRATA_NOT_RECORDED, "overview" });
}

static const char *
describe_site (StrataReview *review, guint32 stack)
{
  StrataSites sites = strata_sites_for (review->query, STRATA_HEAP_KINDS);

  return strata_review_take (review, strata_sites_describe (&sites, stack));
}

void
strata_find_leaks (StrataReview *review)
{
  g_autoptr (StrataTable) leaks = strata_review_compute_view (review, &strata_leaks_view, NULL);
  gint64 bytes = leaks != NULL ? strata_table_get_number (leaks, "heapleakbytes", STRATA_TOTAL_ROW) : 0;

  if (bytes < MANY_LEAKED_BYTES)
    return;

  guint top = strata_table_find_greatest (leaks, "heapleakbytes");
  const char *sentence = strata_review_printf (
      review, _ ("%s were never freed, %s of them from %s."), strata_review_format (review, STRATA_UNIT_BYTES, bytes),
      strata_review_format_share (review, strata_table_get_number (leaks, "heapleakbytes", top), bytes),
      describe_site (review, strata_table_get_stack (leaks, top)));

  strata_review_add (
      review, (StrataFinding){
                  "leaks", NULL, sentence,
                  _ ("This matters if it grows with the length of the run; what is needed until the end does no harm."),
                  STRATA_NOT_RECORDED, "leaks" });
}

static void
get_short_lived_stacks (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *lifetimes = strata_batch_get_field (batch, STRATA_FIELD_LIFETIME);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = categories[i] == STRATA_HEAP_FREED_BLOCK && lifetimes[i] <= SHORT_LIFE ? stacks[i] : -1;
}

void
strata_find_churn (StrataReview *review)
{
  StrataGrouping grouping = { STRATA_HEAP_KINDS, STRATA_FIELD_STACK, get_short_lived_stacks, NULL,
                              review->profile->stacks.len };
  g_autoptr (StrataTotals) totals = strata_review_compute_totals (review, &grouping);
  gint64 count = 0, most = 0;
  guint32 top = STRATA_EMPTY_STACK;

  for (guint32 stack = 0; totals != NULL && stack < totals->n_keys; stack++)
    {
      gint64 own = totals->used[stack] ? strata_totals_get_sum (totals, "heapalloccnt", stack) : 0;

      count += own;
      top = own > most ? stack : top;
      most = MAX (most, own);
    }
  if (count < MANY_SHORT_LIVES || !is_high_rate (count * 4, strata_review_get_elapsed (review)))
    return;

  const char *sentence = strata_review_printf (
      review, _ ("%s blocks were freed within a millisecond of being allocated, %s of them from %s."),
      strata_review_format (review, STRATA_UNIT_COUNT, count), strata_review_format_share (review, most, count),
      describe_site (review, top));

  strata_review_add (review,
                     (StrataFinding){ "allocation-churn", NULL, sentence,
                                      _ ("Reuse one buffer, or keep small objects on the stack."), STRATA_NOT_RECORDED,
                                      "heap", "BLOCK == 'freed' && Duration <= 1ms", _ ("Short-lived blocks") });
}
