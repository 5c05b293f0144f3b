#include "chart/timeline/lanes.h"

#include "analysis/filter/filter.h"
#include "analysis/query/record-filters.h"
#include "base/sort.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define MAX_CPUS 65536

/* Each category of a kind has a bit in a guint32. */
G_STATIC_ASSERT (STRATA_N_ACTIVITIES <= 32 && STRATA_N_OPERATIONS <= 32 && STRATA_N_HEAP_EVENTS <= 32);

/* A scan of one kind of event. It finds the threads or CPUs that have such events, and the categories that occur. */
typedef struct
{
  StrataLanes *lanes;
  StrataKind kind;
  guint *kinds_of;
  guint categories[STRATA_MAX_WORKERS];
  gint64 longest_tick;
} KindScan;

static void
note_kind (KindScan *scan, gint64 value)
{
  guint bit = STRATA_KIND_BIT (scan->kind);

  if (value >= 0 && value < scan->lanes->n_values && !(g_atomic_int_get (&scan->kinds_of[value]) & bit))
    g_atomic_int_or (&scan->kinds_of[value], bit);
}

/* For events that are read on demand, this looks only at the chunk's bounds, so that they stay unread. */
static gboolean
inspect_outline (const StrataChunk *outline, gpointer data)
{
  KindScan *scan = data;
  const StrataEvents *events = scan->lanes->events[scan->kind];
  const StrataPackedColumn *values = &outline->columns[scan->lanes->field];
  StrataFilter *filter = strata_query_get_filter (scan->lanes->query);

  if (scan->kind == STRATA_KIND_CLOCK)
    scan->longest_tick = MAX (scan->longest_tick, outline->columns[STRATA_FIELD_AMOUNT].max);
  if (events->load == NULL)
    return TRUE;
  if (filter == NULL || strata_filter_may_match (filter, events, outline))
    for (gint64 value = MAX (values->min, 0); value <= MIN (values->max, scan->lanes->n_values); value++)
      note_kind (scan, value);
  return FALSE;
}

/* Returns a bit for each value that occurs. Bit 0 stands for @least. */
STRATA_VECTORIZED static guint64
find_values (const gint64 *values, gsize n, guint64 least)
{
  guint64 seen = 0;

  for (gsize i = 0; i < n; i++)
    seen |= (guint64) 1 << ((values[i] - least) & 63);
  return seen;
}

static void
note_kind_of_batch (KindScan *scan, StrataBatch *batch)
{
  const StrataPackedColumn *bounds = &batch->chunk->columns[scan->lanes->field];
  const gint64 *values = strata_batch_get_field (batch, scan->lanes->field);

  if ((guint64) bounds->max - (guint64) bounds->min < 64)
    for (guint64 seen = find_values (values, batch->n_events, bounds->min); seen != 0; seen &= seen - 1)
      note_kind (scan, bounds->min + __builtin_ctzll (seen));
  else
    for (guint i = 0; i < batch->n_events; i++)
      if (i == 0 || values[i] != values[i - 1])
        note_kind (scan, values[i]);
}

static gboolean
are_all_noted (const KindScan *scan, const StrataPackedColumn *values)
{
  if (values->min < 0 || values->max >= scan->lanes->n_values || values->max - values->min >= STRATA_CHUNK_SIZE)
    return FALSE;
  for (gint64 value = values->min; value <= values->max; value++)
    if (!(g_atomic_int_get (&scan->kinds_of[value]) & STRATA_KIND_BIT (scan->kind)))
      return FALSE;
  return TRUE;
}

static gboolean
are_all_among (guint seen, const StrataPackedColumn *categories)
{
  if (categories->min < 0 || categories->max >= 32)
    return FALSE;

  guint possible = (2U << categories->max) - (1U << categories->min);
  return (possible & ~seen) == 0;
}

/* A column is not unpacked if its bounds show that it holds nothing new. */
static void
inspect_batch (StrataBatch *batch, gpointer data)
{
  KindScan *scan = data;
  guint *categories = &scan->categories[batch->worker];

  if (!are_all_noted (scan, &batch->chunk->columns[scan->lanes->field]))
    note_kind_of_batch (scan, batch);
  if (!are_all_among (*categories, &batch->chunk->columns[STRATA_FIELD_CATEGORY]))
    *categories |= find_values (strata_batch_get_field (batch, STRATA_FIELD_CATEGORY), batch->n_events, 0);
}

