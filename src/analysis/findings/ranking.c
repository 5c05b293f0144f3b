#include "analysis/findings/ranking.h"

#include "analysis/findings/path-time.h"

#include <glib/gi18n-lib.h>

/* Each takes a scan, and a longer filter would be refused. */
#define MOST_MEASURED 30
#define MOST_JOINED_FILTERS 200

const char *
strata_rule_context_drop_numbers (StrataRuleContext *self, const char *name)
{
  GString *text = g_string_new (NULL);

  for (; *name != '\0'; name++)
    if (!g_ascii_isdigit (*name))
      g_string_append_c (text, *name);
  return strata_rule_context_take (self, g_string_free (text, FALSE));
}

static int
compare_numbers (gint64 first, gint64 second)
{
  return (first < second) - (first > second);
}

static int
compare_stakes (gconstpointer a, gconstpointer b)
{
  return compare_numbers (((const StrataFinding *) a)->stake, ((const StrataFinding *) b)->stake);
}

static int
compare_importance (gconstpointer a, gconstpointer b)
{
  const StrataFinding *first = a, *second = b;

  if (first->precedence != second->precedence)
    return compare_numbers (first->precedence, second->precedence);
  return first->elapsed != second->elapsed ? compare_numbers (first->elapsed, second->elapsed) : compare_stakes (a, b);
}

/* The first of @alike has the most at stake, and stands for all. */
static void
merge (StrataRuleContext *self, const GPtrArray *alike)
{
  StrataFinding *first = alike->pdata[0];
  g_autoptr (GString) filter = g_string_new (NULL);
  guint n_others = alike->len - 1;

  for (guint i = 0; i < alike->len; i++)
    {
      StrataFinding *other = alike->pdata[i];

      g_string_append_printf (filter, "%s(%s)", i > 0 ? " || " : "", other->filter);
      if (i == 0)
        continue;
      first->stake += other->stake;
      first->elapsed += first->elapsed != STRATA_NOT_RECORDED ? other->elapsed : 0;
      other->rule = NULL;
    }
  first->subject = first->likeness;
  first->sentence = strata_rule_context_printf (
      self,
      g_dngettext (GETTEXT_PACKAGE, "%s %u more is alike; together they took %s.",
                   "%s %u more are alike; together they took %s.", n_others),
      first->sentence, n_others, strata_rule_context_format (self, STRATA_UNIT_NS, first->stake));
  if (alike->len > MOST_JOINED_FILTERS)
    return;
  first->filter = strata_rule_context_printf (self, "%s", filter->str);
  first->label = strata_rule_context_printf (
      self, g_dngettext (GETTEXT_PACKAGE, "%s and %u more", "%s and %u more", n_others), first->label, n_others);
}

static void
merge_alike (StrataRuleContext *self)
{
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  StrataFinding *findings = (StrataFinding *) self->findings->data;
  guint n_kept = 0;
  GHashTableIter iter;
  GPtrArray *alike;

  for (guint i = 0; i < self->findings->len; i++)
    {
      g_autofree char *key =
          findings[i].likeness != NULL ? g_strjoin ("\n", findings[i].rule, findings[i].likeness, NULL) : NULL;

      if (key == NULL)
        continue;
      if ((alike = g_hash_table_lookup (groups, key)) == NULL)
        g_hash_table_insert (groups, g_steal_pointer (&key), alike = g_ptr_array_new ());
      g_ptr_array_add (alike, &findings[i]);
    }
  for (g_hash_table_iter_init (&iter, groups); g_hash_table_iter_next (&iter, NULL, (gpointer *) &alike);)
    if (alike->len > 1)
      merge (self, alike);
  for (guint i = 0; i < self->findings->len; i++)
    if (findings[i].rule != NULL)
      findings[n_kept++] = findings[i];
  g_array_set_size (self->findings, n_kept);
}

void
strata_rule_context_rank_findings (StrataRuleContext *self)
{
  g_array_sort (self->findings, compare_stakes);
  merge_alike (self);
  g_array_sort (self->findings, compare_stakes);
  for (guint i = 0; i < self->findings->len; i++)
    {
      StrataFinding *finding = &g_array_index (self->findings, StrataFinding, i);

      if (finding->metric != NULL && finding->stake != STRATA_NOT_RECORDED)
        finding->elapsed = i < MOST_MEASURED ? strata_rule_context_sum_on_path (self, finding->filter, finding->metric)
                                             : STRATA_NOT_RECORDED;
      finding->elapsed = self->path != NULL
                             ? MIN (MIN (finding->elapsed, finding->stake), strata_rule_context_get_elapsed (self))
                             : STRATA_NOT_RECORDED;
    }
  g_array_sort (self->findings, compare_importance);
}
