#include "chart/timeline/lane-arrangement.h"

#include "analysis/grouping/totals.h"
#include "analysis/waits/job-names.h"
#include "base/sort.h"
#include "base/text.h"
#include "profile/labels.h"

/* Fewer jobs than this are easier to read with a row each. */
#define FEWEST_TO_PACK 32
/* Among packed jobs, those with several threads start collapsed if there are more of them than this. */
#define MOST_EXPANDED 8

/* A lane in the making. */
typedef struct _Row Row;

struct _Row
{
  StrataLane lane;
  double value;   /* of the metric that the lanes are sorted by */
  Row *joined_to; /* the row that has taken over its events, or NULL */
  GArray *packed; /* StrataPackedJob, or NULL */
  guint32 place;  /* among the finished lanes */
};

/* Rows that move together: those of one job, all CPUs, or a single pinned or packed row. */
typedef struct
{
  guint32 job; /* or STRATA_NONE */
  GPtrArray *rows;
  Row *main_row;
  gboolean has_heading;
  gboolean is_pinned;
  double value;
} Group;

typedef struct
{
  StrataLanes *lanes;
  StrataProfile *profile;
  const StrataLaneChoices *choices;
  Row *rows; /* one for each of the first lanes; one that the search leaves out is in no group */
  GPtrArray *groups;
} Arrangement;

static Group *
add_group (GPtrArray *groups, guint32 job)
{
  Group *group = g_new (Group, 1);

  *group = (Group){ job, g_ptr_array_new () };
  g_ptr_array_add (groups, group);
  return group;
}

static void
group_free (gpointer data)
{
  Group *group = data;

  g_ptr_array_unref (group->rows);
  g_free (group);
}

static void
join (Row *row, Row *other)
{
  row->lane.kinds |= other->lane.kinds;
  row->value += other->value;
  other->joined_to = row;
}

/* Grouping. */

static gboolean
matches (const Arrangement *self, const StrataLane *lane, const char *folded)
{
  if (*folded == '\0')
    return TRUE;

  /* The time before an exec goes by the name of what it became. */
  g_autofree char *label = lane->type == STRATA_LANE_CPU || !strata_lanes_is_main_thread (self->lanes, lane->id)
                                   || strata_profile_get_thread (self->profile, lane->id)->process == lane->job
                               ? strata_lanes_dup_label (self->lanes, lane)
                               : NULL;

  return strata_text_contains (label, folded)
         || (lane->job != STRATA_NONE
             && (strata_text_contains (strata_profile_get_process_label (self->profile, lane->job), folded)
                 || strata_text_contains (strata_get_job_files (self->profile)[lane->job], folded)));
}

static void
add_row (Arrangement *self, Group *group, Row *row)
{
  gboolean is_main = row->lane.type == STRATA_LANE_THREAD && strata_lanes_is_main_thread (self->lanes, row->lane.id);

  group->value += row->value;
  if (is_main && group->main_row != NULL)
    {
      join (group->main_row, row);
      group->main_row->lane.id = row->lane.id;
      return;
    }
  group->main_row = is_main ? row : group->main_row;
  g_ptr_array_add (group->rows, row);
}

static void
group_rows (Arrangement *self)
{
  guint n_processes = self->profile->processes->len;
  g_autofree Group **of_job = g_new0 (Group *, n_processes + 1);
  g_autofree char *valid = g_utf8_make_valid (self->choices->search != NULL ? self->choices->search : "", -1);
  g_autofree char *folded = g_strstrip (g_utf8_casefold (valid, -1));
  gboolean has_headings = strata_profile_count_processes (self->profile) > 1
                          && self->lanes->grouping == STRATA_LANES_BY_THREAD && !strata_lanes_are_traces (self->lanes);

  for (Row *row = self->rows; row < self->rows + self->lanes->lanes->len; row++)
    {
      Group **group = &of_job[MIN (row->lane.job, n_processes)];

      if (!matches (self, &row->lane, folded))
        continue;
      if (*group == NULL)
        *group = add_group (self->groups, row->lane.job);
      add_row (self, *group, row);
      (*group)->has_heading = has_headings && (*group)->rows->len > 1;
    }
}

