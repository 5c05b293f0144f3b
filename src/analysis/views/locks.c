/* Waits by the object that was waited for. One address in two processes is two locks. */
#include "analysis/query/measured.h"
#include "analysis/views/list.h"
#include "analysis/waits/holders.h"
#include "analysis/waits/main-doings.h"
#include "analysis/waits/wait-names.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  gint64 time;
  gint64 contended; /* the part of that in which it was a lock that another thread held */
  gint64 count;
  gint64 longest;      /* the full duration of the longest wait that ended in the range */
  gint64 largest_part; /* the most that one wait adds to the time */
  guint32 stack;       /* of that wait */
  gint64 moment;       /* when that ended */
  StrataWaitReason reason;
} Lock;

typedef struct
{
  GMutex mutex;
  StrataInterner ids;     /* (process, address) */
  StrataInterner waiters; /* (lock, thread) */
  GArray *locks;          /* Lock, by id */
  StrataSites sites;
  StrataWaitNames names;
  StrataMainDoing *holders; /* by id */
} Locks;

static void
locks_free (gpointer data)
{
  Locks *self = data;

  g_mutex_clear (&self->mutex);
  strata_interner_clear (&self->ids);
  strata_interner_clear (&self->waiters);
  g_array_unref (self->locks);
  g_free (self->holders);
  g_free (self);
}

static void
add_waits (StrataBatch *batch, gpointer data)
{
  Locks *self = data;
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *ends = strata_batch_get_field (batch, STRATA_FIELD_TIME);
  const gint64 *durations = strata_batch_get_field (batch, STRATA_FIELD_DURATION);
  const gint64 *reasons = strata_batch_get_field (batch, STRATA_FIELD_REASON);
  const gint64 *times = strata_batch_get_measure (batch, STRATA_MEASURE_DURATION);
  const gint64 *counts = strata_batch_get_measure (batch, STRATA_MEASURE_COUNT);

  g_mutex_lock (&self->mutex);
  for (guint i = 0; i < batch->n_events; i++)
    {
      guint32 id = strata_interner_add (&self->ids, batch->chunk->process, addresses[i]);

      if (id == self->locks->len)
        g_array_set_size (self->locks, id + 1);

      Lock *lock = &g_array_index (self->locks, Lock, id);
      lock->time += times[i];
      lock->contended += strata_wait_reason_is_lock (reasons[i]) ? times[i] : 0;
      lock->count += counts[i];
      lock->longest = MAX (lock->longest, counts[i] * durations[i]);
      if (times[i] > lock->largest_part || (times[i] == lock->largest_part && stacks[i] > lock->stack))
        {
          lock->largest_part = times[i];
          lock->stack = stacks[i];
          lock->moment = ends[i];
          lock->reason = reasons[i];
        }
      strata_interner_add (&self->waiters, id, threads[i]);
    }
  g_mutex_unlock (&self->mutex);
}

static guint32
get_stack (const StrataTable *table, gint64 id)
{
  return g_array_index (((const Locks *) table->data)->locks, Lock, id).stack;
}

static const StrataDataAddress *
get_address (const Locks *self, gint64 id)
{
  static const StrataDataAddress unknown;
  const StrataDataAddress *entry =
      strata_data_map_find (self->names.map, self->ids.pairs[id].a, (gint64) self->ids.pairs[id].b);

  return entry != NULL ? entry : &unknown;
}

static char *
dup_variable (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_data_address_dup_name (get_address (table->data, table->keys[row]), TRUE);
}

static char *
dup_name (const StrataTable *table, gint64 id)
{
  const Locks *self = table->data;

  return strata_wait_names_dup_lock (&self->names, self->ids.pairs[id].a, (gint64) self->ids.pairs[id].b,
                                     g_array_index (self->locks, Lock, id).moment);
}

static const StrataTerm *
get_reason (const StrataTable *table, guint row)
{
  return &strata_wait_reasons[g_array_index (((const Locks *) table->data)->locks, Lock, table->keys[row]).reason];
}

static char *
dup_reason_id (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_reason (table, row)->id);
}

static char *
dup_reason_title (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (_ (get_reason (table, row)->title));
}

