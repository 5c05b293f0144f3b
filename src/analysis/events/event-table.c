#include "analysis/events/event-table.h"

#include "analysis/events/event-text.h"
#include "analysis/query/call-sites.h"
#include "analysis/query/scan.h"
#include "base/sort.h"
#include "profile/heap-size.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  StrataEvents events; /* all in memory: the profile's own chunks, or copies of those that are read on demand */
  StrataSites sites;
} Listing;

typedef struct
{
  GBytes **rows; /* for each chunk, the guint16 rows that pass; NULL for none */
  int *stacks;   /* for each stack id, whether any listed event has it */
  int n_events;
  Listing *listing;
} Gathering;

static void
listing_free (gpointer data)
{
  Listing *self = data;

  g_clear_pointer (&self->events.chunks, g_ptr_array_unref);
  g_free (self);
}

static void
chunk_free (gpointer chunk)
{
  if (chunk != NULL)
    strata_chunk_free (chunk);
}

static Listing *
listing_new (const StrataEvents *events)
{
  Listing *self = g_new0 (Listing, 1);

  if (events == NULL)
    return self;
  self->events = (StrataEvents){ events->kind, events->fields };
  self->events.chunks =
      events->load == NULL ? g_ptr_array_ref (events->chunks) : g_ptr_array_new_with_free_func (chunk_free);
  if (events->load != NULL)
    g_ptr_array_set_size (self->events.chunks, (int) events->chunks->len);
  return self;
}

static StrataEvent
read_event (const StrataTable *table, gint64 id)
{
  return strata_event_read (strata_table_get_profile (table), &((const Listing *) table->data)->events, id);
}

static char *
dup_name (const StrataTable *table, gint64 id)
{
  StrataEvent event = read_event (table, id);
  const char *file = strata_event_get_file (&event);

  return g_strjoin (" · ", strata_event_get_title (&event), file, NULL);
}

static char *
dup_label (const StrataTable *table, gint64 id)
{
  StrataEvent event = read_event (table, id);

  return g_strjoin (" · ", strata_event_get_title (&event), strata_event_get_file_label (&event), NULL);
}

static char *
dup_filter (const StrataTable *table, gint64 id)
{
  StrataEvent event = read_event (table, id);

  return g_strdup_printf ("KIND == '%s' && THREAD_INDEX == %u && TSTAMP == %" G_GINT64_FORMAT,
                          strata_kinds[event.kind].id, (guint) event.fields[STRATA_FIELD_THREAD],
                          event.fields[STRATA_FIELD_TIME]);
}

static guint32
get_stack (const StrataTable *table, gint64 id)
{
  StrataEvent event = read_event (table, id);

  return strata_event_get_stack (&event, strata_query_get_settings (table->query));
}

static char *
dup_location (const StrataTable *table, gint64 id)
{
  return strata_sites_dup_location (&((const Listing *) table->data)->sites, get_stack (table, id));
}

static const StrataRowKind event_rows = { STRATA_SUBJECT_OTHER,  dup_name, dup_filter, NULL, get_stack, dup_location,
                                          .dup_label = dup_label };

const StrataEvents *
strata_table_get_listed_events (const StrataTable *table)
{
  return table->row_kind == &event_rows ? &((const Listing *) table->data)->events : NULL;
}

static char *
dup_thread (const StrataTable *table, const StrataColumn *column, guint row)
{
  StrataEvent event = read_event (table, table->keys[row]);

  return g_strdup (strata_event_get_thread (&event));
}

static char *
dup_thread_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  StrataEvent event = read_event (table, table->keys[row]);

  return g_strdup (strata_event_get_thread_label (&event));
}

static char *
dup_estimate_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  return column->values[row] != 0 ? g_strdup (_ ("estimated")) : NULL;
}

static char *
dup_site (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_sites_describe (&((const Listing *) table->data)->sites, get_stack (table, table->keys[row]));
}

/* Outermost first, joined by semicolons as flame graph tools take it. */
static char *
dup_stack (const StrataTable *table, const StrataColumn *column, guint row)
{
  const StrataSites *sites = &((const Listing *) table->data)->sites;
  guint32 node = strata_paths_get_node (sites->paths, get_stack (table, table->keys[row]));
  guint depth = strata_paths_get_depth (sites->paths, node);
  g_autofree const char **names = g_new0 (const char *, depth + 1);

  for (; depth > 0; node = strata_paths_get_parent (sites->paths, node))
    names[--depth] = strata_sites_get_function (sites, node);
  return g_strjoinv (";", (char **) names);
}

static void
gather (StrataBatch *batch, gpointer data)
{
  Gathering *gathering = data;
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);

  if (batch->events->load != NULL)
    g_ptr_array_index (gathering->listing->events.chunks, batch->chunk_index) =
        batch->events->load (batch->chunk_index, batch->events->load_data);
  gathering->rows[batch->chunk_index] = g_bytes_new (batch->rows, batch->n_events * sizeof *batch->rows);
  g_atomic_int_add (&gathering->n_events, (int) batch->n_events);
  for (guint i = 0; i < batch->n_events; i++)
    if (!g_atomic_int_get (&gathering->stacks[stacks[i]]))
      g_atomic_int_set (&gathering->stacks[stacks[i]], TRUE);
}

