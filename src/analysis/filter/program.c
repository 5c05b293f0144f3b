#include "analysis/filter/program.h"

static void
step_clear (gpointer step)
{
  g_free (((FilterStep *) step)->data);
}

void
filter_program_init (FilterProgram *self)
{
  *self = (FilterProgram){ g_array_new (FALSE, FALSE, sizeof (FilterStep)) };
  g_array_set_clear_func (self->steps, step_clear);
}

void
filter_program_clear (FilterProgram *self)
{
  g_clear_pointer (&self->steps, g_array_unref);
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
