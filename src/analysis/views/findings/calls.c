/* I/O calls that are too many: syncs and failures. */
#include "analysis/views/findings/review.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

#define MANY_SYNCS 50
#define MANY_FAILURES 200

void
strata_find_frequent_syncs (StrataReview *review)
{
  const char *filter = "OP == 'sync'";
  g_autoptr (StrataTable) files = strata_review_compute_view (review, &strata_files_view, filter);

  if (files == NULL)
    return;

  gint64 count = strata_table_get_number (files, "iosynccnt", STRATA_TOTAL_ROW);
  gint64 time = strata_table_get_number (files, "iosynctime", STRATA_TOTAL_ROW);
  if (count < MANY_SYNCS || !strata_review_matters (review, time, 5))
    return;

  guint top = strata_table_find_greatest (files, "iosynctime");
  const char *file = strata_review_take (review, strata_table_dup_name (files, top));
  const char *sentence = strata_review_printf (
      review, _ ("%s syncs to disk took %s in a run of %s, %s of that for “%s”."),
      strata_review_format (review, STRATA_UNIT_COUNT, count), strata_review_format (review, STRATA_UNIT_NS, time),
      strata_review_format (review, STRATA_UNIT_NS, strata_review_get_elapsed (review)),
      strata_review_format_share (review, strata_table_get_number (files, "iosynctime", top), time), file);

  strata_review_add (review,
                     (StrataFinding){ "frequent-syncs", NULL, sentence,
                                      _ ("Sync once for a batch of changes, such as one transaction for many rows."),
                                      time, "files", filter, _ ("Syncs") });
}

void
strata_find_failing_calls (StrataReview *review)
{
  g_autoptr (StrataTable) files = strata_review_compute_view (review, &strata_files_view, NULL);

  if (files == NULL)
    return;

  gint64 failures = strata_table_get_number (files, "ioerrorcnt", STRATA_TOTAL_ROW);
  gint64 time = strata_table_get_number (files, "ioerrortime", STRATA_TOTAL_ROW);
  gint64 calls = failures + strata_table_get_number (files, "ioreadcnt", STRATA_TOTAL_ROW)
                 + strata_table_get_number (files, "iowritecnt", STRATA_TOTAL_ROW)
                 + strata_table_get_number (files, "ioothercnt", STRATA_TOTAL_ROW);
  if (failures < MANY_FAILURES || failures < calls / 5)
    return;

  guint top = strata_table_find_greatest (files, "ioerrorcnt");
  const char *sentence = strata_review_printf (
      review, _ ("%s I/O calls failed, %s of all; “%s” has the most, with %s."),
      strata_review_format (review, STRATA_UNIT_COUNT, failures), strata_review_format_share (review, failures, calls),
      strata_review_take (review, strata_table_dup_name (files, top)),
      strata_review_format (review, STRATA_UNIT_COUNT, strata_table_get_number (files, "ioerrorcnt", top)));

  strata_review_add (review,
                     (StrataFinding){ "failing-calls", NULL, sentence,
                                      _ ("Look for a long search path, or a loop that retries instead of waiting."),
                                      time, "io-stacks", "OP == 'error'", _ ("Failed calls") });
}