gboolean
strata_events_are_wanted (const StrataSettings *settings, StrataKind kind)
{
  return strata_settings_has (settings, STRATA_SETTING_EVENT_KIND, "auto")
         || strata_settings_has (settings, STRATA_SETTING_EVENT_KIND, strata_kinds[kind].id);
}

static StrataKinds
get_wanted_kinds (const StrataSettings *settings)
{
  StrataKinds kinds = 0;

  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    if (kind != STRATA_KIND_VALUE && strata_events_are_wanted (settings, kind))
      kinds |= STRATA_KIND_BIT (kind);
  return kinds;
}

const StrataEvents *
strata_events_choose (const StrataQuery *query)
{
  StrataKinds wanted = get_wanted_kinds (strata_query_get_settings (query));

  for (StrataKinds left = wanted; left != 0;)
    {
      /* Clock ticks have priority elsewhere, but single I/O calls are more worth reading. */
      StrataKind kind = left & STRATA_IO_KINDS ? STRATA_KIND_IO : strata_kinds_choose (left);
      const StrataEvents *events = strata_query_get_events (query, kind, STRATA_FIELD_BIT (STRATA_FIELD_TIME));

      if (wanted == STRATA_KIND_BIT (kind) || (events != NULL && events->chunks->len > 0))
        return events;
      left &= ~STRATA_KIND_BIT (kind);
    }
  return NULL;
}

static void
add_field (StrataTable *table, StrataField field, const char *id, const char *title, StrataUnit unit)
{
  const StrataEvents *events = strata_table_get_listed_events (table);

  if (!(events->fields & STRATA_FIELD_BIT (field)
        & (strata_kinds[events->kind].shown_fields | STRATA_FIELD_BIT (STRATA_FIELD_TIME))))
    return;

  gboolean is_amount = unit != STRATA_UNIT_TIME && unit != STRATA_UNIT_ADDRESS;
  StrataColumn *column =
      strata_table_add_column (table, id, title, unit, is_amount ? STRATA_COLUMN_NO_SHARE : STRATA_COLUMN_ATTRIBUTE);

  column->data = field;
  for (guint row = 0; row < table->n_rows; row++)
    column->values[row] = strata_events_get (events, table->keys[row], field);
}

StrataField
strata_events_get_column_field (const StrataColumn *column)
{
  if (column->dup_text != NULL)
    return column->dup_text == dup_thread ? STRATA_FIELD_THREAD : STRATA_FIELD_STACK;
  return column->values != NULL ? column->data : STRATA_N_FIELDS;
}

static void
add_estimates (StrataTable *table)
{
  const StrataEvents *events = strata_table_get_listed_events (table);

  if (events->kind != STRATA_KIND_CLOCK || !(events->fields & STRATA_FIELD_BIT (STRATA_FIELD_ESTIMATED)))
    return;

  StrataColumn *column =
      strata_table_add_column (table, "estimated", _ ("Edges"), STRATA_UNIT_NUMBER, STRATA_COLUMN_ATTRIBUTE);
  column->data = STRATA_FIELD_ESTIMATED;
  column->dup_label = dup_estimate_label;
  for (guint row = 0; row < table->n_rows; row++)
    column->values[row] = strata_events_get (events, table->keys[row], STRATA_FIELD_ESTIMATED);
}

static void
clear_unknown_lifetimes (StrataTable *table)
{
  const StrataProfile *profile = strata_table_get_profile (table);
  const StrataEvents *events = strata_table_get_listed_events (table);
  StrataColumn *column = strata_table_find_column (table, "lifetime");

  if (column == NULL)
    return;

  g_autofree guint8 *known = g_new (guint8, profile->processes->len + 1);
  for (guint32 process = 0; process < profile->processes->len; process++)
    known[process] = strata_profile_knows_frees (profile, process);
  for (guint row = 0; row < table->n_rows; row++)
    {
      const StrataChunk *chunk = events->chunks->pdata[STRATA_EVENT_CHUNK (table->keys[row])];

      if (chunk != NULL && !known[chunk->process])
        column->values[row] = STRATA_NOT_RECORDED;
    }
}

