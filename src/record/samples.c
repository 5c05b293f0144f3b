#include "record/samples.h"

#define PERIOD 100000000

typedef struct
{
  gint64 seconds;
  gint64 nanoseconds;
} Time;

/* The counters of a record, in its order. */
enum
{
  MINOR_FAULTS,
  MAJOR_FAULTS,
  INPUT_BLOCKS = 3,
  OUTPUT_BLOCKS,
  VOLUNTARY_SWITCHES = 8,
  INVOLUNTARY_SWITCHES,
  IO_CHARACTERS = 11,
  N_USAGES = 22
};

typedef struct
{
  guint32 pid;
  gint32 count;
  Time now;
  Time creation;
  Time termination;
  Time real;
  Time states[STRATA_N_STATES + 6];
  gint64 usage[N_USAGES];
} Record;

G_STATIC_ASSERT (sizeof (Record) == 504);

typedef struct
{
  gint64 states[STRATA_N_STATES];
  gint64 usage[N_USAGES];
} Sums;

struct _StrataSamples
{
  StrataWriter *writer;
  int pid;
  guint n_records;
  gint64 written_until;
  Sums written;
  GArray *open; /* Sums: one for each period from written_until on */
};

static Time
to_time (gint64 ns)
{
  return (Time){ ns / 1000000000, ns % 1000000000 };
}

static void
write_record (StrataSamples *self, const char *label)
{
  g_autofree char *attributes = g_strdup_printf ("id=\"%u\" label=\"%s\"", self->n_records++, label);
  Record record = {
    .pid = self->pid,
    .count = 1,
    .now = to_time (self->written_until),
    .creation = to_time (self->writer->start),
    .real = to_time (self->written_until - self->writer->start),
  };

  for (guint state = 0; state < STRATA_N_STATES; state++)
    record.states[state] = to_time (self->written.states[state]);
  memcpy (record.usage, self->written.usage, sizeof record.usage);
  g_string_append_len (self->writer->files[STRATA_OUT_OVERVIEW].buffer, (const char *) &record, sizeof record);
  strata_writer_log (self->writer, "sample", self->written_until, attributes);
}

StrataSamples *
strata_samples_new (StrataWriter *writer, int pid)
{
  StrataSamples *self = g_new0 (StrataSamples, 1);

  self->writer = writer;
  self->pid = pid;
  self->written_until = writer->start;
  self->open = g_array_new (FALSE, TRUE, sizeof (Sums));
  write_record (self, "collector_open_experiment");
  return self;
}

void
strata_samples_free (StrataSamples *self)
{
  g_array_unref (self->open);
  g_free (self);
}

static guint
find_period (StrataSamples *self, gint64 time)
{
  guint index = MAX (time - self->written_until, 0) / PERIOD;

  if (index >= self->open->len)
    g_array_set_size (self->open, index + 1);
  return index;
}

void
strata_samples_add_span (StrataSamples *self, StrataState state, gint64 start, gint64 end)
{
  while (start < end)
    {
      guint index = find_period (self, start);
      gint64 until = MIN (end, self->written_until + (gint64) (index + 1) * PERIOD);

      g_array_index (self->open, Sums, index).states[state] += until - start;
      start = until;
    }
}

void
strata_samples_add_usage (StrataSamples *self, gint64 time, const StrataCounters *before, const StrataCounters *after)
{
  guint index = find_period (self, time - 1);
  gint64 *usage = g_array_index (self->open, Sums, index).usage;

  usage[MINOR_FAULTS] += after->minor_faults - before->minor_faults;
  usage[MAJOR_FAULTS] += after->major_faults - before->major_faults;
  usage[INPUT_BLOCKS] += after->input_blocks - before->input_blocks;
  usage[OUTPUT_BLOCKS] += after->output_blocks - before->output_blocks;
  usage[VOLUNTARY_SWITCHES] += after->voluntary_switches - before->voluntary_switches;
  usage[INVOLUNTARY_SWITCHES] += after->involuntary_switches - before->involuntary_switches;
  usage[IO_CHARACTERS] += after->read_bytes - before->read_bytes + after->written_bytes - before->written_bytes;
}

static void
take_first_period (StrataSamples *self)
{
  const Sums *sums = (const Sums *) self->open->data;

  if (self->open->len == 0)
    return;
  for (guint state = 0; state < STRATA_N_STATES; state++)
    self->written.states[state] += sums->states[state];
  for (guint usage = 0; usage < N_USAGES; usage++)
    self->written.usage[usage] += sums->usage[usage];
  g_array_remove_index (self->open, 0);
}

void
strata_samples_write (StrataSamples *self, gint64 time)
{
  while (self->written_until + PERIOD < time)
    {
      take_first_period (self);
      self->written_until += PERIOD;
      write_record (self, "periodic");
    }
}

void
strata_samples_finish (StrataSamples *self, gint64 end)
{
  strata_samples_write (self, end);
  while (self->open->len > 0)
    take_first_period (self);
  self->written_until = MAX (end, self->written_until);
  write_record (self, "collector_close_experiment");
}