/* For each process, the most threads that are alive at once. */
static guint *
count_capacities (const StrataProfile *profile)
{
  gsize n_threads = profile->threads->len;
  g_autofree StrataSortEntry *changes = g_new (StrataSortEntry, 2 * n_threads + 1);
  g_autofree int *alive = g_new0 (int, profile->processes->len + 1);
  guint *capacities = g_new0 (guint, profile->processes->len + 1);

  for (gsize i = 0; i < n_threads; i++)
    {
      changes[i] = (StrataSortEntry){ strata_profile_get_thread (profile, i)->start, i };
      changes[n_threads + i] = (StrataSortEntry){ strata_profile_get_thread (profile, i)->end, n_threads + i };
    }
  strata_sort_entries (changes, 2 * n_threads);
  for (gsize i = 0; i < 2 * n_threads; i++)
    {
      gboolean is_start = changes[i].item < n_threads;
      guint32 process = strata_profile_get_thread (profile, changes[i].item - (is_start ? 0 : n_threads))->process;

      alive[process] += is_start ? 1 : -1;
      capacities[process] = MAX ((int) capacities[process], alive[process]);
    }
  return capacities;
}

static void
collapse (Group *group, const guint *capacities)
{
  Row *first = group->rows->pdata[0];

  for (guint i = 1; i < group->rows->len; i++)
    join (first, group->rows->pdata[i]);
  g_ptr_array_set_size (group->rows, 1);
  first->lane = (StrataLane){ STRATA_LANE_JOB,
                              group->job,
                              group->job,
                              first->lane.kinds,
                              MAX (capacities[group->job], 1),
                              .is_collapsed = group->has_heading };
  group->has_heading = FALSE;
}

static void
collapse_groups (Arrangement *self, gboolean is_crowded)
{
  g_autofree guint *capacities = count_capacities (self->profile);
  guint n_headings = 0;

  for (guint32 i = 0; i < self->profile->processes->len; i++)
    capacities[self->lanes->job_of[i]] = MAX (capacities[self->lanes->job_of[i]], capacities[i]);
  for (guint i = 0; i < self->groups->len; i++)
    n_headings += ((Group *) self->groups->pdata[i])->has_heading;
  for (guint i = 0; i < self->groups->len; i++)
    {
      Group *group = self->groups->pdata[i];
      g_autofree char *key = group->has_heading ? strata_lanes_dup_job_key (self->lanes, group->job) : NULL;

      if (key != NULL ? strata_lane_choices_has (self->choices, STRATA_LANES_COLLAPSED, key)
                            || (is_crowded && n_headings > MOST_EXPANDED
                                && !strata_lane_choices_has (self->choices, STRATA_LANES_EXPANDED, key))
                      : self->lanes->grouping == STRATA_LANES_BY_PROCESS)
        collapse (group, capacities);
    }
}

/* Pinning and moving. */

/* What a key names. */
typedef struct
{
  Group *group;
  Row *row; /* NULL for the whole group */
} Place;

static void
add_place (GHashTable *places, char *key, Place place)
{
  g_hash_table_insert (places, key, g_memdup2 (&place, sizeof place));
}

static GHashTable *
list_places (const Arrangement *self)
{
  GHashTable *places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  /* Where two have the same key, the first group counts, and a group counts before its rows. */
  for (guint i = self->groups->len; i-- > 0;)
    {
      Group *group = self->groups->pdata[i];

      for (guint j = 0; j < group->rows->len; j++)
        add_place (places, strata_lanes_dup_key (self->lanes, &((const Row *) group->rows->pdata[j])->lane),
                   (Place){ group, group->rows->pdata[j] });
      if (group->job != STRATA_NONE)
        add_place (places, strata_lanes_dup_job_key (self->lanes, group->job), (Place){ group, NULL });
    }
  return places;
}