/* A counter that is secondary repeats the clock's ticks. */
static gboolean
has_only_repeats (const StrataProfile *profile, StrataKind kind)
{
  for (guint i = 0; kind == STRATA_KIND_COUNTER && i < profile->metrics->len; i++)
    if (strata_profile_get_metric (profile, i)->kind == kind && !strata_profile_get_metric (profile, i)->secondary)
      return FALSE;
  return kind == STRATA_KIND_COUNTER && strata_profile_find_events (profile, STRATA_KIND_CLOCK) != NULL;
}

static gboolean
scan_kind (StrataLanes *self, StrataKind kind, guint *kinds_of, GCancellable *cancellable, GError **error)
{
  StrataFields needed = STRATA_FIELD_BIT (STRATA_FIELD_TIME) | STRATA_FIELD_BIT (self->field);
  KindScan scan = { self, kind, kinds_of };

  if (strata_settings_has (strata_query_get_settings (self->query), STRATA_SETTING_HIDE_DATA, strata_kinds[kind].id)
      || has_only_repeats (strata_query_get_profile (self->query), kind))
    return TRUE;
  self->events[kind] = strata_query_get_events (self->query, kind, needed);
  if (!strata_scan (self->query, self->events[kind], inspect_outline, inspect_batch, &scan, cancellable, error))
    return FALSE;
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    self->categories[kind] |= scan.categories[worker];
  self->longest_tick = MAX (self->longest_tick, scan.longest_tick);
  return TRUE;
}

gboolean
strata_lanes_are_traces (const StrataLanes *self)
{
  return self->events[STRATA_KIND_TRACE] != NULL;
}

gboolean
strata_lanes_is_main_thread (const StrataLanes *self, guint32 thread)
{
  const StrataProfile *profile = strata_query_get_profile (self->query);
  const StrataThread *record = strata_profile_get_thread (profile, thread);

  return !strata_lanes_are_traces (self) && record->tid == strata_profile_get_process (profile, record->process)->pid;
}

static guint32 *
find_jobs (const StrataProfile *profile)
{
  guint32 n = profile->processes->len;
  guint32 *job_of = g_new (guint32, n + 1);

  for (guint32 i = 0; i < n; i++)
    job_of[i] = i;
  /* First each image points to the one that replaced it. */
  for (guint32 i = 0; i < n; i++)
    if (strata_profile_get_process (profile, i)->is_exec && strata_profile_get_process (profile, i)->parent < i)
      job_of[strata_profile_get_process (profile, i)->parent] = i;
  for (guint32 i = n; i-- > 0;)
    job_of[i] = job_of[job_of[i]];
  return job_of;
}

/* Returns the key by which a thread's lane is sorted. Threads are numbered by their first event, but their tids follow
 * the order in which they were started. */
static gint64
get_thread_key (const StrataLanes *self, const StrataThread *thread)
{
  const StrataProcess *process = strata_profile_get_process (strata_query_get_profile (self->query), thread->process);
  guint32 place =
      strata_lanes_are_traces (self) ? thread->number : (guint32) ((guint64) thread->tid - (guint64) process->pid);

  return (gint64) thread->process << 32 | place;
}

static void
add_lanes (StrataLanes *self, const guint *kinds_of)
{
  StrataProfile *profile = strata_query_get_profile (self->query);

  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, self->n_values + 1);

  gsize n = 0;

  for (guint32 value = 0; value < self->n_values; value++)
    {
      const StrataThread *thread =
          self->field == STRATA_FIELD_THREAD ? strata_profile_get_thread (profile, value) : NULL;

      self->lane_of[value] = STRATA_NONE;
      if (kinds_of[value] != 0)
        order[n++] = (StrataSortEntry){ thread != NULL ? get_thread_key (self, thread) : value, value };
    }
  strata_sort_entries (order, n);

  for (gsize i = 0; i < n; i++)
    {
      guint32 value = order[i].item;
      StrataLane lane = { STRATA_LANE_CPU, value, STRATA_NONE, kinds_of[value], 1 };

      if (self->field == STRATA_FIELD_THREAD)
        {
          lane.type = STRATA_LANE_THREAD;
          lane.job = self->job_of[strata_profile_get_thread (profile, value)->process];
        }
      self->lane_of[value] = self->lanes->len;
      g_array_append_val (self->lanes, lane);
    }
}

