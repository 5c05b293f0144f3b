#include "readers/strata/facts.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/wait.h>

/* The highest setting at which any user may measure their own programs. */
#define PARANOID_ENOUGH 2

static void
add_number (const StrataRecordingReader *self, guint32 process, const char *id, const char *title, gint64 number)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, number);

  strata_profile_add_fact (self->profile, process, id, title, text);
}

static void
add_string (const StrataRecordingReader *self, guint32 process, const char *id, const char *title, gint64 string)
{
  strata_profile_add_fact (self->profile, process, id, title, strata_recording_get_string (self, string));
}

static char *
advise_on_perf_events (const StrataRunRow *run)
{
  if (run->perf_error == ENOMEM)
    return g_strdup (
        _ ("Perf events would give exact edges for every span. A higher kernel.perf_event_mlock_kb would allow them."));
  if (run->perf_error != EACCES && run->perf_error != EPERM && run->perf_error != ENOSYS)
    return NULL;
  if (run->perf_paranoid > PARANOID_ENOUGH)
    return g_strdup_printf (_ ("Perf events would give exact edges for every span. To allow them, run “sudo sysctl "
                               "kernel.perf_event_paranoid=2”; it is %d now."),
                            (int) MIN (run->perf_paranoid, G_MAXINT));
  return g_strdup (
      _ ("Perf events would give exact edges for every span. kernel.perf_event_paranoid allows them, but a "
         "seccomp filter or a security module does not. In Docker, “--cap-add PERFMON” would."));
}

static void
add_method (const StrataRecordingReader *self)
{
  const StrataRunRow *run = &self->run;
  g_autofree char *advice = advise_on_perf_events (run);
  g_autofree char *method = run->flags & STRATA_RUN_PERF_EVENTS
                                ? g_strdup_printf (_ ("Perf events: every context switch, and %d ticks a second"),
                                                   (int) CLAMP (run->tick_rate, 0, G_MAXINT))
                            : run->flags & STRATA_RUN_NO_PERF_EVENTS
                                ? g_strdup (_ ("Polling and brief stops, since perf events were turned off"))
                            : advice != NULL
                                ? g_strdup (_ ("Polling and brief stops, since perf events were denied"))
                                : g_strdup (_ ("Polling and brief stops, since perf events were not available"));

  strata_profile_add_fact (self->profile, self->first_process, "method", _ ("Recorded With"), method);
  strata_profile_add_fact (self->profile, self->first_process, "method-advice", _ ("To Record More"), advice);
  add_number (self, self->first_process, "clock-origin", _ ("CLOCK_MONOTONIC_RAW at the Start (ns)"), run->time);
}

static void
add_machine (const StrataRecordingReader *self, guint32 process, const char *date)
{
  const StrataRunRow *run = &self->run;

  add_string (self, process, "host", _ ("Host"), run->host);
  add_string (self, process, "os", _ ("Operating System"), run->system);
  add_string (self, process, "arch", _ ("Architecture"), run->machine);
  add_number (self, process, "page-size", _ ("Page Size (bytes)"), run->page_size);
  add_number (self, process, "pages", _ ("Memory (pages)"), run->n_pages);
  add_string (self, process, "collector", _ ("Collector Version"), run->recorder);
  add_number (self, process, "format", _ ("Experiment Version"), STRATA_RECORDING_VERSION);
  add_number (self, process, "cpus", _ ("CPUs"), run->n_cpus);
  strata_profile_add_fact (self->profile, process, "started", _ ("Started"), date);
}

static void
add_outcome (const StrataRecordingReader *self, const StrataRecordedImage *image)
{
  int status = (int) image->notes[STRATA_NOTE_EXIT].number;

  if (!strata_note_is_set (&image->notes[STRATA_NOTE_EXIT]))
    return;
  if (!WIFSIGNALED (status))
    {
      add_number (self, image->process, "exit-status", _ ("Exit Status"), WEXITSTATUS (status));
      return;
    }

  g_autofree char *name = g_strdup_printf ("%d (%s)", WTERMSIG (status), g_strsignal (WTERMSIG (status)));
  strata_profile_add_fact (self->profile, image->process, "signal", _ ("Ended by Signal"), name);
}

void
strata_recording_add_facts (StrataRecordingReader *self)
{
  g_autoptr (GDateTime) started = g_date_time_new_from_unix_utc (CLAMP (self->run.date, 0, G_MAXUINT32));
  g_autofree char *date = g_date_time_format_iso8601 (started);

  STRATA_FOR_EACH_IMAGE (self, image)
    {
      const StrataProcess *process = strata_recorded_image_get_process (self, image);

      strata_profile_add_fact (self->profile, image->process, "command", _ ("Command"), process->command);
      add_string (self, image->process, "cwd", _ ("Working Directory"), image->row.folder);
      add_number (self, image->process, "pid", _ ("Process ID"), image->row.pid);
      add_number (self, image->process, "ppid", _ ("Parent Process ID"), image->row.parent_pid);
      if (image->process == self->first_process)
        add_method (self);
      add_machine (self, image->process, date);
      add_outcome (self, image);
      if (strata_note_is_set (&image->notes[STRATA_NOTE_OUTLIVES]))
        strata_profile_add_fact (self->profile, self->first_process, "outlives", _ ("Outlived the Command"),
                                 process->label);
    }
}
