/* The reader of perf's recordings: a perf.data file, a stream that was saved from a pipe, or a folder. */
#include "base/error.h"
#include "base/input.h"
#include "base/sort.h"
#include "readers/perf/metrics.h"
#include "readers/perf/remarks.h"
#include "readers/perf/samples.h"
#include "readers/perf/states.h"
#include "readers/perf/threads.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAIN_FILE "data"
/* The median of so many times is a sound one, even if the first is garbled. */
#define N_FIRST_TIMES 15
#define MAX_LOST G_MAXUINT32
#define LOST_BY_FILTER (1 << 15)

typedef struct
{
  PerfRecording recording;
  GArray *files; /* PerfDataFile */
  PerfStacks *stacks;
  StrataSortEntry first_times[N_FIRST_TIMES];
  guint n_first_times;
} Reader;

static void
reader_clear (Reader *self)
{
  for (guint i = 0; i < self->files->len; i++)
    close (g_array_index (self->files, PerfDataFile, i).fd);
  g_array_unref (self->files);
  perf_stacks_free (self->stacks);
  g_clear_pointer (&self->recording.objects, strata_objects_free);
  perf_tasks_clear (&self->recording.tasks);
  perf_header_clear (&self->recording.header);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static char *
dup_main_path (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR) ? g_build_filename (path, MAIN_FILE, NULL) : g_strdup (path);
}

/* Any folder might hold a recording called "data", so a folder is one only if it has perf's other files too. */
static gboolean
recognize (const char *path)
{
  g_autofree char *main_path = dup_main_path (path);
  g_autofree char *first_part = g_strconcat (main_path, ".0", NULL);
  g_autofree char *kernel_copy = g_build_filename (path, "kcore_dir", NULL);

  return perf_file_has_magic (main_path)
         && (g_str_equal (path, main_path) || g_str_has_suffix (path, ".data")
             || g_file_test (first_part, G_FILE_TEST_EXISTS) || g_file_test (kernel_copy, G_FILE_TEST_EXISTS));
}

static void
open_parts (Reader *self)
{
  g_autoptr (GPtrArray) names = strata_input_list (self->recording.path);
  guint64 n_expected = 0, number;

  for (guint i = 0; i < names->len; i++)
    if (g_str_has_prefix (names->pdata[i], MAIN_FILE ".")
        && g_ascii_string_to_unsigned ((char *) names->pdata[i] + strlen (MAIN_FILE "."), 10, 0, G_MAXINT, &number,
                                       NULL))
      {
        g_autofree char *path = g_build_filename (self->recording.path, names->pdata[i], NULL);
        PerfDataFile file = { 0 };

        file.fd = strata_input_open (path, &file.end, NULL);
        if (file.fd >= 0)
          g_array_append_val (self->files, file);
        n_expected = MAX (n_expected, number + 1);
      }
  if (self->files->len <= MAX (n_expected, 1))
    perf_recording_warn (
        &self->recording, DAMAGE, STRATA_ALL_KINDS, "file-missing", "%s",
        _ ("Some of its files data.0, data.1 and so on are missing or cannot be read, so totals are too low."));
}

static gboolean
open_files (Reader *self, GError **error)
{
  PerfRecording *recording = &self->recording;
  g_autofree char *path = dup_main_path (recording->path);
  struct stat status = { 0 };
  guint64 size;
  int fd = strata_input_open (path, &size, error);

  if (fd < 0)
    return FALSE;
  fstat (fd, &status);
  recording->modified = status.st_mtime;

  gboolean is_sound = perf_header_read (&recording->header, fd, size, error);
  g_array_append_vals (self->files, &(PerfDataFile){ fd, recording->header.data_start, recording->header.data_end }, 1);
  if (is_sound && recording->header.has_more_files)
    open_parts (self);
  return is_sound;
}

static void
note_time (Reader *self, guint64 time)
{
  if (self->n_first_times < N_FIRST_TIMES && time != 0 && time <= G_MAXINT64 / 2)
    self->first_times[self->n_first_times++].key = (gint64) time;
}

static void
note_loss (PerfRecording *self, const PerfRecord *record, const PerfSample *trailer)
{
  guint64 count = MIN (strata_cursor_peek (record->body, record->type == PERF_RECORD_LOST ? 8 : 0, 8), MAX_LOST);

  self->n_throttles += record->type == PERF_RECORD_THROTTLE;
  if (record->type == PERF_RECORD_LOST)
    self->n_lost += count;
  else if (record->type == PERF_RECORD_LOST_SAMPLES && !(record->misc & LOST_BY_FILTER))
    *(trailer->time == 0 ? &self->n_lost_in_all : &self->n_dropped) += count;
}

