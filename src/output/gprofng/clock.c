/* Writes the spans of thread states as clock ticks of one microsecond, and the samples that sum them. */
#include "base/sort.h"
#include "format/recording-1.h"
#include "output/gprofng/event-files.h"

#define CLOCK_PACKET 8
#define TICK 1000
/* gprofng counts ticks in 32 bits. */
#define LONGEST_PIECE (2000 * STRATA_SECOND)

typedef struct
{
  StrataGprofngEvent event;
  gint32 state;
  gint32 n_ticks;
  guint64 lock;
  gint32 reason;
} ClockPacket;

typedef struct
{
  gint64 seconds;
  gint64 nanoseconds;
} Time;

/* A record of the file overview. Its values count from the start of the process. */
typedef struct
{
  guint32 pid;
  gint32 count;
  Time now;
  Time creation;
  Time termination;
  Time real;
  Time states[STRATA_N_STATES + 6];
  gint64 usage[STRATA_N_USAGES + 10];
} SampleRecord;

G_STATIC_ASSERT (sizeof (SampleRecord) == 504);

static const StrataReason reasons[STRATA_N_ACTIVITIES] = {
  [STRATA_ACTIVITY_LOCK_MUTEX] = STRATA_REASON_MUTEX,  [STRATA_ACTIVITY_LOCK_CONDITION] = STRATA_REASON_CONDITION,
  [STRATA_ACTIVITY_LOCK_JOIN] = STRATA_REASON_JOIN,    [STRATA_ACTIVITY_SLEEP_DISK] = STRATA_REASON_DISK,
  [STRATA_ACTIVITY_SLEEP_PIPE] = STRATA_REASON_PIPE,   [STRATA_ACTIVITY_SLEEP_TIMER] = STRATA_REASON_TIMER,
  [STRATA_ACTIVITY_SLEEP_CHILD] = STRATA_REASON_CHILD,
};

/* Returns at least one StrataSample, with no time in any state. They cover the process's life. */
static GArray *
list_samples (const StrataProcessRecords *records)
{
  const StrataProcess *process = records->process;
  GArray *samples = g_array_new (FALSE, TRUE, sizeof (StrataSample));
  gint64 end = process->start;

  g_array_set_size (samples, MAX (process->n_samples, 1));
  for (guint i = 0; i < samples->len; i++)
    {
      StrataSample *sample = &g_array_index (samples, StrataSample, i);

      if (i < process->n_samples)
        *sample = *strata_profile_get_sample (records->profile, process->first_sample + i);
      memset (sample->states, 0, sizeof sample->states);
      end = MAX (end, sample->end);
      sample->end = i + 1 < samples->len ? end : MAX (end, process->end);
    }
  return samples;
}

static void
write_piece (StrataGprofngWriter *writer, StrataGprofngPackets *packets, const StrataGprofngRow *row,
             StrataActivity activity, StrataRange piece)
{
  /* What rounding takes from one span goes to the next of its activity, so that totals do not drift. */
  gint64 *unwritten = &writer->run->unwritten[activity];
  gint64 n_ticks = (*unwritten + piece.end - piece.start + TICK / 2) / TICK;

  *unwritten += piece.end - piece.start - n_ticks * TICK;
  if (n_ticks == 0)
    return;

  ClockPacket *packet = strata_gprofng_writer_add_event (writer, packets, CLOCK_PACKET, sizeof *packet, row);
  packet->event.time = writer->run->origin + piece.end;
  packet->state = strata_activities[activity].state;
  packet->n_ticks = (gint32) n_ticks;
  packet->lock = strata_gprofng_row_get (row, STRATA_FIELD_ADDRESS);
  packet->reason = reasons[activity];
}