guint32
strata_lanes_get_call (const StrataLanes *self, guint32 node)
{
  while (node != STRATA_ROOT_NODE && !strata_paths_is_call (self->paths, node))
    node = strata_paths_get_parent (self->paths, node);
  return node;
}

/* For each stack, its call at @depth from the root, or its innermost call if it is shallower or @depth is 0. */
static guint32 *
cut_stacks (const StrataLanes *self, guint depth)
{
  guint32 n_nodes = strata_paths_get_n_nodes (self->paths);
  guint32 n_stacks = strata_query_get_profile (self->query)->stacks.len;
  g_autofree guint32 *depths = g_new0 (guint32, n_nodes);
  g_autofree guint32 *cuts = g_new0 (guint32, n_nodes);
  guint32 *nodes = g_new0 (guint32, n_stacks);

  for (guint32 node = STRATA_ROOT_NODE + 1; node < n_nodes; node++)
    {
      guint32 parent = strata_paths_get_parent (self->paths, node);
      gboolean counts = strata_paths_is_call (self->paths, node) && (depth == 0 || depths[parent] < depth);

      depths[node] = depths[parent] + counts;
      cuts[node] = counts ? node : cuts[parent];
    }
  for (guint32 stack = 0; stack < n_stacks; stack++)
    nodes[stack] = cuts[strata_paths_get_node (self->paths, stack)];
  return nodes;
}

static gboolean
map_functions (StrataLanes *self, GCancellable *cancellable, GError **error)
{
  StrataProfile *profile = strata_query_get_profile (self->query);
  StrataSettings *settings = strata_query_get_settings (self->query);
  guint call_depth = strata_settings_get (settings, STRATA_SETTING_CALL_DEPTH);
  gboolean automatic = strata_settings_has (settings, STRATA_SETTING_LANE_COLOR, "auto");

  if (strata_settings_has (settings, STRATA_SETTING_LANE_COLOR, "function") || (automatic && call_depth > 0))
    self->function_kinds = STRATA_ALL_KINDS;
  else if (automatic && self->events[STRATA_KIND_TRACE] != NULL)
    self->function_kinds = STRATA_KIND_BIT (STRATA_KIND_TRACE);
  self->stack_depth = strata_settings_get (settings, STRATA_SETTING_STACK_DEPTH);
  self->stack_from_root = strata_settings_has (settings, STRATA_SETTING_STACK_ALIGN, "root");

  if (self->function_kinds == 0 && self->stack_depth == 0)
    return TRUE;

  self->paths = strata_query_load_paths (self->query, cancellable, error);
  if (self->paths == NULL)
    return FALSE;
  if (self->stack_depth > 0)
    self->node_of_stack = cut_stacks (self, self->stack_from_root ? self->stack_depth : 0);
  if (self->function_kinds != 0)
    {
      self->function_of_stack = cut_stacks (self, call_depth);
      for (guint32 stack = 0; stack < profile->stacks.len; stack++)
        self->function_of_stack[stack] = strata_paths_get_function (self->paths, self->function_of_stack[stack]);
    }
  return TRUE;
}