/* Puts @item where @target is, or first if that is NULL. */
static void
move_item (GPtrArray *array, gpointer item, gconstpointer target)
{
  guint from = 0, to = 0;

  g_ptr_array_find (array, item, &from);
  g_ptr_array_find (array, target, &to);
  g_ptr_array_insert (array, (int) to, g_ptr_array_steal_index (array, from));
}

static void
pin (Arrangement *self)
{
  const GPtrArray *keys = self->choices->lists[STRATA_LANES_PINNED];
  g_autoptr (GHashTable) places = keys->len > 0 ? list_places (self) : NULL;

  for (guint i = keys->len; i-- > 0;)
    {
      Place *place = g_hash_table_lookup (places, keys->pdata[i]);
      guint index;

      if (place == NULL)
        continue;
      if (place->group->rows->len > 1 && g_ptr_array_find (place->group->rows, place->row, &index))
        {
          g_ptr_array_steal_index (place->group->rows, index);
          place->group = add_group (self->groups, STRATA_NONE);
          g_ptr_array_add (place->group->rows, place->row);
        }
      place->group->is_pinned = TRUE;
      move_item (self->groups, place->group, NULL);
    }
}

/* A row moves within its group. To a place outside that, the whole group moves. This skips the moves in @done, and adds
 * those that it makes. */
static void
apply_moves (Arrangement *self, guint8 *done)
{
  const GPtrArray *keys = self->choices->lists[STRATA_LANES_MOVES];
  g_autoptr (GHashTable) places = keys->len > 0 ? list_places (self) : NULL;

  for (guint i = 0; i + 1 < keys->len; i += 2)
    {
      const Place *from = g_hash_table_lookup (places, keys->pdata[i]);
      const Place *to = g_hash_table_lookup (places, keys->pdata[i + 1]);

      if (done[i] || from == NULL || to == NULL)
        continue;
      done[i] = TRUE;
      if (from->group == to->group && from->row != NULL)
        move_item (from->group->rows, from->row, to->row);
      else if (from->group->is_pinned == to->group->is_pinned)
        move_item (self->groups, from->group, to->group);
    }
}

/* Packing. */

static StrataRange *
list_job_times (const Arrangement *self)
{
  StrataRange *times = g_new0 (StrataRange, self->profile->processes->len + 1);

  for (guint32 i = self->profile->processes->len; i-- > 0;)
    {
      const StrataProcess *process = strata_profile_get_process (self->profile, i);
      StrataRange *time = &times[self->lanes->job_of[i]];

      times[i] = (StrataRange){ process->start, MAX (process->end, process->start + 1) };
      *time = (StrataRange){ MIN (time->start, times[i].start), MAX (time->end, times[i].end) };
    }
  return times;
}

/* Gives each of @groups the lowest slot that is free when its job starts. Returns the number of slots, which is the
 * most jobs that ran at once. Leaves @groups in the order of their starts. */
static guint
assign_slots (GPtrArray *groups, const StrataRange *times, guint *slots)
{
  guint n = groups->len, n_slots = 0, n_started = 0;
  g_autofree StrataSortEntry *changes = g_new (StrataSortEntry, 2 * (gsize) n + 1);
  g_autofree Group **unsorted = g_memdup2 (groups->pdata, n * sizeof (Group *));
  g_autofree guint *slot_of = g_new0 (guint, n + 1);
  g_autofree guint8 *is_taken = g_new0 (guint8, n + 1);

  /* At the same moment, ends come before starts. */
  for (gsize i = 0; i < n; i++)
    {
      changes[i] = (StrataSortEntry){ 2 * times[unsorted[i]->job].start + 1, i };
      changes[n + i] = (StrataSortEntry){ 2 * times[unsorted[i]->job].end, n + i };
    }
  strata_sort_entries (changes, 2 * (gsize) n);
  for (gsize i = 0; i < 2 * (gsize) n; i++)
    {
      guint64 item = changes[i].item;

      if (item >= n)
        {
          is_taken[slot_of[item - n]] = FALSE;
          continue;
        }
      slot_of[item] = slots[n_started] = strlen ((const char *) is_taken);
      is_taken[slot_of[item]] = TRUE;
      n_slots = MAX (n_slots, slot_of[item] + 1);
      groups->pdata[n_started++] = unsorted[item];
    }
  return n_slots;
}

