#include "analysis/compare/heading.h"

#include "analysis/query/repeats.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const StrataProfile *
get_repeat (const StrataProfile *profile, guint index)
{
  return index == 0 ? profile : profile->repeats->pdata[index - 1];
}

/* Takes the full length of each repeat. Cut to the query's range, two runs that both fill it would look equally
 * fast. */
static StrataMoments
get_elapsed (const StrataProfile *profile)
{
  StrataMoments elapsed = { 0 };

  for (guint i = 0; i <= profile->repeats->len; i++)
    if (strata_profile_get_end (get_repeat (profile, i)) > 0)
      strata_moments_add (&elapsed, (double) strata_profile_get_end (get_repeat (profile, i)));
  return elapsed;
}

static char *
describe_side (const StrataProfile *profile)
{
  guint n_repeats = profile->repeats->len + 1, fewest = G_MAXUINT, most = 0;

  for (guint i = 0; i < n_repeats; i++)
    {
      fewest = MIN (fewest, get_repeat (profile, i)->runs->len);
      most = MAX (most, get_repeat (profile, i)->runs->len);
    }
  if (n_repeats == 1)
    return most > 1 ? g_strdup_printf (_ ("the sum of %u parts"), most) : g_strdup (_ ("1 run"));
  if (most == 1)
    return g_strdup_printf (_ ("the mean of %u repeats"), n_repeats);
  if (fewest == most)
    return g_strdup_printf (_ ("the mean of %u repeats, each the sum of %u parts"), n_repeats, most);
  return g_strdup_printf (_ ("the mean of %u repeats, each the sum of %u to %u parts"), n_repeats, fewest, most);
}

char *
strata_compare_describe_runs (StrataQuery *const *queries, guint n_queries)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_parts = FALSE, has_repeats = FALSE;

  for (guint i = 0; i < n_queries && n_queries > 1; i++)
    {
      const StrataProfile *profile = strata_query_get_profile (queries[i]);
      g_autofree char *side = describe_side (profile);

      has_parts |= profile->runs->len > 1;
      has_repeats |= profile->repeats->len > 0;
      g_string_append (text, i > 0 ? " · " : "");
      g_string_append_printf (text, i + 1 < n_queries ? _ ("Baseline: %s") : _ ("This run: %s"), side);
    }
  if (has_repeats)
    /* xgettext:no-c-format */
    g_string_append_printf (text, " · %s", _ ("± is the standard deviation, and a change has its 95% interval"));
  return has_parts || has_repeats ? g_strdup (text->str) : NULL;
}

static char *
format_change (double change)
{
  g_autofree char *amount = strata_format_amount (STRATA_UNIT_NS, NULL, fabs (change));

  return g_strconcat (change < 0 ? "−" : "+", amount, NULL);
}

static void
append_change (GString *text, const StrataMoments *before, const StrataMoments *after)
{
  double change = strata_moments_get_mean (after) - strata_moments_get_mean (before);
  double ratio = strata_moments_get_mean (after) / strata_moments_get_mean (before);
  double margin = strata_moments_get_margin (before, 0, after, 0);
  g_autofree char *middle = format_change (change);

  g_string_append_printf (text, " (%s, ", middle);
  if (margin > 0)
    {
      g_autofree char *low = format_change (change - margin), *high = format_change (change + margin);

      g_string_append_printf (text, _ ("between %s and %s"), low, high);
      g_string_append (text, ", ");
    }
  g_string_append_printf (text, "×%.*f)", ratio < 0.1 ? 3 : 2, ratio);
}

char *
strata_compare_describe_elapsed (StrataQuery *const *queries, guint n_queries)
{
  g_autoptr (GString) times = g_string_new (NULL);
  g_autofree char *runs = strata_compare_describe_runs (queries, n_queries);
  StrataMoments before = get_elapsed (strata_query_get_profile (queries[0])), after = before;

  for (guint i = 0; i < n_queries; i++)
    {
      after = get_elapsed (strata_query_get_profile (queries[i]));

      g_autofree char *time =
          after.n > 0 ? strata_moments_format (&after, STRATA_UNIT_NS, NULL) : g_strdup (_ ("not recorded"));
      g_string_append_printf (times, "%s%s", i == 0 ? "" : i + 1 < n_queries ? ", " : " → ", time);
    }
  if (n_queries > 1 && before.n > 0 && after.n > 0)
    append_change (times, &before, &after);
  if (runs != NULL)
    g_string_append_printf (times, " · %s", runs);
  return g_strdup_printf (_ ("Elapsed time: %s"), times->str);
}
