#include "analysis/events/event-pages.h"

#include "analysis/events/event-table.h"
#include "analysis/events/event-text-order.h"
#include "analysis/query/scan.h"

/* The text format looks at the first page to learn which columns are empty, so even a small limit reads this many. */
#define SMALL_PAGE 4096
#define USUAL_PAGE 65536
/* Pages grow with the recording, so that the number of scans does not. */
#define MAX_PAGES 32

/* Where an event stands in the sorted order. No two events are equal. */
typedef struct
{
  gint64 key;
  gint64 time;
  StrataEventId id;
} Position;

struct _StrataEventPages
{
  StrataTable *headings;
  const StrataOrderSpec *spec;
  const StrataEvents *events;
  StrataField field;                /* the field to sort by, or STRATA_N_FIELDS */
  StrataEventTextOrder *text_order; /* the order of the texts to sort by, or NULL */
  StrataEventTextOrder *search;     /* tells which names match the search, or NULL */
  guint size;                       /* rows in a page */
  guint64 n_left;                   /* rows that the limit still allows */
  Position previous;                /* of the last event on the previous page */
  gboolean has_more;

  /* During a scan. */
  GMutex lock;
  GArray *positions; /* the earliest so far, in no order */
  Position bound;    /* events at or after this are known not to fit on the page */
};

static const Position first_position = { G_MININT64, G_MININT64, 0 },
                      last_position = { G_MAXINT64, G_MAXINT64, G_MAXUINT64 };

static inline gboolean
precedes (const Position *a, const Position *b)
{
  return a->key != b->key ? a->key < b->key : a->time != b->time ? a->time < b->time : a->id < b->id;
}

static int
compare_positions (gconstpointer a, gconstpointer b)
{
  return precedes (b, a) - precedes (a, b);
}

/* Quickselect: moves the position that sorting would put at index @wanted there, with all the earlier ones before
 * it. */
static void
select_position (Position *positions, gssize n, gssize wanted)
{
  for (gssize low = 0, high = n - 1; low < high;)
    {
      Position pivot = positions[g_random_int_range ((gint32) low, (gint32) high + 1)];
      gssize left = low, right = high;

      while (left <= right)
        if (precedes (&positions[left], &pivot))
          left++;
        else if (precedes (&pivot, &positions[right]))
          right--;
        else
          {
            Position swapped = positions[left];

            positions[left++] = positions[right];
            positions[right--] = swapped;
          }
      low = wanted > right ? left : low;
      high = wanted < left ? right : high;
    }
}

static void
drop_surplus (StrataEventPages *self)
{
  if (self->positions->len <= self->size)
    return;
  select_position ((Position *) self->positions->data, self->positions->len, self->size);
  self->bound = g_array_index (self->positions, Position, self->size);
  g_array_set_size (self->positions, self->size);
}

static Position
get_bound (StrataEventPages *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->bound;
}

/* Flipping the bits reverses the order, and cannot overflow. */
static gint64
get_key (const StrataEventPages *self, gint64 value)
{
  return self->spec->ascending ? value : ~value;
}

static void
collect_positions (StrataBatch *batch, gpointer data)
{
  StrataEventPages *self = data;
  Position bound = get_bound (self);
  g_autofree Position *kept = g_new (Position, batch->n_events);
  guint n_kept = 0;
  guint32 ranks[STRATA_CHUNK_SIZE], matches[STRATA_CHUNK_SIZE];
  const gint64 *times = strata_batch_get_field (batch, STRATA_FIELD_TIME);
  const gint64 *values = self->field != STRATA_N_FIELDS ? strata_batch_get_field (batch, self->field) : NULL;

  if (self->text_order != NULL)
    strata_event_text_order_get_ranks (self->text_order, batch, ranks);
  if (self->search != NULL)
    strata_event_text_order_get_ranks (self->search, batch, matches);
  for (guint i = 0; i < batch->n_events; i++)
    {
      Position position = { 0, times[i], STRATA_EVENT_ID (batch->chunk_index, batch->rows[i]) };

      if (values != NULL || self->text_order != NULL)
        position.key = get_key (self, values != NULL ? values[i] : ranks[i]);
      if (precedes (&position, &bound) && precedes (&self->previous, &position)
          && (self->search == NULL || matches[i] != STRATA_NONE))
        kept[n_kept++] = position;
    }

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_array_append_vals (self->positions, kept, n_kept);
  if (self->positions->len >= 2 * self->size)
    drop_surplus (self);
}

