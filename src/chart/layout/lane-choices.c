#include "chart/layout/lane-choices.h"

StrataLaneChoices *
strata_lane_choices_new (void)
{
  StrataLaneChoices *self = g_new0 (StrataLaneChoices, 1);

  for (guint i = 0; i < STRATA_N_LANE_LISTS; i++)
    self->lists[i] = g_ptr_array_new_with_free_func (g_free);
  self->heights = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

static void
copy_height (gpointer key, gpointer height, gpointer heights)
{
  g_hash_table_insert (heights, g_strdup (key), height);
}

StrataLaneChoices *
strata_lane_choices_copy (const StrataLaneChoices *self)
{
  StrataLaneChoices *copy = strata_lane_choices_new ();

  if (self == NULL)
    return copy;
  copy->search = g_strdup (self->search);
  copy->sort = g_strdup (self->sort);
  copy->fits_all = self->fits_all;
  for (guint i = 0; i < STRATA_N_LANE_LISTS; i++)
    for (guint j = 0; j < self->lists[i]->len; j++)
      g_ptr_array_add (copy->lists[i], g_strdup (self->lists[i]->pdata[j]));
  g_hash_table_foreach (self->heights, copy_height, copy->heights);
  return copy;
}

void
strata_lane_choices_free (StrataLaneChoices *self)
{
  for (guint i = 0; i < STRATA_N_LANE_LISTS; i++)
    g_ptr_array_unref (self->lists[i]);
  g_hash_table_unref (self->heights);
  g_free (self->search);
  g_free (self->sort);
  g_free (self);
}

void
strata_lane_choices_reset (StrataLaneChoices *self)
{
  for (guint i = 0; i < STRATA_N_LANE_LISTS; i++)
    g_ptr_array_set_size (self->lists[i], 0);
  g_hash_table_remove_all (self->heights);
  g_clear_pointer (&self->sort, g_free);
  self->fits_all = FALSE;
}

gboolean
strata_lane_choices_has (const StrataLaneChoices *self, StrataLaneList list, const char *key)
{
  return g_ptr_array_find_with_equal_func (self->lists[list], key, g_str_equal, NULL);
}

void
strata_lane_choices_set (StrataLaneChoices *self, StrataLaneList list, const char *key, gboolean included)
{
  guint index;

  if (g_ptr_array_find_with_equal_func (self->lists[list], key, g_str_equal, &index))
    g_ptr_array_remove_index (self->lists[list], index);
  if (included)
    g_ptr_array_add (self->lists[list], g_strdup (key));
}

void
strata_lane_choices_move (StrataLaneChoices *self, const char *key, const char *target)
{
  GPtrArray *pinned = self->lists[STRATA_LANES_PINNED];
  guint from, to;
  gboolean is_pinned = g_ptr_array_find_with_equal_func (pinned, key, g_str_equal, &from);
  gboolean is_target_pinned = g_ptr_array_find_with_equal_func (pinned, target, g_str_equal, &to);

  if (is_pinned && is_target_pinned)
    g_ptr_array_insert (pinned, (int) to, g_ptr_array_steal_index (pinned, from));
  if (is_pinned || is_target_pinned)
    return;
  g_ptr_array_add (self->lists[STRATA_LANES_MOVES], g_strdup (key));
  g_ptr_array_add (self->lists[STRATA_LANES_MOVES], g_strdup (target));
}

guint
strata_lane_choices_get_height (const StrataLaneChoices *self, const char *key)
{
  guint height = GPOINTER_TO_UINT (g_hash_table_lookup (self->heights, key));

  return height != 0 ? height : 100;
}

void
strata_lane_choices_set_height (StrataLaneChoices *self, const char *key, gint64 percentage)
{
  g_hash_table_insert (
      self->heights, g_strdup (key),
      GUINT_TO_POINTER ((guint) CLAMP (percentage, STRATA_LEAST_LANE_HEIGHT, STRATA_MOST_LANE_HEIGHT)));
}