static GPtrArray *
list_packable (const Arrangement *self, guint most_rows)
{
  GPtrArray *groups = g_ptr_array_new ();

  for (guint i = 0; i < self->groups->len; i++)
    {
      Group *group = self->groups->pdata[i];

      if (group->job != STRATA_NONE && !group->is_pinned && !(group->has_heading && most_rows == 1)
          && group->rows->len <= most_rows)
        g_ptr_array_add (groups, group);
    }
  return groups;
}

static gboolean
wants_packing (const Arrangement *self, const StrataRange *times)
{
  StrataSettings *settings = strata_query_get_settings (self->lanes->query);
  g_autoptr (GPtrArray) groups = list_packable (self, G_MAXUINT);
  g_autofree guint *slots = g_new (guint, groups->len + 1);

  if (!strata_settings_has (settings, STRATA_SETTING_PACK_LANES, "auto"))
    return strata_settings_has (settings, STRATA_SETTING_PACK_LANES, "always");
  /* Whoever sorts the lanes wants to see which jobs come first. */
  return self->choices->sort == NULL && groups->len >= FEWEST_TO_PACK && !strata_lanes_are_traces (self->lanes)
         && 2 * assign_slots (groups, times, slots) <= groups->len;
}

static void
pack (Arrangement *self, const StrataRange *times)
{
  g_autoptr (GPtrArray) groups = list_packable (self, 1);
  g_autofree guint *slots = g_new0 (guint, groups->len + 1);
  g_autofree Group **owners = g_new0 (Group *, assign_slots (groups, times, slots) + 1);
  g_autoptr (GPtrArray) all = g_steal_pointer (&self->groups);

  for (guint i = 0; i < groups->len; i++)
    {
      Group *group = groups->pdata[i], *owner = owners[slots[i]];

      if (owner == NULL)
        {
          owners[slots[i]] = group;
          continue;
        }

      Row *row = owner->rows->pdata[0];

      if (row->packed == NULL)
        {
          row->packed = g_array_new (FALSE, FALSE, sizeof (StrataPackedJob));
          g_array_append_vals (row->packed, &(StrataPackedJob){ owner->job, times[owner->job] }, 1);
          row->lane = (StrataLane){ STRATA_LANE_PACKED, slots[i], STRATA_NONE, row->lane.kinds, 1 };
          owner->job = STRATA_NONE;
        }
      g_array_append_vals (row->packed, &(StrataPackedJob){ group->job, times[group->job] }, 1);
      join (row, g_ptr_array_steal_index (group->rows, 0));
    }

  self->groups = g_ptr_array_new_with_free_func (group_free);
  g_ptr_array_set_free_func (all, NULL);
  for (guint i = 0; i < all->len; i++)
    if (((Group *) all->pdata[i])->rows->len > 0)
      g_ptr_array_add (self->groups, all->pdata[i]);
    else
      group_free (all->pdata[i]);
}

/* Sorting. */

static gboolean
measure_rows (Arrangement *self, GCancellable *cancellable, GError **error)
{
  const StrataMetric *metric =
      self->choices->sort != NULL ? strata_profile_find_metric (self->profile, self->choices->sort) : NULL;

  if (metric == NULL || self->lanes->lanes->len == 0)
    return TRUE;

  StrataGrouping grouping = { STRATA_KIND_BIT (metric->kind), self->lanes->field };
  g_autoptr (StrataTotals) totals = strata_totals_compute (self->lanes->query, &grouping, cancellable, error);
  const gint64 *sums = totals != NULL ? totals->sums[strata_profile_get_metric_index (self->profile, metric)] : NULL;

  for (guint i = 0; sums != NULL && i < totals->n_keys; i++)
    if ((guint64) totals->keys[i] < self->lanes->n_values && self->lanes->lane_of[totals->keys[i]] != STRATA_NONE)
      self->rows[self->lanes->lane_of[totals->keys[i]]].value = (double) sums[i];
  return totals != NULL;
}