static char *
dup_holder (const StrataTable *table, const StrataColumn *column, guint row)
{
  const Locks *self = table->data;

  return strata_main_doing_describe (&self->holders[table->keys[row]], &self->names.sites);
}

static char *
dup_site (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_sites_describe (&((const Locks *) table->data)->sites, get_stack (table, table->keys[row]));
}

static char *
dup_filter (const StrataTable *table, gint64 id)
{
  StrataPair pair = ((const Locks *) table->data)->ids.pairs[id];
  GString *filter = g_string_new ("KIND == 'wait'");

  g_string_append_printf (filter, " && ADDRESS == 0x%" G_GINT64_MODIFIER "x", pair.b);
  if (strata_table_get_profile (table)->processes->len > 1)
    g_string_append_printf (filter, " && PROCESS_INDEX == %u", (guint) pair.a);
  return g_string_free (filter, FALSE);
}

/* Addresses change from run to run, so a lock without a name is identified by the call and function that wait for
 * it. */
static char *
dup_identity (const StrataTable *table, gint64 id)
{
  const StrataSites *sites = &((const Locks *) table->data)->sites;
  guint32 stack = get_stack (table, id), site = strata_sites_find (sites, stack);
  const char *call = strata_sites_get_call (sites, stack);
  char *variable = strata_data_address_dup_name (get_address (table->data, id), TRUE);

  if (variable != NULL)
    return variable;
  return g_strconcat (call != NULL ? call : "", "\n",
                      site != STRATA_ROOT_NODE ? strata_sites_get_function (sites, site) : NULL, NULL);
}

static char *
dup_location (const StrataTable *table, gint64 id)
{
  return strata_sites_dup_location (&((const Locks *) table->data)->sites, get_stack (table, id));
}

static guint32
get_process (const StrataTable *table, gint64 id)
{
  return ((const Locks *) table->data)->ids.pairs[id].a;
}

/* Ids depend on the order in which the cores reached the events, so rows are sorted by process and address. */
static int
compare_ids (gconstpointer a, gconstpointer b, gpointer data)
{
  const StrataInterner *ids = data;
  StrataPair first = ids->pairs[*(const gint64 *) a], second = ids->pairs[*(const gint64 *) b];

  return first.a != second.a ? (first.a > second.a) - (first.a < second.a)
                             : (first.b > second.b) - (first.b < second.b);
}

static StrataColumn *
add_metric (StrataTable *table, const char *id, gboolean recorded)
{
  StrataColumn *column =
      strata_table_take_metric (table, strata_profile_find_metric (strata_table_get_profile (table), id),
                                STRATA_FLAVOR_NONE, recorded ? g_new0 (gint64, table->n_rows + 1) : NULL);

  column->flags = STRATA_COLUMN_METRIC;
  return column;
}

/* Threads that are parked wait longest of all, so contention comes first. */
static void
add_contention (StrataTable *table)
{
  const Locks *self = table->data;
  StrataColumn *contended = strata_table_add_column (table, "contended", _ ("Contended"), STRATA_UNIT_NS, 0);

  contended->values[table->n_rows] = 0;
  for (guint row = 0; row < table->n_rows; row++)
    contended->values[table->n_rows] += contended->values[row] =
        g_array_index (self->locks, Lock, table->keys[row]).contended;
  strata_table_add_text (table, "reason", _ ("Kind"), 0, dup_reason_id)->dup_label = dup_reason_title;
  if (contended->values[table->n_rows] > 0)
    table->sort = contended;
}

static gboolean
add_holders (StrataTable *table, GCancellable *cancellable, GError **error)
{
  Locks *self = table->data;
  g_autoptr (GArray) holdings = strata_list_holdings (table->query, cancellable, error);
  g_auto (StrataDoingTally) tally = { 0 };

  for (guint i = 0; holdings != NULL && i < holdings->len; i++)
    {
      const StrataHolding *holding = &g_array_index (holdings, StrataHolding, i);
      guint32 id = strata_interner_find (&self->ids, holding->process, holding->address);

      if (id != STRATA_NONE)
        strata_doing_tally_add (&tally, id, holding->stack, holding->time);
    }
  self->holders = strata_doing_tally_finish (&tally, &self->names.sites, NULL, self->ids.len);
  if (strata_profile_has_wakers (strata_table_get_profile (table)))
    strata_table_add_text (table, "holder", _ ("Holders In"), 0, dup_holder);
  return holdings != NULL;
}

