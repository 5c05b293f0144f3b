/* An expression is refused with a column, or it runs; and then the bounds of a chunk never contradict its events. */
#include "analysis/filter/filter.h"
#include "support/profiles.h"
#include "target.h"

static void
check_chunk (const StrataFilter *filter, const StrataEvents *events, const StrataChunk *chunk)
{
  guint16 all[STRATA_CHUNK_SIZE], kept[STRATA_CHUNK_SIZE];
  gint64 values[STRATA_CHUNK_SIZE];
  guint n_kept = strata_filter_select (filter, events, chunk, kept);

  for (guint row = 0; row < chunk->n_events; row++)
    all[row] = row;
  strata_filter_evaluate (filter, events, chunk, &(StrataPieces){ chunk->n_events, all }, values);
  for (guint row = 0, next = 0; row < chunk->n_events; row++)
    {
      gboolean is_kept = next < n_kept && kept[next] == row;

      g_assert_true (values[row] == STRATA_NOT_RECORDED || is_kept == (values[row] != 0));
      next += is_kept;
    }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static StrataProfile *profile;
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autofree char *selection = strata_filter_from_selector ("THRID", text, NULL);
  g_autofree char *caution = NULL;
  g_autoptr (GError) error = NULL;
  guint column = 0;

  if (profile == NULL)
    profile = test_profile_new_random (1, 6);
  if (!strata_filter_check (selection != NULL ? selection : text, NULL, &column, &caution, &error))
    {
      g_assert_true (column >= 1 && (selection != NULL || column <= size + 1));
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return 0;
    }

  g_autoptr (StrataFilter) filter = strata_filter_new (profile, selection != NULL ? selection : text, NULL, NULL, NULL);
  for (guint i = 0; filter != NULL && i < profile->events->len; i++)
    {
      const StrataEvents *events = profile->events->pdata[i];

      check_chunk (filter, events, events->chunks->pdata[0]);
    }
  return 0;
}
