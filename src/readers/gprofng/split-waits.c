#include "readers/gprofng/split-waits.h"

/* The recorder polls a thread this often, in ns. Between two polls it only estimates the order of the spans. */
#define POLL_PERIOD 10000000
#define MAX_PENDING 4

typedef struct
{
  gint64 fields[STRATA_N_FIELDS];
} Span;

/* A thread's latest spans since it last ran, oldest first and without gaps. A later piece may continue any of them. */
typedef struct
{
  Span spans[MAX_PENDING];
  guint n_spans;
} PendingSpans;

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
write_oldest (StrataChunkBuilder *builder, PendingSpans *pending, guint n_spans)
{
  for (guint i = 0; i < n_spans; i++)
    write_span (builder, &pending->spans[i]);
  pending->n_spans -= n_spans;
  memmove (pending->spans, pending->spans + n_spans, pending->n_spans * sizeof (Span));
}

/* The CPU is not compared, because the last piece has the one that the thread woke up on. */
static gboolean
is_same_wait (const Span *a, const Span *b)
{
  return ACTIVITY (a) == ACTIVITY (b) && a->fields[STRATA_FIELD_STACK] == b->fields[STRATA_FIELD_STACK]
         && a->fields[STRATA_FIELD_ADDRESS] == b->fields[STRATA_FIELD_ADDRESS];
}

/* A thread cannot leave a wait and come back to it without running. So brief waits that seem to lie between two pieces
 * of one wait really came before or after it. Returns the index of the earlier piece, or MAX_PENDING if there is none.
 */
static guint
find_earlier_piece (const PendingSpans *pending, const Span *piece)
{
  gint64 between = 0;

  for (guint i = pending->n_spans; i-- > 0 && between <= POLL_PERIOD;)
    {
      if (is_same_wait (&pending->spans[i], piece))
        return i;
      if (ACTIVITY (&pending->spans[i]) == STRATA_ACTIVITY_WAIT_CPU || ACTIVITY (piece) == STRATA_ACTIVITY_WAIT_CPU)
        break;
      between += LENGTH (&pending->spans[i]);
    }
  return MAX_PENDING;
}

/* The spans in between change places with the shorter of the two pieces. */
static void
join (PendingSpans *pending, guint index, const Span *piece)
{
  Span whole = pending->spans[index];
  gboolean stays = LENGTH (&whole) >= LENGTH (piece);

  for (guint i = index + 1; i < pending->n_spans; i++)
    END (&pending->spans[i]) += stays ? LENGTH (piece) : -LENGTH (&whole);
  END (&whole) = stays ? END (&whole) + LENGTH (piece) : END (piece);
  LENGTH (&whole) += LENGTH (piece);
  if (!stays)
    memmove (pending->spans + index, pending->spans + index + 1, (pending->n_spans - index - 1) * sizeof (Span));
  pending->spans[stays ? index : pending->n_spans - 1] = whole;
}

static void
add_span (StrataChunkBuilder *builder, PendingSpans *pending, const Span *span)
{
  gboolean runs = strata_activity_is_on_cpu (ACTIVITY (span));

  if (pending->n_spans > 0 && (runs || END (&pending->spans[pending->n_spans - 1]) != END (span) - LENGTH (span)))
    write_oldest (builder, pending, pending->n_spans);

  guint earlier = find_earlier_piece (pending, span);
  if (runs)
    write_span (builder, span);
  else if (earlier < MAX_PENDING)
    join (pending, earlier, span);
  else
    {
      write_oldest (builder, pending, pending->n_spans == MAX_PENDING);
      pending->spans[pending->n_spans++] = *span;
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
strata_split_waits_join (const StrataExperiment *experiment)
{
  const StrataEvents *events = strata_profile_find_events (experiment->profile, STRATA_KIND_CLOCK);
  guint first = events->chunks->len, n_threads = experiment->profile->threads->len - experiment->first_thread;

  while (first > 0 && ((const StrataChunk *) events->chunks->pdata[first - 1])->process == experiment->process)
    first--;

  guint n_chunks = events->chunks->len - first;
  g_autoptr (StrataChunkBuilder) builder =
      strata_chunk_builder_new (events->chunks, experiment->process, events->fields);
  g_autofree PendingSpans *threads = g_new0 (PendingSpans, n_threads + 1);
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
