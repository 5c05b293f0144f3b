#include "readers/gprofng/samples.h"

#include "base/input.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

#define MAX_FILE_BYTES (G_GUINT64_CONSTANT (4) << 30)
#define LEAST_PAGE_SIZE 4096
/* A record is 8 bytes and then this many words. A time takes two. */
#define RECORD_WORDS 62
#define FIRST_STATE_WORD 8
#define FIRST_USAGE_WORD 40
#define N_VALUES (1 + STRATA_N_STATES + STRATA_N_USAGES)
/* No process has more threads than this, so no state grows faster than this times the clock. */
#define MAX_THREADS (1 << 16)
#define MAX_COUNTS_PER_NS 16
/* The share of CPU time that ticks cover is 0.86 or more in good runs, and 0.25 or less with the known faults. */
#define LEAST_TICKED_SHARE 0.7
#define LEAST_TICKS_TO_JUDGE 5

#define LINUX_STATES (1u << STRATA_STATE_USER | 1u << STRATA_STATE_SYSTEM)
#define LINUX_USAGES                                                                                                   \
  (1u << STRATA_USAGE_MINOR_FAULTS | 1u << STRATA_USAGE_MAJOR_FAULTS | 1u << STRATA_USAGE_INPUT_BLOCKS                 \
   | 1u << STRATA_USAGE_OUTPUT_BLOCKS | 1u << STRATA_USAGE_VOLUNTARY_SWITCHES                                          \
   | 1u << STRATA_USAGE_INVOLUNTARY_SWITCHES)

/* The time, the states and the usages, none of which ever falls. A value that cannot be right is negative. */
typedef struct
{
  gint64 values[N_VALUES];
  guint32 number;
  const char *label;
} Record;

static gint64
load_word (const StrataLog *log, const guint8 *record, guint word)
{
  return (gint64) strata_log_load (log, record + 8 + word * log->word_size, log->word_size);
}

static gint64
load_time (const StrataLog *log, const guint8 *record, guint word)
{
  gint64 seconds = load_word (log, record, word), fraction = load_word (log, record, word + 1);

  return seconds >= 0 && seconds < STRATA_SECOND && fraction >= 0 && fraction < STRATA_SECOND
             ? seconds * STRATA_SECOND + fraction
             : -1;
}

static Record
load_record (const StrataLog *log, const guint8 *bytes, guint32 number)
{
  Record record = { { load_time (log, bytes, 0) }, number };

  for (guint i = 0; i < STRATA_N_STATES; i++)
    record.values[1 + i] = load_time (log, bytes, FIRST_STATE_WORD + 2 * i);
  for (guint i = 0; i < STRATA_N_USAGES; i++)
    record.values[1 + STRATA_N_STATES + i] = load_word (log, bytes, FIRST_USAGE_WORD + i);
  return record;
}

/* By how much a value can grow in a nanosecond. Bytes have no such limit: /dev/null takes any number at once. */
static gint64
get_fastest_rate (guint value)
{
  if (value <= STRATA_N_STATES)
    return MAX_THREADS;
  return value == 1 + STRATA_N_STATES + STRATA_USAGE_IO_CHARACTERS ? G_MAXINT64 : MAX_COUNTS_PER_NS;
}

static gboolean
can_follow (const Record *before, const Record *record)
{
  for (guint i = 0; i < N_VALUES; i++)
    if (record->values[i] < before->values[i] || record->values[i] > STRATA_SECOND * STRATA_SECOND)
      return FALSE;
  for (guint i = 1; i < N_VALUES && before->number != STRATA_NONE; i++)
    if ((record->values[i] - before->values[i]) / get_fastest_rate (i)
        > record->values[0] - before->values[0] + STRATA_SECOND / 100)
      return FALSE;
  return TRUE;
}

