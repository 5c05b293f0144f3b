#include "analysis/compare/budget.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const char *
skip_sign (const char *limit)
{
  return limit + (*limit == '+' || *limit == '-');
}

/* Returns what follows the number, or NULL if there is no number. */
static const char *
parse_amount (const char *limit, double *amount)
{
  const char *digits = skip_sign (limit);
  char *rest = NULL;

  *amount = g_ascii_strtod (digits, &rest);
  if (rest == digits || !isfinite (*amount) || *amount < 0)
    return NULL;
  return rest + strspn (rest, " ");
}

StrataBudget *
strata_budget_parse (const char *text, GError **error)
{
  const char *equals = strrchr (text, '=');
  g_autoptr (StrataBudget) self = g_new0 (StrataBudget, 1);
  double amount;

  self->metric = g_strstrip (g_strndup (text, equals != NULL ? equals - text : 0));
  self->limit = g_strstrip (g_strdup (equals != NULL ? equals + 1 : ""));
  self->is_change = skip_sign (self->limit) != self->limit || g_str_has_suffix (self->limit, "%");
  if (*self->metric != '\0' && parse_amount (self->limit, &amount) != NULL)
    return g_steal_pointer (&self);
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("A budget is written METRIC=LIMIT, such as totalcpu=+5%% or elapsed=2s, not “%s”."), text);
  return NULL;
}

void
strata_budget_free (StrataBudget *self)
{
  g_free (self->metric);
  g_free (self->limit);
  g_free (self);
}

gboolean
strata_budget_get_ceiling (const StrataBudget *self, StrataUnit unit, const char *unit_name, double baseline,
                           double *ceiling, GError **error)
{
  double amount;
  const char *suffix = parse_amount (self->limit, &amount);

  g_assert (suffix != NULL);

  /* A bare number is in a database's own unit. */
  double factor = *suffix != '\0' ? strata_unit_adopt (&unit, unit_name) : 1;
  double bytes = (double) strata_unit_parse_multiple (STRATA_UNIT_BYTES, suffix);
  gint64 ns;

  if (g_str_equal (suffix, "%"))
    amount = amount * fabs (baseline) / 100;
  else if (unit == STRATA_UNIT_NS && strata_parse_time (skip_sign (self->limit), &ns, NULL))
    amount = (double) ns / factor;
  else if (unit == STRATA_UNIT_BYTES && bytes > 0)
    amount *= bytes / factor;
  else if (*suffix != '\0' || unit == STRATA_UNIT_NS)
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("“%s” is not a limit in the unit of “%s”."), self->limit,
                   self->metric);
      return FALSE;
    }
  *ceiling = (self->is_change ? baseline : 0) + (*self->limit == '-' ? -amount : amount);
  return TRUE;
}
