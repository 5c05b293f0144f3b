#include "analysis/events/event-text-order.h"

#include "analysis/events/event-table.h"
#include "analysis/table/order.h"

typedef struct
{
  StrataInterner classes;
  GArray *members; /* a StrataEventId for each class */
} ClassSet;

struct _StrataEventTextOrder
{
  StrataField field; /* the field that decides the text; STRATA_N_FIELDS for the name */
  ClassSet workers[STRATA_MAX_WORKERS];
  ClassSet all;
  guint32 *ranks; /* by class */
};

/* Fills @classes with the class of each event, and returns the number of events. An event's name depends on its call or
 * else its category, and on its file. */
static guint
get_classes (const StrataEventTextOrder *self, StrataBatch *batch, StrataPair *classes)
{
  const StrataProfile *profile = strata_query_get_profile (batch->query);
  guint n = batch->n_events;
  gboolean is_name = self->field == STRATA_N_FIELDS;
  const gint64 *values = strata_batch_get_field (batch, is_name ? STRATA_FIELD_CATEGORY : self->field);

  for (guint i = 0; i < n; i++)
    classes[i] = (StrataPair){ values[i], 0 };
  if (!is_name || batch->events->kind != STRATA_KIND_IO)
    return n;

  const gint64 *calls = strata_batch_get_field (batch, STRATA_FIELD_CALL);
  const gint64 *descriptors = strata_batch_get_field (batch, STRATA_FIELD_DESCRIPTOR);
  for (guint i = 0; i < n; i++)
    classes[i].b = (guint64) calls[i] << 32 | strata_profile_get_descriptor (profile, descriptors[i])->file;
  return n;
}

static void
class_set_add (ClassSet *self, StrataPair class, StrataEventId member)
{
  if (strata_interner_add (&self->classes, class.a, class.b) == self->members->len)
    g_array_append_val (self->members, member);
}

static void
class_set_clear (ClassSet *self)
{
  strata_interner_clear (&self->classes);
  g_array_unref (self->members);
}

static void
add_classes (StrataBatch *batch, gpointer data)
{
  StrataEventTextOrder *self = data;
  StrataPair classes[STRATA_CHUNK_SIZE];
  guint n = get_classes (self, batch, classes);

  for (guint i = 0; i < n; i++)
    class_set_add (&self->workers[batch->worker], classes[i], STRATA_EVENT_ID (batch->chunk_index, batch->rows[i]));
}

static void
find_classes (StrataEventTextOrder *self, StrataQuery *query)
{
  self->all.members = g_array_new (FALSE, FALSE, sizeof (StrataEventId));
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    self->workers[worker].members = g_array_new (FALSE, FALSE, sizeof (StrataEventId));
  strata_scan (query, strata_events_choose (query), NULL, add_classes, self, NULL, NULL);
  for (ClassSet *set = self->workers; set < self->workers + STRATA_MAX_WORKERS; set++)
    {
      for (guint i = 0; i < set->members->len; i++)
        class_set_add (&self->all, set->classes.pairs[i], g_array_index (set->members, StrataEventId, i));
      class_set_clear (set);
    }
}

StrataEventTextOrder *
strata_event_text_order_new (const StrataTable *headings, const StrataColumn *column, const char *search)
{
  StrataEventTextOrder *self = g_new0 (StrataEventTextOrder, 1);

  g_assert (strata_table_get_listed_events (headings) != NULL);
  self->field = column != NULL ? strata_events_get_column_field (column) : STRATA_N_FIELDS;
  find_classes (self, headings->query);

  g_autoptr (StrataTable) table =
      strata_events_compute_listed (headings->view, headings->query, self->all.members, NULL);
  const StrataColumn *own = column != NULL ? strata_table_find_keyed_column (table, &column->key) : NULL;
  StrataOrderSpec spec = { own != NULL ? STRATA_SORT_COLUMN : STRATA_SORT_NAME, own, TRUE, search };
  g_autoptr (StrataOrder) order = strata_order_compute (table, &spec, NULL, NULL);
  guint n_rows;
  const guint32 *rows = strata_order_get_children (order, STRATA_TOTAL_ROW, &n_rows);
  g_autofree char *previous = NULL;

  self->ranks = g_new (guint32, table->n_rows + 1);
  for (guint row = 0; row <= table->n_rows; row++)
    self->ranks[row] = STRATA_NONE;
  for (guint i = 0; i < n_rows; i++)
    {
      g_autofree char *before = previous;

      previous = own != NULL ? strata_table_format_cell (table, own, rows[i]) : strata_table_dup_label (table, rows[i]);
      /* Classes with equal texts share a rank, so that their events mix in the order of time. */
      self->ranks[rows[i]] = i > 0 && g_ascii_strcasecmp (before, previous) == 0 ? self->ranks[rows[i - 1]] : i;
    }
  return self;
}

void
strata_event_text_order_get_ranks (const StrataEventTextOrder *self, StrataBatch *batch, guint32 *ranks)
{
  StrataPair classes[STRATA_CHUNK_SIZE];
  guint n = get_classes (self, batch, classes);

  /* A file that is read on demand can have changed, and so have a new class. */
  for (guint i = 0; i < n; i++)
    {
      guint32 class = strata_interner_find (&self->all.classes, classes[i].a, classes[i].b);

      ranks[i] = self->ranks[MIN (class, self->all.classes.len)];
    }
}

void
strata_event_text_order_free (StrataEventTextOrder *self)
{
  class_set_clear (&self->all);
  g_free (self->ranks);
  g_free (self);
}
