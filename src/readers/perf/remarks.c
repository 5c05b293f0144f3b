#include "readers/perf/remarks.h"

#include <glib/gi18n-lib.h>

static void
add_fact (const PerfRecording *self, const char *id, const char *title, const char *value)
{
  strata_profile_add_fact (self->profile, self->first_process, id, title, value);
}

static void
add_number (const PerfRecording *self, guint32 process, const char *id, const char *title, gint64 number)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, number);

  strata_profile_add_fact (self->profile, process, id, title, text);
}

/* perf's closing count repeats what the kernel reported along the way. */
static gint64
count_lost (const PerfRecording *self)
{
  return (gint64) MIN (MAX (self->n_lost, self->n_lost_in_all) + self->n_dropped, G_MAXINT64);
}

/* Without a command of its own, the first process is just one of many. */
static gboolean
has_own_title (const PerfRecording *self)
{
  for (guint i = 0; i < self->tasks.images->len; i++)
    if (((const PerfImage *) self->tasks.images->pdata[i])->process == self->first_process)
      return !((const PerfImage *) self->tasks.images->pdata[i])->is_launched
             && self->profile->processes->len > self->first_process + 1;
  return TRUE;
}

void
perf_recording_add_facts (const PerfRecording *self)
{
  const PerfHeader *header = &self->header;
  gint64 started = strata_profile_get_run (self->profile, self->run)->started;
  g_autoptr (GDateTime) date = started != 0 ? g_date_time_new_from_unix_utc (started) : NULL;
  g_autofree char *date_text = date != NULL ? g_date_time_format_iso8601 (date) : NULL;
  g_autofree char *command = header->command != NULL ? g_strjoinv (" ", header->command) : NULL;
  g_autofree char *system = header->release != NULL ? g_strconcat ("Linux ", header->release, NULL) : NULL;
  g_autofree char *collector = header->version != NULL ? g_strconcat ("perf ", header->version, NULL) : NULL;

  add_fact (self, "title", _ ("Title"), has_own_title (self) ? self->name : NULL);
  add_fact (self, "method", _ ("Recorded With"), command != NULL && *command != '\0' ? command : "perf");
  add_fact (self, "host", _ ("Host"), header->host);
  add_fact (self, "os", _ ("Operating System"), system);
  add_fact (self, "arch", _ ("Architecture"), header->architecture);
  add_fact (self, "cpu", _ ("Processor"), header->cpu);
  add_fact (self, "collector", _ ("Collector Version"), collector);
  add_fact (self, "started", _ ("Started"), date_text);
  if (header->n_cpus > 0)
    add_number (self, self->first_process, "cpus", _ ("CPUs"), header->n_cpus);
  add_number (self, self->first_process, "perf-samples", _ ("Samples by perf"), (gint64) self->n_samples);
  add_number (self, self->first_process, "lost", _ ("Lost Records"), count_lost (self));
  add_number (self, self->first_process, "throttled", _ ("Times Throttled"), (gint64) self->n_throttles);
  for (guint32 i = self->first_process; i < self->profile->processes->len; i++)
    {
      strata_profile_add_fact (self->profile, i, "command", _ ("Command"),
                               strata_profile_get_process (self->profile, i)->command);
      add_number (self, i, "pid", _ ("Process ID"), strata_profile_get_process (self->profile, i)->pid);
    }
}

static void
warn_of_damage (const PerfRecording *self, const PerfScan *scan)
{
  if (self->header.is_unfinished)
    perf_recording_warn (self, DAMAGE, STRATA_ALL_KINDS, "not-closed", "%s",
                         _ ("perf was killed, or still runs. The samples are valid as far as they go, but the file "
                            "lacks the names of its events and the build ids."));
  else if (self->header.is_cut || scan->is_cut)
    perf_recording_warn (
        self, DAMAGE, STRATA_ALL_KINDS, "file-cut", "%s",
        _ ("The file is cut off. Totals may be too low, and the names of events and the build ids may be missing."));
  if (self->header.is_garbled || scan->n_garbled > 0)
    perf_recording_warn (self, DAMAGE, STRATA_ALL_KINDS, "file-garbled", "%s",
                         _ ("The file is damaged. What could not be read is left out, so totals may be too low, and "
                            "names may be missing."));
  if (self->n_impossible > 0)
    perf_recording_warn (self, DAMAGE, STRATA_ALL_KINDS, "events-impossible", "%s",
                         _ ("Some samples have an impossible time or count. They are left out."));
}

void
perf_recording_add_warnings (const PerfRecording *self, const PerfScan *scan)
{
  g_autofree char *n_lost = strata_format_value (STRATA_UNIT_COUNT, count_lost (self));
  g_autofree char *n_samples = strata_format_value (STRATA_UNIT_COUNT, (gint64) self->n_samples);
  g_autofree char *n_throttles = strata_format_value (STRATA_UNIT_COUNT, (gint64) self->n_throttles);

  warn_of_damage (self, scan);
  if (!self->header.events.has_callers)
    perf_recording_warn (self, NOTE, STRATA_ALL_KINDS, "callers-not-recorded", "%s",
                         _ ("The samples have no call stacks, so a function's total leaves out what it calls. Add “-g” "
                            "or “--call-graph dwarf” to “perf record”."));
  if (count_lost (self) > 0)
    perf_recording_warn (self, LOSS, STRATA_ALL_KINDS, "events-lost",
                         _ ("perf could not keep up, so totals are too low. Records lost: %s. Samples kept: %s."),
                         n_lost, n_samples);
  if (self->n_throttles > 0)
    perf_recording_warn (
        self, LOSS, STRATA_ALL_KINDS, "throttled",
        _ ("The kernel paused sampling because samples came too fast, so totals are too low. Pauses: %s."),
        n_throttles);
  if (self->has_trace)
    perf_recording_warn (self, WARNING, STRATA_ALL_KINDS, "trace-not-decoded", "%s",
                         _ ("Strata does not decode the processor's trace in this file. “perf inject --itrace=i10usg” "
                            "turns it into samples."));
  strata_objects_warn (self->objects);
}
