#include "readers/gprofng/whole-waits.h"

/* Within one look at a thread, the recorder only estimates the order of its spans. */
#define LOOK_PERIOD 10000000
#define MAX_HELD 4

typedef struct
{
  gint64 fields[STRATA_N_FIELDS];
} Span;

/* A thread's latest spans since it last ran, oldest first and without gaps. A later piece may continue any of them. */
typedef struct
{
  Span spans[MAX_HELD];
  guint n_spans;
} Held;

#define END(span) ((span)->fields[STRATA_FIELD_TIME])
#define LENGTH(span) ((span)->fields[STRATA_FIELD_DURATION])
#define ACTIVITY(span) ((span)->fields[STRATA_FIELD_CATEGORY])

static void
write_span (StrataChunkBuilder *builder, const Span *span)
{
  for (StrataFields left = builder->fields; left != 0; left &= left - 1)
    strata_chunk_builder_set (builder, __builtin_ctz (left), span->fields[__builtin_ctz (left)]);
  strata_chunk_builder_next (builder);
}

static void
write_oldest (StrataChunkBuilder *builder, Held *held, guint n_spans)
{
  for (guint i = 0; i < n_spans; i++)
    write_span (builder, &held->spans[i]);
  held->n_spans -= n_spans;
  memmove (held->spans, held->spans + n_spans, held->n_spans * sizeof (Span));
}

/* The CPU does not count: the last piece has the one that the thread woke up on. */
static gboolean
is_same_wait (const Span *a, const Span *b)
{
  return ACTIVITY (a) == ACTIVITY (b) && a->fields[STRATA_FIELD_STACK] == b->fields[STRATA_FIELD_STACK]
         && a->fields[STRATA_FIELD_ADDRESS] == b->fields[STRATA_FIELD_ADDRESS];
}

/* A thread cannot leave a wait and come back to it without running. So brief waits that seem to lie between two pieces
 * of one came before or after it. Returns the index of the earlier piece, or MAX_HELD if there is none. */
static guint
find_earlier_piece (const Held *held, const Span *piece)
{
  gint64 between = 0;

  for (guint i = held->n_spans; i-- > 0 && between <= LOOK_PERIOD;)
    {
      if (is_same_wait (&held->spans[i], piece))
        return i;
      if (ACTIVITY (&held->spans[i]) == STRATA_ACTIVITY_WAIT_CPU || ACTIVITY (piece) == STRATA_ACTIVITY_WAIT_CPU)
        break;
      between += LENGTH (&held->spans[i]);
    }
  return MAX_HELD;
}

/* The spans in between change places with the shorter of the two pieces. */
static void
join (Held *held, guint index, const Span *piece)
{
  Span whole = held->spans[index];
  gboolean stays = LENGTH (&whole) >= LENGTH (piece);

  for (guint i = index + 1; i < held->n_spans; i++)
    END (&held->spans[i]) += stays ? LENGTH (piece) : -LENGTH (&whole);
  END (&whole) = stays ? END (&whole) + LENGTH (piece) : END (piece);
  LENGTH (&whole) += LENGTH (piece);
  if (!stays)
    memmove (held->spans + index, held->spans + index + 1, (held->n_spans - index - 1) * sizeof (Span));
  held->spans[stays ? index : held->n_spans - 1] = whole;
}

static void
add_span (StrataChunkBuilder *builder, Held *held, const Span *span)
{
  gboolean runs = strata_activity_is_on_cpu (ACTIVITY (span));

  if (held->n_spans > 0 && (runs || END (&held->spans[held->n_spans - 1]) != END (span) - LENGTH (span)))
    write_oldest (builder, held, held->n_spans);

  guint earlier = find_earlier_piece (held, span);
  if (runs)
    write_span (builder, span);
  else if (earlier < MAX_HELD)
    join (held, earlier, span);
  else
    {
      write_oldest (builder, held, held->n_spans == MAX_HELD);
      held->spans[held->n_spans++] = *span;
    }
}

static Span
read_span (const StrataChunk *chunk, StrataFields fields, guint row)
{
  Span span = { 0 };

  for (; fields != 0; fields &= fields - 1)
    span.fields[__builtin_ctz (fields)] = strata_chunk_get (chunk, __builtin_ctz (fields), row);
  return span;
}

StrataRange
strata_whole_waits_join (const StrataExperiment *experiment)
{
  const StrataEvents *events = strata_profile_find_events (experiment->profile, STRATA_KIND_CLOCK);
  guint first = events->chunks->len, n_threads = experiment->profile->threads->len - experiment->first_thread;

  while (first > 0 && ((const StrataChunk *) events->chunks->pdata[first - 1])->process == experiment->process)
    first--;

  guint n_chunks = events->chunks->len - first;
  g_autoptr (StrataChunkBuilder) builder =
      strata_chunk_builder_new (events->chunks, experiment->process, events->fields);
  g_autofree Held *threads = g_new0 (Held, n_threads + 1);
  StrataRange covered = { G_MAXINT64, G_MININT64 };
  for (guint i = first; i < first + n_chunks; i++)
    {
      const StrataChunk *chunk = events->chunks->pdata[i];

      for (guint row = 0; row < chunk->n_events; row++)
        {
          Span span = read_span (chunk, events->fields, row);

          covered = (StrataRange){ MIN (covered.start, END (&span) - LENGTH (&span)), MAX (covered.end, END (&span)) };
          add_span (builder, &threads[span.fields[STRATA_FIELD_THREAD] - experiment->first_thread], &span);
        }
    }
  for (guint i = 0; i < n_threads; i++)
    write_oldest (builder, &threads[i], threads[i].n_spans);
  strata_chunk_builder_flush (builder);
  g_ptr_array_remove_range (events->chunks, first, n_chunks);
  return n_chunks > 0 ? covered : (StrataRange){ 0 };
}
