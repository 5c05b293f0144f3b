#include "model/filters.h"

#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n.h>

StrataFilters *
strata_filters_new (void)
{
  StrataFilters *self = g_atomic_rc_box_new0 (StrataFilters);

  self->range = STRATA_ALL_TIME;
  return self;
}

StrataFilters *
strata_filters_ref (StrataFilters *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
filters_clear (gpointer data)
{
  StrataFilters *self = data;

  for (guint i = 0; i < self->n_chips; i++)
    {
      g_free (self->chips[i].label);
      g_free (self->chips[i].expression);
    }
  g_free (self->chips);
}

void
strata_filters_unref (StrataFilters *self)
{
  g_atomic_rc_box_release_full (self, filters_clear);
}

StrataFilters *
strata_filters_with_chip (const StrataFilters *self, guint index, const StrataChip *chip)
{
  StrataFilters *changed = strata_filters_new ();

  changed->range = self->range;
  changed->chips = g_new (StrataChip, self->n_chips + 1);
  for (guint i = 0; i <= self->n_chips; i++)
    {
      const StrataChip *source = i == MIN (index, self->n_chips) ? chip : i < self->n_chips ? &self->chips[i] : NULL;

      if (source != NULL)
        changed->chips[changed->n_chips++] =
            (StrataChip){ g_strdup (source->label), g_strdup (source->expression), source->exclude };
    }
  return changed;
}

StrataFilters *
strata_filters_with_range (const StrataFilters *self, StrataRange range)
{
  StrataFilters *changed = strata_filters_with_chip (self, G_MAXUINT, NULL);

  changed->range = range;
  return changed;
}

gboolean
strata_filters_has_range (const StrataFilters *self)
{
  return self->range.start > STRATA_ALL_TIME.start || self->range.end < STRATA_ALL_TIME.end;
}

gboolean
strata_filters_is_empty (const StrataFilters *self)
{
  return self->n_chips == 0 && !strata_filters_has_range (self);
}

char *
strata_chip_dup_expression (const StrataChip *self)
{
  return self->exclude ? g_strdup_printf ("!(%s)", self->expression) : g_strdup (self->expression);
}

char *
strata_filters_dup_expression (const StrataFilters *self)
{
  GString *all = g_string_new (NULL);

  for (guint i = 0; i < self->n_chips; i++)
    {
      g_autofree char *one = strata_chip_dup_expression (&self->chips[i]);

      if (self->n_chips == 1)
        g_string_append (all, one);
      else
        g_string_append_printf (all, "%s(%s)", i > 0 ? " && " : "", one);
    }
  return g_string_free (all, FALSE);
}

char *
strata_chip_describe (const StrataChip *self)
{
  const char *typed =
      g_str_equal (self->expression, STRATA_CRITICAL_PATH_FILTER) ? _ ("Critical Path") : self->expression;
  g_autofree char *text = strata_text_one_line (self->label != NULL ? self->label : typed);

  /* Translators: a filter that leaves something out, such as a file. */
  return self->exclude ? g_strdup_printf (_ ("not %s"), text) : g_steal_pointer (&text);
}

char *
strata_range_describe (StrataRange range)
{
  gboolean has_start = range.start > STRATA_ALL_TIME.start;
  gboolean has_end = range.end < STRATA_ALL_TIME.end;
  gint64 resolution = MAX (((has_end ? range.end : 2 * range.start) - (has_start ? range.start : 0)) / 50, 1);
  g_autofree char *start = strata_format_time (has_start ? range.start : 0, resolution);
  g_autofree char *end = strata_format_time (has_end ? range.end : 0, resolution);

  return has_end ? g_strdup_printf ("%s – %s", start, end) : g_strdup_printf (_ ("from %s"), start);
}

char *
strata_filters_describe (const StrataFilters *self)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);

  if (strata_filters_has_range (self))
    g_ptr_array_add (parts, strata_range_describe (self->range));
  for (guint i = 0; i < self->n_chips; i++)
    g_ptr_array_add (parts, strata_chip_describe (&self->chips[i]));
  g_ptr_array_add (parts, NULL);
  return g_strjoinv (" · ", (GStrv) parts->pdata);
}