/* gprofng gives a whole packet to the sample in which it ends, so spans are cut at the samples' edges. */
static void
write_span (StrataGprofngWriter *writer, StrataGprofngPackets *packets, const StrataGprofngRow *row, GArray *samples)
{
  StrataActivity activity = strata_gprofng_row_get (row, STRATA_FIELD_CATEGORY);
  gint64 end = strata_gprofng_row_get (row, STRATA_FIELD_TIME);
  gint64 start = end - strata_gprofng_row_get (row, STRATA_FIELD_DURATION);
  StrataSample *sample = (StrataSample *) samples->data, *last = sample + samples->len - 1;

  sample += strata_count_at_most (&sample->end, samples->len - 1, sizeof *sample, start);
  while (start < end)
    {
      while (sample < last && sample->end <= start)
        sample++;

      gint64 until = MIN (sample < last ? MIN (end, sample->end) : end, start + LONGEST_PIECE);
      write_piece (writer, packets, row, activity, (StrataRange){ start, until });
      sample->states[strata_activities[activity].state] += until - start;
      start = until;
    }
}

static Time
to_time (gint64 ns)
{
  return (Time){ ns / STRATA_SECOND, ns % STRATA_SECOND };
}

/* @sums has the values from the start of the process to the sample point at its end. */
static void
add_sample_point (StrataGprofngWriter *writer, GArray *points, const StrataSample *sums)
{
  const StrataProcess *process = writer->records->process;
  SampleRecord record = { process->pid, 1, to_time (writer->run->origin + sums->end),
                          to_time (writer->run->origin + process->start),
                          .real = to_time (sums->end - process->start) };

  for (guint state = 0; state < STRATA_N_STATES; state++)
    record.states[state] = to_time (sums->states[state]);
  memcpy (record.usage, sums->usage, sizeof sums->usage);
  g_string_append_printf (writer->log, "<event kind=\"sample\" id=\"%u\"", points->len);
  strata_gprofng_append_time (writer->log, "tstamp", sums->end - process->start);
  strata_gprofng_append_attribute (writer->log, "label", sums->end_label != NULL ? sums->end_label : "");
  g_string_append (writer->log, "/>\n");
  g_array_append_val (points, record);
}

static void
write_samples (StrataGprofngWriter *writer, const GArray *samples)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (SampleRecord));
  StrataSample sums = { .end_label = g_array_index (samples, StrataSample, 0).start_label,
                        .end = writer->records->process->start };

  add_sample_point (writer, points, &sums);
  for (guint i = 0; i < samples->len; i++)
    {
      const StrataSample *sample = &g_array_index (samples, StrataSample, i);

      sums.end = sample->end;
      sums.end_label = sample->end_label;
      for (guint state = 0; state < STRATA_N_STATES; state++)
        sums.states[state] += sample->states[state];
      for (guint usage = 0; usage < STRATA_N_USAGES; usage++)
        sums.usage[usage] += MAX (sample->usage[usage], 0);
      add_sample_point (writer, points, &sums);
    }
  strata_gprofng_folder_append (&writer->folder, "overview", points->data, points->len * sizeof (SampleRecord), 0);
}

void
strata_gprofng_write_clock (StrataGprofngWriter *writer)
{
  static const StrataGprofngField fields[] = {
    { "MSTATE", "INT32", offsetof (ClockPacket, state) },
    { "NTICK", "INT32", offsetof (ClockPacket, n_ticks) },
    { "REASON", "INT32", offsetof (ClockPacket, reason) },
    { "LOCKADDR", "UINT64", offsetof (ClockPacket, lock) },
    { NULL },
  };
  g_autoptr (StrataGprofngPackets) packets = strata_gprofng_packets_new (&writer->folder, "profile");
  g_autoptr (GArray) samples = list_samples (writer->records);

  g_string_append (writer->log, "<profile name=\"profile\" ptimer=\"1\" numstates=\"10\">\n");
  strata_gprofng_writer_declare (writer, packets->file, CLOCK_PACKET, fields);
  for (StrataGprofngRow row = { 0 }; strata_gprofng_writer_next_row (writer, STRATA_KIND_CLOCK, &row);)
    write_span (writer, packets, &row, samples);
  write_samples (writer, samples);
}