static void
add_columns (StrataTable *table, gboolean recorded)
{
  const Locks *self = table->data;
  StrataColumn *time = add_metric (table, "sync", recorded), *count = add_metric (table, "syncn", recorded);
  const StrataProfile *profile = strata_table_get_profile (table);
  StrataColumn *longest =
      strata_table_add_column (table, "longest", _ ("Longest Wait"), STRATA_UNIT_NS, STRATA_COLUMN_NO_SHARE);
  StrataColumn *threads =
      strata_table_add_column (table, "threads", _ ("Threads"), STRATA_UNIT_COUNT, STRATA_COLUMN_NO_SHARE);
  StrataColumn *address = strata_table_add_column (table, "address", _ ("Address"), STRATA_UNIT_ADDRESS,
                                                   STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN);
  g_autofree guint32 *n_waiters = g_new0 (guint32, table->n_rows + 1);
  guint total = table->n_rows;

  for (guint i = 0; i < self->waiters.len; i++)
    n_waiters[self->waiters.pairs[i].a]++;
  for (guint row = 0; row < table->n_rows; row++)
    {
      const Lock *lock = &g_array_index (self->locks, Lock, table->keys[row]);

      time->values[total] += time->values[row] = lock->time;
      gboolean is_counted = strata_profile_measures (profile, get_process (table, table->keys[row]),
                                                     strata_profile_get_metric_index (profile, count->metric));

      count->values[row] = is_counted ? lock->count : STRATA_NOT_RECORDED;
      count->values[total] += is_counted ? lock->count : 0;
      longest->values[row] = lock->count > 0 ? lock->longest : STRATA_NOT_RECORDED;
      longest->values[total] = MAX (longest->values[total], longest->values[row]);
      threads->values[row] = n_waiters[table->keys[row]];
      address->values[row] = (gint64) self->ids.pairs[table->keys[row]].b;
    }
  if (!strata_query_measures (table->query, count->metric))
    count->values[total] = STRATA_NOT_RECORDED;
  table->sort = time;
  if (recorded && strata_profile_has_field (strata_table_get_profile (table), STRATA_WAIT_KINDS, STRATA_FIELD_REASON))
    add_contention (table);
  strata_table_add_text (table, "site", _ ("Longest Wait In"), 0, dup_site);
  strata_table_add_text (table, "variable", _ ("Variable"), STRATA_COLUMN_HIDDEN, dup_variable);
  strata_table_add_process (table, get_process);
}

static StrataTable *
compute_locks (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind lock_rows = { STRATA_SUBJECT_LOCK, dup_name,  dup_filter,
                                           dup_identity,        get_stack, dup_location };
  const StrataEvents *events = strata_query_get_events (request->query, STRATA_KIND_WAIT, 0);
  Locks *self = g_new0 (Locks, 1);

  g_mutex_init (&self->mutex);
  self->locks = g_array_new (FALSE, TRUE, sizeof (Lock));
  if (!strata_scan (request->query, events, NULL, add_waits, self, request->cancellable, error))
    {
      locks_free (self);
      return NULL;
    }

  StrataTable *table = strata_table_new (request->query, &lock_rows, self->ids.len);
  table->data = self;
  table->destroy_data = locks_free;
  g_qsort_with_data (table->keys, (int) table->n_rows, sizeof (gint64), compare_ids, &self->ids);
  add_columns (table, events != NULL && strata_query_records_kind (request->query, STRATA_KIND_WAIT));
  if (table->n_rows == 0)
    return table;

  if (!strata_wait_names_init (&self->names, request->query, request->cancellable, error)
      || !add_holders (table, request->cancellable, error))
    {
      strata_table_unref (table);
      return NULL;
    }
  self->sites = strata_sites_for (request->query, STRATA_WAIT_KINDS);
  for (guint id = 0; id < table->n_rows; id++)
    strata_sites_prepare (&self->sites, get_stack (table, id));
  return table;
}

const StrataView strata_locks_view = { "locks", N_ ("Locks"), STRATA_SECTION_WAITS, STRATA_WAIT_KINDS, compute_locks };