/* Returns the records that agree with the log and with their neighbours. */
static GArray *
load_records (const StrataLog *log, const guint8 *bytes, guint n_records, gsize record_size, const GPtrArray *marks)
{
  GArray *records = g_array_new (FALSE, FALSE, sizeof (Record));
  Record last = { { MAX (log->origin - STRATA_SECOND, 0) }, STRATA_NONE };

  for (guint i = 0; i < n_records; i++)
    {
      Record record = load_record (log, bytes + i * record_size, i);
      Record next = load_record (log, bytes + MIN (i + 1, n_records - 1) * record_size, i + 1);
      const StrataMark *mark = i < marks->len ? marks->pdata[i] : NULL;
      gboolean is_spike = can_follow (&last, &record) && !can_follow (&record, &next) && can_follow (&last, &next);
      /* The log and the record take their time from one reading of the clock. */
      gboolean is_on_time = mark == NULL || marks->len != n_records || record.values[0] - log->origin == mark->time;

      if (!can_follow (&last, &record) || is_spike || !is_on_time)
        continue;
      record.label = mark != NULL && mark->text != NULL ? mark->text : "";
      g_array_append_val (records, record);
      last = record;
    }
  return records;
}

static void
add_samples (StrataExperiment *experiment, const GArray *records)
{
  StrataProfile *profile = experiment->profile;
  StrataProcess *process = strata_experiment_get_process (experiment);

  for (guint i = 1; i < records->len; i++)
    {
      const Record *before = &g_array_index (records, Record, i - 1), *record = before + 1;
      const Record *last = &g_array_index (records, Record, records->len - 1);
      StrataSample sample = { experiment->process,
                              record->number,
                              strata_profile_intern (profile, before->label),
                              strata_profile_intern (profile, record->label),
                              before->values[0] - experiment->recording->origin,
                              record->values[0] - experiment->recording->origin };

      for (guint j = 0, at = 1; j < STRATA_N_STATES; j++, at++)
        sample.states[j] =
            process->sampled_states & (1u << j) ? record->values[at] - before->values[at] : STRATA_NOT_RECORDED;
      /* Linux leaves the other usages at 0, so they count as measured only if they ever rose. */
      for (guint j = 0, at = 1 + STRATA_N_STATES; j < STRATA_N_USAGES; j++, at++)
        sample.usage[j] = (LINUX_USAGES & (1u << j)) || last->values[at] > 0 ? record->values[at] - before->values[at]
                                                                             : STRATA_NOT_RECORDED;
      g_array_append_val (profile->samples, sample);
      process->n_samples++;
      process->end = MAX (process->end, sample.end);
    }
}

void
strata_samples_read (StrataExperiment *experiment)
{
  const StrataLog *log = experiment->log;
  StrataProcess *process = strata_experiment_get_process (experiment);
  g_autofree char *path = strata_experiment_dup_path (experiment, "overview");
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = strata_input_load (path, MAX_FILE_BYTES, &error);
  g_autoptr (GPtrArray) marks = g_ptr_array_new ();
  const char *loss = _ ("The samples, and the thread states that come from them, are incomplete.");

  process->first_sample = experiment->profile->samples->len;
  process->sampled_states = strata_experiment_has_states (experiment) ? STRATA_ALL_STATES : LINUX_STATES;
  if (strata_experiment_has_strata_events (experiment))
    process->sampled_states &= ~(1u << STRATA_STATE_TRAP);
  if (bytes == NULL)
    {
      strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-missing", "overview",
                              "%s. %s", error->message, loss);
      return;
    }
  for (guint i = 0; i < log->marks->len; i++)
    if (g_array_index (log->marks, StrataMark, i).kind == STRATA_MARK_SAMPLE)
      g_ptr_array_add (marks, &g_array_index (log->marks, StrataMark, i));

  gsize record_size = 8 + RECORD_WORDS * log->word_size;
  guint n_records = g_bytes_get_size (bytes) / record_size;
  gboolean is_whole = g_bytes_get_size (bytes) % record_size == 0;
  g_autoptr (GArray) records = load_records (log, g_bytes_get_data (bytes, NULL), n_records, record_size, marks);
  /* For a running process, log.xml and overview are read at different moments, the log first. overview grows by a
   * record or, in the middle of writing one, by a page. */
  gboolean may_differ = strata_experiment_may_be_interrupted (experiment, log->damage.size)
                        && n_records + 1 >= marks->len && (is_whole || g_bytes_get_size (bytes) % LEAST_PAGE_SIZE == 0);

  if ((n_records != marks->len || !is_whole) && !may_differ)
    strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-cut",
                            n_records > marks->len ? "log.xml" : "overview",
                            _ ("The file is cut off or garbled: log.xml lists %u sample points, and overview has %u "
                               "whole ones. %s"),
                            marks->len, n_records, loss);
  if (records->len < n_records)
    strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-garbled", "overview",
                            _ ("Garbled sample points that were dropped: %u of %u. %s"), n_records - records->len,
                            n_records, loss);
  add_samples (experiment, records);
}