static int
compare_values (double a, double b)
{
  return (a < b) - (a > b);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return compare_values ((*(Row *const *) a)->value, (*(Row *const *) b)->value);
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  return compare_values ((*(Group *const *) a)->value, (*(Group *const *) b)->value);
}

static void
sort (Arrangement *self)
{
  for (guint i = 0; i < self->groups->len; i++)
    g_ptr_array_sort (((Group *) self->groups->pdata[i])->rows, compare_rows);
  g_ptr_array_sort (self->groups, compare_groups);
}

/* Replaces the lanes with the rows. */
static void
finish (Arrangement *self)
{
  StrataLanes *lanes = self->lanes;

  g_array_set_size (lanes->lanes, 0);
  for (guint i = 0; i < self->groups->len; i++)
    {
      const Group *group = self->groups->pdata[i];

      for (guint j = 0; j < group->rows->len; j++)
        {
          Row *row = group->rows->pdata[j];
          g_autoptr (GArray) packed = g_steal_pointer (&row->packed);

          row->place = lanes->lanes->len;
          row->lane.has_heading = group->has_heading;
          row->lane.first_packed = lanes->packed->len;
          row->lane.n_packed = packed != NULL ? packed->len : 0;
          if (packed != NULL)
            g_array_append_vals (lanes->packed, packed->data, packed->len);
          g_array_append_val (lanes->lanes, row->lane);
          lanes->n_pinned += group->is_pinned;
        }
    }
  for (guint32 value = 0; value < lanes->n_values; value++)
    {
      const Row *row = lanes->lane_of[value] != STRATA_NONE ? &self->rows[lanes->lane_of[value]] : NULL;

      while (row != NULL && row->joined_to != NULL)
        row = row->joined_to;
      lanes->lane_of[value] = row != NULL ? row->place : STRATA_NONE;
    }
}

gboolean
strata_lanes_arrange (StrataLanes *lanes, const StrataLaneChoices *choices, GCancellable *cancellable, GError **error)
{
  g_autofree Row *rows = g_new0 (Row, lanes->lanes->len + 1);
  Arrangement self = { lanes, strata_query_get_profile (lanes->query), choices, rows };

  for (guint i = 0; i < lanes->lanes->len; i++)
    rows[i] = (Row){ *strata_lanes_get (lanes, i), .place = STRATA_NONE };
  if (!measure_rows (&self, cancellable, error))
    return FALSE;

  g_autofree StrataRange *times = list_job_times (&self);
  g_autofree guint8 *moved = g_new0 (guint8, choices->lists[STRATA_LANES_MOVES]->len + 1);

  self.groups = g_ptr_array_new_with_free_func (group_free);
  group_rows (&self);
  sort (&self);
  apply_moves (&self, moved);
  /* A pinned thread must not vanish into a collapsed or packed lane, and a packed lane can be pinned too. */
  if (lanes->grouping != STRATA_LANES_BY_PROCESS)
    pin (&self);

  gboolean packs = wants_packing (&self, times);

  collapse_groups (&self, packs);
  pin (&self);
  if (packs)
    {
      pack (&self, times);
      pin (&self);
      apply_moves (&self, moved);
    }
  finish (&self);
  g_ptr_array_unref (self.groups);
  return TRUE;
}

void
strata_lanes_join (StrataLanes *self, guint most)
{
  guint step = (self->lanes->len + most - 1) / most;
  StrataLane all = { STRATA_LANE_PACKED, 0, STRATA_NONE };

  for (guint32 value = 0; value < self->n_values; value++)
    {
      guint32 lane = self->lane_of[value];
      gboolean is_taken = lane != STRATA_NONE && lane % step == 0;

      all.kinds |= is_taken ? strata_lanes_get (self, lane)->kinds : 0;
      all.capacity += is_taken;
      self->lane_of[value] = is_taken ? 0 : STRATA_NONE;
    }
  g_array_set_size (self->lanes, 0);
  g_array_append_val (self->lanes, all);
}
