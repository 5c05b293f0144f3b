#include "record/machine-facts.h"

#include "config.h"
#include "record/channel/proc-text.h"
#include "record/store/wall-clock.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* The first that tells preemptions from other context switches. */
#define OLDEST_KERNEL "4.17"

gboolean
strata_check_kernel (GError **error)
{
  g_autofree char *text = NULL;
  StrataCounters counters;
  struct utsname system;

  if (uname (&system) == 0 && strverscmp (system.release, OLDEST_KERNEL) < 0)
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOSYS, _ ("Recording needs Linux %s or later, but this is %s."),
                 OLDEST_KERNEL, system.release);
  /* A kernel that has the file but does not count shows three zeros. */
  else if (!g_file_get_contents ("/proc/thread-self/schedstat", &text, NULL, NULL)
           || strata_proc_parse_schedstat (text, &counters) == 0)
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOSYS,
                 _ ("Recording needs the file schedstat in /proc, where the kernel counts the time of each thread. "
                    "Mount /proc, or use a kernel that was built with CONFIG_SCHED_INFO."));
  else
    return TRUE;
  return FALSE;
}

void
strata_write_run (StrataWriter *writer, StrataRunRow run)
{
  g_autofree char *paranoid = NULL;
  g_autofree char *boot = NULL;
  struct utsname system = { 0 };

  uname (&system);

  g_autofree char *name = g_strjoin (" ", system.sysname, system.release, NULL);
  if (g_file_get_contents ("/proc/sys/kernel/perf_event_paranoid", &paranoid, NULL, NULL))
    run.perf_paranoid = strtol (paranoid, NULL, 10);
  if (g_file_get_contents ("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
    run.boot = strata_writer_add_string (writer, g_strchomp (boot));
  run.wall_offset = strata_measure_wall_offset ();
  run.wall_error = strata_get_wall_error ();
  run.date = time (NULL);
  run.n_cpus = sysconf (_SC_NPROCESSORS_ONLN);
  run.page_size = getpagesize ();
  run.n_pages = sysconf (_SC_PHYS_PAGES);
  run.host = strata_writer_add_string (writer, system.nodename);
  run.system = strata_writer_add_string (writer, name);
  run.machine = strata_writer_add_string (writer, system.machine);
  run.recorder = strata_writer_add_string (writer, "Strata " STRATA_VERSION);
  *(StrataRunRow *) strata_writer_add_row (writer, STRATA_BLOCK_RUN) = run;
}
