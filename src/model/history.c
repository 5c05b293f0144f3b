#include "model/history.h"

struct _StrataHistory
{
  GPtrArray *items;
  int current;
};

StrataHistory *
strata_history_new (GDestroyNotify free_item)
{
  StrataHistory *self = g_new (StrataHistory, 1);

  *self = (StrataHistory){ g_ptr_array_new_with_free_func (free_item), -1 };
  return self;
}

void
strata_history_free (StrataHistory *self)
{
  g_ptr_array_unref (self->items);
  g_free (self);
}

gpointer
strata_history_get (const StrataHistory *self)
{
  return self->current >= 0 ? self->items->pdata[self->current] : NULL;
}

void
strata_history_push (StrataHistory *self, gpointer item)
{
  g_ptr_array_set_size (self->items, ++self->current);
  g_ptr_array_add (self->items, item);
}

gboolean
strata_history_can_move (const StrataHistory *self, int step)
{
  return self->current + step >= 0 && self->current + step < (int) self->items->len;
}

gboolean
strata_history_move (StrataHistory *self, int step)
{
  if (!strata_history_can_move (self, step))
    return FALSE;
  self->current += step;
  return TRUE;
}

void
strata_history_return_to (StrataHistory *self, gconstpointer item)
{
  guint index;

  if (g_ptr_array_find (self->items, item, &index))
    self->current = (int) index;
  else
    self->current = 0;
  g_ptr_array_set_size (self->items, self->current + 1);
}