void
strata_samples_cover (StrataExperiment *experiment, StrataRange spans)
{
  StrataProfile *profile = experiment->profile;
  StrataProcess *process = strata_experiment_get_process (experiment);
  StrataSample rest = { experiment->process, 1, "", "", spans.start, spans.end };

  g_assert (process->first_sample + process->n_samples == profile->samples->len);
  if (process->n_samples > 0)
    {
      StrataSample *first = strata_profile_get_sample (profile, process->first_sample);
      const StrataSample *last = first + process->n_samples - 1;

      first->start = MIN (first->start, spans.start);
      rest = (StrataSample){ experiment->process, last->number + 1, last->end_label, "", last->end, spans.end };
    }
  if (rest.end <= rest.start)
    return;
  for (guint state = 0; state < STRATA_N_STATES; state++)
    rest.states[state] = STRATA_NOT_RECORDED;
  for (guint usage = 0; usage < STRATA_N_USAGES; usage++)
    rest.usage[usage] = STRATA_NOT_RECORDED;
  g_array_append_val (profile->samples, rest);
  process->n_samples++;
}

static gint64
sum_sampled_cpu (const StrataExperiment *experiment)
{
  const StrataProcess *process = strata_experiment_get_process (experiment);
  gint64 cpu = 0;

  for (guint i = 0; i < process->n_samples; i++)
    {
      const StrataSample *sample = strata_profile_get_sample (experiment->profile, process->first_sample + i);

      if (!g_str_has_prefix (sample->start_label, "collector_pause"))
        cpu += sample->states[STRATA_STATE_USER] + sample->states[STRATA_STATE_SYSTEM];
    }
  return cpu;
}

void
strata_samples_check_ticks (const StrataRecording *recording)
{
  double used = 0, expected = 0, ticked = 0, tick = 0;

  for (guint i = 0; i < recording->experiments->len; i++)
    {
      const StrataExperiment *experiment = recording->experiments->pdata[i];
      double own_tick = (double) strata_experiment_get_process (experiment)->tick;
      double cpu = own_tick > 0 ? (double) sum_sampled_cpu (experiment) : 0;

      used += cpu;
      /* A process that ends loses what it used since its last tick. */
      expected += MAX (cpu - own_tick, 0);
      ticked += (double) experiment->ticked;
      tick = MAX (tick, own_tick);
    }
  if (expected <= LEAST_TICKS_TO_JUDGE * tick || ticked >= LEAST_TICKED_SHARE * expected)
    return;

  g_autofree char *found = strata_format_value (STRATA_UNIT_NS, (gint64) ticked);
  g_autofree char *whole = strata_format_value (STRATA_UNIT_NS, (gint64) MIN (used, 1e18));
  g_autofree char *share = strata_format_share (ticked / used);
  strata_warnings_add (recording->profile->warnings, STRATA_SEVERITY_LOSS, STRATA_KIND_BIT (STRATA_KIND_CLOCK),
                       "cpu-undersampled",
                       _ ("%s: The clock ticks cover %s of the %s of CPU time that the program used (%s), so CPU time "
                          "by function and thread is too low. gprofng's collector misses ticks on many systems. Record "
                          "with “strata record” instead, or with “gprofng collect app -p lo”."),
                       recording->name, found, whole, share);
}