static void
add_columns (StrataTable *table, StrataKind kind)
{
  StrataUnit unit = strata_kinds[kind].amount_unit;
  gboolean has_sizes = unit == STRATA_UNIT_BYTES;

  add_field (table, STRATA_FIELD_TIME, "time", _ ("Time"), STRATA_UNIT_TIME);
  add_field (table, STRATA_FIELD_LIFETIME, "lifetime", _ ("Lifetime"), STRATA_UNIT_NS);
  clear_unknown_lifetimes (table);
  add_field (table, STRATA_FIELD_DURATION, "duration", _ ("Duration"), STRATA_UNIT_NS);
  add_field (table, STRATA_FIELD_AMOUNT, has_sizes ? "size" : "weight", has_sizes ? _ ("Size") : _ ("Weight"), unit);
  add_field (table, STRATA_FIELD_ADDRESS, "address", _ ("Address"), STRATA_UNIT_ADDRESS);
  strata_table_add_text (table, "thread", _ ("Thread"), 0, dup_thread)->dup_label = dup_thread_label;
  strata_table_add_text (table, "site", _ ("Called From"), 0, dup_site);
  strata_table_add_text (table, "stack", _ ("Stack"), STRATA_COLUMN_HIDDEN, dup_stack);
  add_estimates (table);
}

/* Events of one moment keep the order in which they were recorded. */
static StrataTable *
list_events (const StrataViewRequest *request, const StrataEvents *events, Gathering *gathering, GError **error)
{
  guint n_chunks = events != NULL ? events->chunks->len : 0, n_entries = 0;
  g_autofree GBytes **chunk_rows = gathering->rows = g_new0 (GBytes *, n_chunks + 1);
  gboolean finished = strata_scan (request->query, events, NULL, gather, gathering, request->cancellable, error);
  g_autofree StrataSortEntry *entries = g_new (StrataSortEntry, gathering->n_events + 1);

  for (guint chunk = 0; chunk < n_chunks; chunk++)
    {
      g_autoptr (GBytes) bytes = chunk_rows[chunk];
      gsize size = 0;
      const guint16 *rows = bytes != NULL && finished ? g_bytes_get_data (bytes, &size) : NULL;

      for (guint i = 0; i < size / sizeof *rows; i++)
        {
          StrataEventId id = STRATA_EVENT_ID (chunk, rows[i]);

          entries[n_entries++] =
              (StrataSortEntry){ strata_events_get (&gathering->listing->events, id, STRATA_FIELD_TIME), id };
        }
    }
  if (!finished)
    return NULL;
  strata_sort_entries (entries, n_entries);

  StrataTable *table = strata_table_new (request->query, &event_rows, n_entries);
  for (guint row = 0; row < n_entries; row++)
    table->keys[row] = (gint64) entries[row].item;
  return table;
}

static StrataTable *
list_given_events (StrataQuery *query, const StrataEvents *events, const GArray *ids, Gathering *gathering)
{
  StrataTable *table = strata_table_new (query, &event_rows, ids->len);
  const StrataEvents *own = &gathering->listing->events;

  g_assert (events != NULL || ids->len == 0);
  for (guint row = 0; row < ids->len; row++)
    {
      StrataEventId id = g_array_index (ids, StrataEventId, row);
      StrataChunk **chunk = (StrataChunk **) &own->chunks->pdata[STRATA_EVENT_CHUNK (id)];

      if (*chunk == NULL)
        *chunk = events->load (STRATA_EVENT_CHUNK (id), events->load_data);
      table->keys[row] = (gint64) id;
      if (*chunk != NULL)
        gathering
            ->stacks[strata_events_get (own, id,
                                        strata_stack_field (strata_query_get_profile (query),
                                                            strata_query_get_settings (query), (*chunk)->process))] =
            TRUE;
    }
  return table;
}

/* Lists the events of @ids, or with NULL all that the query keeps. */
static StrataTable *
compute_events (const StrataViewRequest *request, const GArray *ids, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (request->query);
  const StrataEvents *events = strata_events_choose (request->query);
  g_autofree int *stacks = g_new0 (int, profile->stacks.len);
  Listing *self = listing_new (events);
  Gathering gathering = { .stacks = stacks, .listing = self };
  StrataTable *table = ids != NULL ? list_given_events (request->query, events, ids, &gathering)
                                   : list_events (request, events, &gathering, error);

  if (table == NULL)
    {
      listing_free (self);
      return NULL;
    }
  table->data = self;
  table->destroy_data = listing_free;
  if (events == NULL)
    {
      table->kinds = get_wanted_kinds (strata_query_get_settings (request->query));
      return table;
    }

  if (strata_query_load_paths (request->query, request->cancellable, error) == NULL)
    {
      strata_table_unref (table);
      return NULL;
    }
  table->kinds = STRATA_KIND_BIT (events->kind);
  add_columns (table, events->kind);
  self->sites = strata_sites_for (request->query, table->kinds);
  for (guint32 stack = 0; stack < profile->stacks.len && !g_cancellable_is_cancelled (request->cancellable); stack++)
    if (stacks[stack])
      strata_sites_prepare (&self->sites, stack);
  return table;
}

StrataTable *
strata_events_compute_all (const StrataViewRequest *request, GError **error)
{
  return compute_events (request, NULL, error);
}

StrataTable *
strata_events_compute_listed (const StrataView *view, StrataQuery *query, const GArray *ids, GError **error)
{
  return strata_view_finish_table (view, compute_events (&(StrataViewRequest){ view, query }, ids, error), error);
}