StrataLanes *
strata_lanes_new (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (StrataLanes) self = g_new0 (StrataLanes, 1);

  self->query = strata_query_ref (query);
  self->grouping = strata_settings_get (strata_query_get_settings (query), STRATA_SETTING_LANES);
  self->field = self->grouping == STRATA_LANES_BY_CPU ? STRATA_FIELD_CPU : STRATA_FIELD_THREAD;
  self->n_values = self->field == STRATA_FIELD_CPU ? MAX_CPUS : strata_query_get_profile (query)->threads->len;
  self->lane_of = g_new (guint32, self->n_values + 1);
  self->lanes = g_array_new (FALSE, FALSE, sizeof (StrataLane));
  self->packed = g_array_new (FALSE, FALSE, sizeof (StrataPackedJob));
  self->job_of = find_jobs (strata_query_get_profile (query));

  g_autofree guint *kinds_of = g_new0 (guint, self->n_values + 1);
  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    if (!scan_kind (self, kind, kinds_of, cancellable, error))
      return NULL;
  add_lanes (self, kinds_of);
  return map_functions (self, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

void
strata_lanes_free (StrataLanes *self)
{
  g_free (self->node_of_stack);
  g_free (self->function_of_stack);
  g_array_unref (self->lanes);
  g_array_unref (self->packed);
  g_free (self->job_of);
  g_free (self->lane_of);
  strata_query_unref (self->query);
  g_free (self);
}

gboolean
strata_lanes_stands_for_job (const StrataLanes *self, const StrataLane *lane)
{
  return lane->type == STRATA_LANE_JOB
         || (lane->type == STRATA_LANE_THREAD && !lane->has_heading
             && strata_query_get_profile (self->query)->processes->len > 1
             && strata_lanes_is_main_thread (self, lane->id));
}

char *
strata_lanes_dup_label (const StrataLanes *self, const StrataLane *lane)
{
  StrataProfile *profile = strata_query_get_profile (self->query);

  if (lane->type == STRATA_LANE_CPU)
    return g_strdup_printf (_ ("CPU %u"), lane->id);
  if (lane->type == STRATA_LANE_PACKED)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u process", "%u processes", lane->n_packed),
                            lane->n_packed);
  /* Without a heading, "Thread 1" would not say whose it is. */
  if (lane->type == STRATA_LANE_JOB
      || (strata_lanes_stands_for_job (self, lane) && strata_profile_get_thread (profile, lane->id)->name == NULL))
    return g_strdup (strata_profile_get_process_label (profile, lane->job));
  return g_strdup (strata_profile_get_thread_label (profile, lane->id));
}

char *
strata_lanes_dup_job_key (const StrataLanes *self, guint32 job)
{
  const StrataProcess *process = strata_profile_get_process (strata_query_get_profile (self->query), job);

  return g_strdup_printf ("process %" G_GUINT64_FORMAT "/%" G_GINT64_FORMAT, strata_process_get_pid_space (process),
                          process->pid);
}

char *
strata_lanes_dup_key (const StrataLanes *self, const StrataLane *lane)
{
  StrataProfile *profile = strata_query_get_profile (self->query);

  if (lane->job == STRATA_NONE)
    return g_strdup_printf (lane->type == STRATA_LANE_CPU ? "cpu %u" : "row %u", lane->id);

  if (lane->type == STRATA_LANE_JOB)
    return strata_lanes_dup_job_key (self, lane->job);

  const StrataProcess *process = strata_profile_get_process (profile, lane->job);
  const StrataThread *thread = strata_profile_get_thread (profile, lane->id);

  return g_strdup_printf ("thread %" G_GUINT64_FORMAT "/%" G_GINT64_FORMAT "/%" G_GINT64_FORMAT,
                          strata_process_get_pid_space (process), process->pid,
                          strata_lanes_are_traces (self) ? thread->number : thread->tid);
}

/* Returns a filter for the @n values of @property whose entry in @wanted is set. */
static char *
dup_list_filter (const char *property, const guint8 *wanted, guint32 n)
{
  g_autoptr (GString) list = g_string_new (NULL);
  guint n_listed = 0;

  for (guint32 i = 0; i < n; i++)
    if (wanted[i])
      g_string_append_printf (list, "%s%u", n_listed++ > 0 ? ", " : "", i);
  return g_strdup_printf (n_listed == 1 ? "%s == %s" : "%s IN (%s)", property, list->str);
}

char *
strata_lanes_dup_filter (const StrataLanes *self, const StrataLane *lane)
{
  StrataProfile *profile = strata_query_get_profile (self->query);
  g_autofree guint8 *wanted = g_new0 (guint8, MAX (profile->threads->len, profile->processes->len) + 1);

  if (lane->type == STRATA_LANE_CPU)
    return g_strdup_printf ("EVENT_CPU == %u", lane->id);
  if (lane->type == STRATA_LANE_THREAD)
    {
      for (guint32 i = 0; strata_lanes_is_main_thread (self, lane->id) && i < profile->threads->len; i++)
        wanted[i] = self->job_of[strata_profile_get_thread (profile, i)->process] == lane->job
                    && strata_lanes_is_main_thread (self, i);
      wanted[lane->id] = TRUE;
      return dup_list_filter ("THREAD_INDEX", wanted, profile->threads->len);
    }
  if (lane->type == STRATA_LANE_JOB)
    wanted[lane->job] = TRUE;
  for (guint i = 0; i < lane->n_packed; i++)
    wanted[g_array_index (self->packed, StrataPackedJob, lane->first_packed + i).job] = TRUE;
  for (guint32 i = 0; i < profile->processes->len; i++)
    wanted[i] = wanted[self->job_of[i]];
  return dup_list_filter ("PROCESS_INDEX", wanted, profile->processes->len);
}
