#include "analysis/table/column-key.h"

#include <glib/gi18n-lib.h>

static const char *const flavor_ids[] = { NULL, "e", "i" };
static const char *const statistic_ids[] = { NULL, "imbalance", "excess", "mean", "stddev", "min", "max" };
static const char *const role_ids[] = { NULL, "baseline", "delta", "ratio" };
static const char *const uncertainty_ids[] = { NULL, "spread", "low", "high" };

G_STATIC_ASSERT (G_N_ELEMENTS (statistic_ids) == STRATA_N_STATISTICS);
G_STATIC_ASSERT (G_N_ELEMENTS (flavor_ids) == STRATA_FLAVOR_INCLUSIVE + 1);
G_STATIC_ASSERT (G_N_ELEMENTS (role_ids) == STRATA_ROLE_RATIO + 1);
G_STATIC_ASSERT (G_N_ELEMENTS (uncertainty_ids) == STRATA_UNCERTAINTY_HIGH + 1);

gboolean
strata_column_key_equal (const StrataColumnKey *a, const StrataColumnKey *b)
{
  return a->flavor == b->flavor && a->statistic == b->statistic && a->role == b->role && a->side == b->side
         && a->uncertainty == b->uncertainty && g_str_equal (a->name, b->name);
}

gboolean
strata_column_key_is_own (const StrataColumnKey *self, StrataFlavor flavor)
{
  return strata_column_key_equal (self, &(StrataColumnKey){ self->name, flavor });
}

static void
append_part (GString *id, const char *part)
{
  if (part != NULL)
    g_string_append_c (g_string_append (id, part), '.');
}

char *
strata_column_key_dup_id (const StrataColumnKey *self)
{
  GString *id = g_string_new (NULL);

  g_assert (self->side == 0 || self->role != STRATA_ROLE_VALUE);
  append_part (id, uncertainty_ids[self->uncertainty]);
  if (self->side > 0)
    g_string_append_printf (id, "%s%u.", role_ids[self->role], self->side + 1);
  else
    append_part (id, role_ids[self->role]);
  append_part (id, statistic_ids[self->statistic]);
  append_part (id, flavor_ids[self->flavor]);
  return g_string_free (g_string_append (id, self->name), FALSE);
}

gboolean
strata_column_key_is_meant_by (const StrataColumnKey *self, const char *text)
{
  const StrataColumnKey shortened[] = {
    { self->name },
    { self->name, self->flavor },
    { self->name, self->flavor, self->statistic },
    { self->name, self->flavor, self->statistic, self->role, self->side },
    *self,
  };

  for (guint i = 0; i < G_N_ELEMENTS (shortened); i++)
    {
      g_autofree char *id = strata_column_key_dup_id (&shortened[i]);

      if (g_ascii_strcasecmp (id, text) == 0)
        return TRUE;
    }
  return FALSE;
}

StrataColumnKey
strata_column_key_with_role (const StrataColumnKey *self, StrataRole role, guint side)
{
  return (StrataColumnKey){ self->name, self->flavor, self->statistic, role, side };
}

StrataColumnKey
strata_column_key_parse_metric (const char *text)
{
  StrataFlavor flavor = *text != '\0' && text[1] == '.' ? strata_flavor_from_letter (*text) : STRATA_FLAVOR_NONE;

  return (StrataColumnKey){ flavor != STRATA_FLAVOR_NONE ? text + 2 : text, flavor };
}

StrataFlavor
strata_flavor_from_letter (char letter)
{
  for (StrataFlavor flavor = STRATA_FLAVOR_EXCLUSIVE; flavor <= STRATA_FLAVOR_INCLUSIVE; flavor++)
    if (g_ascii_tolower (letter) == *flavor_ids[flavor])
      return flavor;
  return STRATA_FLAVOR_NONE;
}

char *
strata_flavor_dup_title (StrataFlavor flavor, const char *title)
{
  if (flavor == STRATA_FLAVOR_EXCLUSIVE)
    return g_strdup_printf (_ ("Self %s"), title);
  return flavor == STRATA_FLAVOR_INCLUSIVE ? g_strdup_printf (_ ("Total %s"), title) : g_strdup (title);
}

const char *
strata_flavor_get_title (StrataFlavor flavor)
{
  /* Translators: the cost of a function alone, and with all that it called. */
  return flavor == STRATA_FLAVOR_EXCLUSIVE ? C_ ("cost", "Self") : C_ ("cost", "Total");
}