/* The first pass takes all that samples refer to. It accepts and rejects the same records as the second. */
static gboolean
gather (PerfRecord *record, gpointer data)
{
  Reader *self = data;
  PerfRecording *recording = &self->recording;
  const PerfEvents *events = &recording->header.events;
  PerfSample sample;

  recording->has_trace |= record->type == PERF_AUXTRACE_RECORD;
  if (record->type >= PERF_ATTRIBUTE_RECORD)
    {
      perf_header_take_record (&recording->header, record);
      return TRUE;
    }
  if (!(record->type == PERF_RECORD_SAMPLE ? perf_sample_parse (&sample, events, record)
                                           : perf_sample_parse_trailer (&sample, events, record)))
    return FALSE;
  note_time (self, sample.time);
  if (record->type == PERF_RECORD_SAMPLE)
    return TRUE;
  note_loss (recording, record, &sample);
  recording->header.is_garbled |=
      record->type == PERF_DEFERRED_CHAIN_RECORD
          ? !perf_stacks_keep_deferred (self->stacks, record, sample.tid)
          : !perf_tasks_gather (&recording->tasks, record, perf_sample_get_moment (&sample, events, record));
  return TRUE;
}

static gboolean
scan_files (const Reader *self, PerfScan *scan, GError **error)
{
  scan->is_swapped = self->recording.header.is_swapped;
  scan->progress = self->recording.load->progress;
  scan->cancellable = self->recording.load->cancellable;
  for (guint i = 0; i < self->files->len; i++)
    perf_scan_file (scan, &g_array_index (self->files, PerfDataFile, i));
  if (scan->is_past_limit)
    g_set_error (
        error, STRATA_ERROR, STRATA_ERROR_LIMIT,
        _ ("it unpacks to more than %d records or %d bytes for each of its bytes, which no real recording does"),
        PERF_MAX_RECORDS_PER_BYTE, PERF_MAX_EXPANSION);
  return !scan->is_past_limit && !g_cancellable_set_error_if_cancelled (scan->cancellable, error);
}

static gboolean
read_definitions (Reader *self, GError **error)
{
  PerfHeader *header = &self->recording.header;

  if (!open_files (self, error))
    return FALSE;
  if (self->recording.load->runs_only)
    return TRUE;
  for (guint i = 0; i < self->files->len; i++)
    strata_progress_expect (
        self->recording.load->progress,
        2 * (g_array_index (self->files, PerfDataFile, i).end - g_array_index (self->files, PerfDataFile, i).start));
  if (!scan_files (self, &(PerfScan){ .func = gather, self }, error))
    return FALSE;
  if (header->events.all->len == 0 || header->has_only_totals)
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                           header->has_only_totals
                               ? _ ("“perf stat” wrote it, so it has no samples; “perf record” takes those")
                               : _ ("its header is cut off or damaged"));
      return FALSE;
    }
  perf_events_complete_names (&header->events);
  perf_tasks_apply (&self->recording.tasks);
  strata_sort_entries (self->first_times, self->n_first_times);
  return TRUE;
}

static void
set_run_times (PerfRecording *self)
{
  StrataRun *run = strata_profile_get_run (self->profile, self->run);
  double date =
      ((double) self->header.date + (double) self->times.start - (double) self->header.date_time) / STRATA_SECOND;

  if (self->times.end < self->times.start)
    self->times = (StrataRange){ 0, 0 };
  run->origin = self->times.start;
  run->end = self->times.end - self->times.start;
  run->started = self->header.date > 0 && date > 0 && date < G_MAXUINT32 ? (gint64) date : 0;
}

static gboolean
read_samples (Reader *self, GError **error)
{
  PerfRecording *recording = &self->recording;
  g_autoptr (PerfSchedule) schedule = perf_schedule_new (recording);
  g_auto (PerfSampleReader)
      samples = { recording, self->stacks, schedule, self->first_times[self->n_first_times / 2].key };
  PerfScan scan = { .func = perf_sample_reader_take, &samples };

  recording->objects = strata_objects_new (recording->profile, recording->run, NULL);
  if (!scan_files (self, &scan, error))
    return FALSE;
  recording->n_records = scan.n_records;
  set_run_times (recording);

  gboolean has_states = perf_schedule_close (schedule);
  perf_recording_add_threads (recording, schedule);
  if (has_states)
    perf_recording_add_states (recording, schedule);
  perf_recording_add_metrics (recording, has_states);
  perf_recording_add_facts (recording);
  perf_recording_add_warnings (recording, &scan);
  return !g_cancellable_set_error_if_cancelled (recording->load->cancellable, error);
}

static gboolean
read_recording (StrataLoad *load, const char *path, const char *name, GError **error)
{
  StrataProfile *profile = load->profile;
  g_auto (Reader) self = { { load, profile, path, strata_profile_intern (profile, name),
                             .first_process = profile->processes->len, .times = { G_MAXINT64, 0 } },
                           g_array_new (FALSE, FALSE, sizeof (PerfDataFile)) };
  g_autoptr (GError) cause = NULL;

  perf_header_init (&self.recording.header);
  perf_tasks_init (&self.recording.tasks);
  self.stacks = perf_stacks_new (&self.recording);
  if (!read_definitions (&self, &cause))
    {
      g_set_error (error, cause->domain, cause->code, _ ("Cannot read “%s”: %s."), name, cause->message);
      return FALSE;
    }
  self.recording.run = strata_load_add_run (load, path, name);
  return load->runs_only || read_samples (&self, error);
}

const StrataReader strata_perf_reader = { recognize, read_recording };
