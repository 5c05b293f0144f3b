#include "output/trace-writer.h"

#include "analysis/views/experiment.h"
#include "output/json.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define N_SPAN_KINDS (STRATA_SPAN_LABEL + 1)

/* Each kind of span has a bit in a byte of named_spans. */
G_STATIC_ASSERT (N_SPAN_KINDS <= 8);

typedef struct
{
  guint32 function;
  gint64 start;
} Call;

typedef struct
{
  guint named_tracks;
  GArray *calls; /* Call, outermost first; NULL until it has had a stack */
  guint32 stack;
  gint64 end; /* of the latest stack */
} Thread;

struct _StrataTraceWriter
{
  StrataProfile *profile;
  StrataPaths *paths;
  StrataRange range;
  FILE *stream;
  gboolean has_entries;
  Thread *threads;
  guint8 *named_spans; /* by process: a bit for each kind */
  GArray *functions;   /* scratch */
};

static gboolean
has_own_track (StrataKind kind)
{
  return strata_kinds[kind].is_call && strata_kind_get_length_field (kind) == STRATA_FIELD_DURATION;
}

static guint
count_tracks_before (StrataKind end)
{
  guint count = STRATA_TRACE_TRACK_STACK + 1;

  for (StrataKind kind = 0; kind < end; kind++)
    count += has_own_track (kind);
  return count;
}

StrataTraceTrack
strata_trace_track_for_kind (StrataKind kind)
{
  return has_own_track (kind) ? count_tracks_before (kind) : STRATA_TRACE_TRACK_STATE;
}

static StrataTerm
get_track_term (StrataTraceTrack track)
{
  StrataKind kind = 0;

  if (track == STRATA_TRACE_TRACK_STATE)
    return (StrataTerm){ "state", N_ ("State") };
  if (track == STRATA_TRACE_TRACK_STACK)
    return (StrataTerm){ "stack", N_ ("Stack") };
  while (strata_trace_track_for_kind (kind) != track)
    kind++;
  return (StrataTerm){ strata_kinds[kind].id, strata_kinds[kind].title };
}

/* The format counts in microseconds. */
static void
write_time (const char *key, gint64 ns, FILE *stream)
{
  fprintf (stream, ",\"%s\":%s%" G_GINT64_FORMAT ".%03d", key, ns < 0 ? "-" : "", ABS (ns / 1000),
           (int) ABS (ns % 1000));
}

/* The file has our index of a process instead of its pid, because an exec keeps its pid, and runs that are summed
 * repeat their ranks. */
void
strata_trace_writer_start_entry (StrataTraceWriter *self, char phase, const char *name, guint32 process, gint64 time)
{
  fprintf (self->stream, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"name\":", self->has_entries ? "," : "", phase, process + 1);
  strata_json_write_string (name, self->stream);
  write_time ("ts", time, self->stream);
  self->has_entries = TRUE;
}

static void
write_name (StrataTraceWriter *self, const char *what, guint32 process, guint64 tid, const char *name)
{
  strata_trace_writer_start_entry (self, 'M', what, process, 0);
  fprintf (self->stream, ",\"tid\":%" G_GUINT64_FORMAT ",\"args\":{\"name\":", tid);
  strata_json_write_string (name, self->stream);
  fputs ("}}", self->stream);
}

StrataTraceWriter *
strata_trace_writer_new (StrataQuery *query, FILE *stream)
{
  StrataProfile *profile = strata_query_get_profile (query);
  StrataTraceWriter *self = g_new (StrataTraceWriter, 1);

  *self = (StrataTraceWriter){ profile,
                               strata_query_get_paths (query),
                               strata_query_get_range (query),
                               stream,
                               FALSE,
                               g_new0 (Thread, profile->threads->len + 1),
                               g_new0 (guint8, profile->processes->len + 1),
                               g_array_new (FALSE, FALSE, sizeof (guint32)) };
  for (guint32 process = 0; process < profile->processes->len; process++)
    {
      const StrataProcess *record = strata_profile_get_process (profile, process);
      const char *program = strata_query_name_program (query, process);
      g_autofree char *name = g_strjoin (" · ", strata_profile_get_process_label (profile, process),
                                         g_strcmp0 (program, record->name) != 0 ? program : NULL, NULL);

      write_name (self, "process_name", process, 0, name);
    }
  return self;
}

static void
start_on_track (StrataTraceWriter *self, guint32 process, guint64 tid, const char *category, const char *name,
                StrataRange range)
{
  gint64 start = CLAMP (range.start, self->range.start, self->range.end);

  strata_trace_writer_start_entry (self, 'X', name, process, start);
  write_time ("dur", CLAMP (range.end, start, self->range.end) - start, self->stream);
  fprintf (self->stream, ",\"tid\":%" G_GUINT64_FORMAT ",\"cat\":\"%s\"", tid, category);
}

