/* Finds programs that sync too often, or whose I/O calls fail too often. */
#include "analysis/findings/rules.h"
#include "analysis/findings/table-cells.h"
#include "analysis/views/list.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

#define MANY_SYNCS 50
#define MANY_FAILURES 200
/* That is how a call that must not block says that it would have, and how one that a signal interrupted ends. */
#define TRY_AGAIN                                                                                                      \
  "OP == 'error' && (ERRNO IN (" G_STRINGIFY (EAGAIN) ", " G_STRINGIFY (EINPROGRESS) ", " G_STRINGIFY (EINTR) "))"

void
strata_find_frequent_syncs (StrataRuleContext *context)
{
  const char *filter = "OP == 'sync'";
  g_autoptr (StrataTable) files = strata_rule_context_compute_view (context, &strata_files_view, filter);

  if (files == NULL)
    return;

  gint64 count = strata_table_get_number (files, "iosynccnt", STRATA_TOTAL_ROW);
  gint64 time = strata_table_get_number (files, "iosynctime", STRATA_TOTAL_ROW);
  if (count < MANY_SYNCS || !strata_rule_context_is_significant (context, time, 5))
    return;

  guint top = strata_table_find_greatest (files, "iosynctime");
  const char *file = strata_rule_context_take (context, strata_table_dup_label (files, top));
  const char *sentence = strata_rule_context_printf (
      context, _ ("%s syncs to disk took %s in a run of %s, %s of that for “%s”."),
      strata_rule_context_format (context, STRATA_UNIT_COUNT, count),
      strata_rule_context_format (context, STRATA_UNIT_NS, time),
      strata_rule_context_format (context, STRATA_UNIT_NS, strata_rule_context_get_elapsed (context)),
      strata_rule_context_format_share (context, strata_table_get_number (files, "iosynctime", top), time), file);

  strata_rule_context_add (
      context, (StrataFinding){ "frequent-syncs", NULL, sentence,
                                _ ("Sync once for a batch of changes, such as one transaction for many rows."), time,
                                &strata_files_view, filter, _ ("Syncs"), .metric = "iosynctime" });
}

void
strata_find_failing_calls (StrataRuleContext *context)
{
  gboolean has_errors_to_skip =
      strata_profile_has_field (context->profile, STRATA_KIND_BIT (STRATA_KIND_IO), STRATA_FIELD_ERRNO);
  g_autoptr (StrataTable) files =
      strata_rule_context_compute_view (context, &strata_files_view, has_errors_to_skip ? "!(" TRY_AGAIN ")" : NULL);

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
  const char *sentence = strata_rule_context_printf (
      context, _ ("%s I/O calls failed, %s of all; “%s” has the most, with %s."),
      strata_rule_context_format (context, STRATA_UNIT_COUNT, failures),
      strata_rule_context_format_share (context, failures, calls),
      strata_rule_context_take (context, strata_table_dup_label (files, top)),
      strata_rule_context_format (context, STRATA_UNIT_COUNT, strata_table_get_number (files, "ioerrorcnt", top)));

  strata_rule_context_add (
      context, (StrataFinding){ "failing-calls", NULL, sentence,
                                _ ("Look for a long search path, or a loop that retries instead of waiting."), time,
                                &strata_io_stacks_view,
                                has_errors_to_skip ? "OP == 'error' && !(" TRY_AGAIN ")" : "OP == 'error'",
                                _ ("Failed calls"), .metric = "ioerrortime" });
}
