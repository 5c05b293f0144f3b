#include "analysis/filter/program.h"

static void
step_clear (gpointer step)
{
  g_free (((FilterStep *) step)->data);
}

static void
critical_path_free (gpointer path)
{
  if (path != NULL)
    strata_critical_path_unref (path);
}

void
filter_program_init (FilterProgram *self)
{
  *self = (FilterProgram){ g_array_new (FALSE, FALSE, sizeof (FilterStep)), 0,
                           g_ptr_array_new_with_free_func (critical_path_free),
                           g_array_new (FALSE, FALSE, sizeof (gint64)) };
  g_array_set_clear_func (self->steps, step_clear);
}

void
filter_program_clear (FilterProgram *self)
{
  g_clear_pointer (&self->steps, g_array_unref);
  g_clear_pointer (&self->critical_paths, g_ptr_array_unref);
  g_clear_pointer (&self->edges, g_array_unref);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b) - (*(const guint64 *) a < *(const guint64 *) b);
}

FilterStep
filter_set_of (guint64 *values, gsize length)
{
  qsort (values, length, sizeof *values, compare_numbers);
  return (FilterStep){ FILTER_STEP_MEMBER, .number = length, .data = values };
}