/* Tracks are numbered past the processes, since a viewer takes a tid that equals the pid for the main thread. */
static guint64
get_tid (const StrataTraceWriter *self, guint64 track)
{
  return self->profile->processes->len + 1 + track;
}

static guint64
get_thread_tid (const StrataTraceWriter *self, guint32 thread, StrataTraceTrack track)
{
  return get_tid (self, (guint64) thread * count_tracks_before (STRATA_N_KINDS) + track);
}

void
strata_trace_writer_start_on_states (StrataTraceWriter *self, char phase, const char *name, guint32 thread, gint64 time)
{
  strata_trace_writer_start_entry (self, phase, name, strata_profile_get_thread (self->profile, thread)->process, time);
  fprintf (self->stream, ",\"tid\":%" G_GUINT64_FORMAT, get_thread_tid (self, thread, STRATA_TRACE_TRACK_STATE));
}

void
strata_trace_writer_start_slice (StrataTraceWriter *self, guint32 thread, StrataTraceTrack track, const char *name,
                                 StrataRange range)
{
  StrataTerm term = get_track_term (track);
  const StrataThread *record = strata_profile_get_thread (self->profile, thread);
  guint64 tid = get_thread_tid (self, thread, track);

  if (!(self->threads[thread].named_tracks & 1u << track))
    {
      g_autofree char *title =
          g_strdup_printf ("%s · %s", strata_profile_get_thread_label (self->profile, thread), _ (term.title));

      write_name (self, "thread_name", record->process, tid, title);
      self->threads[thread].named_tracks |= 1u << track;
    }
  start_on_track (self, record->process, tid, term.id, name, range);
}

void
strata_trace_writer_start_span (StrataTraceWriter *self, const StrataSpan *span, const char *name)
{
  guint64 tid = get_tid (self, (guint64) self->profile->threads->len * count_tracks_before (STRATA_N_KINDS)
                                   + (guint64) span->process * N_SPAN_KINDS + span->kind);

  if (!(self->named_spans[span->process] & 1u << span->kind))
    write_name (self, "thread_name", span->process, tid, name);
  self->named_spans[span->process] |= 1u << span->kind;
  start_on_track (self, span->process, tid, "span", span->name != NULL ? span->name : name,
                  (StrataRange){ span->start, span->end });
}

/* Outer calls come first, which is how a viewer orders slices that start and end together. */
static void
end_calls (StrataTraceWriter *self, guint32 index, guint depth)
{
  Thread *thread = &self->threads[index];

  for (guint i = depth; i < thread->calls->len; i++)
    {
      Call call = g_array_index (thread->calls, Call, i);

      strata_trace_writer_start_slice (self, index, STRATA_TRACE_TRACK_STACK,
                                       strata_paths_get_function_name (self->paths, call.function),
                                       (StrataRange){ call.start, thread->end });
      fputc ('}', self->stream);
    }
  g_array_set_size (thread->calls, depth);
}

static void
change_stack (StrataTraceWriter *self, guint32 index, guint32 stack, gint64 time)
{
  GArray *calls = self->threads[index].calls, *inside_out = g_array_set_size (self->functions, 0);
  guint depth = 0;

  for (guint32 node = strata_paths_get_node (self->paths, stack); node != STRATA_ROOT_NODE;
       node = strata_paths_get_parent (self->paths, node))
    if (strata_paths_is_call (self->paths, node))
      g_array_append_vals (inside_out, &(guint32){ strata_paths_get_function (self->paths, node) }, 1);

  while (depth < MIN (calls->len, inside_out->len)
         && g_array_index (calls, Call, depth).function
                == g_array_index (inside_out, guint32, inside_out->len - 1 - depth))
    depth++;
  end_calls (self, index, depth);
  for (; depth < inside_out->len; depth++)
    g_array_append_vals (calls, &(Call){ g_array_index (inside_out, guint32, inside_out->len - 1 - depth), time }, 1);
}

StrataRange
strata_trace_writer_add_stack (StrataTraceWriter *self, guint32 index, guint32 stack, StrataRange range, gint64 max_gap)
{
  Thread *thread = &self->threads[index];
  gboolean first = thread->calls == NULL;

  if (first)
    thread->calls = g_array_new (FALSE, FALSE, sizeof (Call));
  if (first || range.start > thread->end + max_gap || range.end < thread->end)
    end_calls (self, index, 0);
  else
    range.start = MAX (range.start, thread->end);
  if (stack != thread->stack || thread->calls->len == 0)
    change_stack (self, index, stack, range.start);
  thread->stack = stack;
  thread->end = range.end;
  return range;
}

void
strata_trace_writer_finish (StrataTraceWriter *self)
{
  for (guint32 index = 0; index < self->profile->threads->len; index++)
    if (self->threads[index].calls != NULL)
      {
        end_calls (self, index, 0);
        g_array_unref (self->threads[index].calls);
      }
  g_array_unref (self->functions);
  g_free (self->named_spans);
  g_free (self->threads);
  g_free (self);
}