StrataEventPages *
strata_event_pages_new (StrataTable *headings, const StrataOrderSpec *spec)
{
  StrataEventPages *self = g_new0 (StrataEventPages, 1);
  const StrataEvents *events = strata_events_choose (headings->query);
  const StrataColumn *column = spec->by == STRATA_SORT_COLUMN ? spec->column : NULL;
  guint64 usual_size = MAX (events != NULL ? strata_events_count (events) / MAX_PAGES : 0, USUAL_PAGE);

  g_assert (strata_table_get_listed_events (headings) != NULL);
  *self = (StrataEventPages){ headings, spec, events, STRATA_N_FIELDS, .previous = first_position, .has_more = TRUE };
  self->n_left = spec->limit > 0 ? spec->limit : G_MAXUINT64;
  self->size = CLAMP (self->n_left, SMALL_PAGE, usual_size);
  g_mutex_init (&self->lock);
  if (spec->by == STRATA_SORT_NAME || (column != NULL && column->dup_text != NULL))
    self->text_order = strata_event_text_order_new (headings, column, NULL);
  else if (column != NULL)
    self->field = strata_events_get_column_field (column);
  if (spec->search != NULL && *spec->search != '\0')
    self->search = strata_event_text_order_new (headings, NULL, spec->search);
  return self;
}

void
strata_event_pages_free (StrataEventPages *self)
{
  g_clear_pointer (&self->text_order, strata_event_text_order_free);
  g_clear_pointer (&self->search, strata_event_text_order_free);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gboolean
strata_event_pages_has_more (const StrataEventPages *self)
{
  return self->has_more;
}

static StrataTable *
compute_page (StrataEventPages *self)
{
  g_autoptr (GArray) positions = self->positions = g_array_new (FALSE, FALSE, sizeof (Position));
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (StrataEventId));

  self->bound = last_position;
  strata_scan (self->headings->query, self->events, NULL, collect_positions, self, NULL, NULL);
  drop_surplus (self);
  g_array_sort (positions, compare_positions);
  for (guint i = 0; i < positions->len; i++)
    {
      self->previous = g_array_index (positions, Position, i);
      g_array_append_val (ids, self->previous.id);
    }
  self->has_more = precedes (&self->bound, &last_position) && self->n_left > positions->len;
  return strata_events_compute_listed (self->headings->view, self->headings->query, ids, NULL);
}

StrataOrder *
strata_event_pages_next (StrataEventPages *self)
{
  const StrataOrderSpec *wanted = self->spec;
  /* A derived metric exists only in a table, so sorting by one takes a single page with every event. */
  gboolean is_whole = wanted->by == STRATA_SORT_COLUMN && self->field == STRATA_N_FIELDS && self->text_order == NULL;
  StrataOrderSpec spec = is_whole ? *wanted : (StrataOrderSpec){ .limit = MIN (self->n_left, G_MAXUINT) };

  g_assert (self->has_more);
  self->has_more = FALSE;

  g_autoptr (StrataTable) table =
      is_whole ? strata_view_compute (self->headings->view, self->headings->query, NULL, NULL, NULL)
               : compute_page (self);
  /* Computing the headings has shown that the settings are valid. */
  g_assert (table != NULL);
  if (wanted->by == STRATA_SORT_COLUMN)
    table->sort = spec.column = strata_table_find_keyed_column (table, &wanted->column->key);
  self->n_left -= MIN (table->n_rows, self->n_left);
  return strata_order_compute (table, &spec, NULL, NULL);
}
