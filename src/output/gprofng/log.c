#include "output/gprofng/log.h"

#include "config.h"
#include "format/gprofng-export.h"

#define MAX_CPUS 8192

static void
describe_collector (GString *log, const StrataProcessRecords *records)
{
  g_string_append (log, "<experiment version=\"12.4\" unmeasured=\"");
  for (guint i = 0; i < records->profile->metrics->len; i++)
    if (!strata_profile_measures (records->profile, records->index, i))
      {
        g_string_append_c (log, ',');
        strata_gprofng_append_text (log, strata_profile_get_metric (records->profile, i)->id);
      }
  g_string_append (log, "\">\n<collector>" STRATA_EXPORT_COLLECTOR " " STRATA_VERSION "</collector>\n</experiment>\n");
}

static const char *
find_fact (const StrataProcessRecords *records, const StrataProcessRecords *first, const char *id, const char *fallback)
{
  const char *value = strata_process_records_find_fact (records, id);

  if (value == NULL)
    value = strata_process_records_find_fact (first, id);
  return value != NULL ? value : fallback;
}

static void
describe_machine (GString *log, const StrataProcessRecords *records, const StrataProcessRecords *first)
{
  guint64 n_cpus = g_ascii_strtoull (find_fact (records, first, "cpus", "0"), NULL, 10);

  g_string_append (log, "<system");
  strata_gprofng_append_attribute (log, "hostname", find_fact (records, first, "host", ""));
  /* gprofng infers the byte order from the architecture. */
  strata_gprofng_append_attribute (log, "arch", find_fact (records, first, "arch", "x86_64"));
  strata_gprofng_append_attribute (log, "os", find_fact (records, first, "os", "Linux"));
  strata_gprofng_append_attribute (log, "pagesz", find_fact (records, first, "page-size", "4096"));
  strata_gprofng_append_attribute (log, "npages", find_fact (records, first, "pages", NULL));
  g_string_append (log, ">\n");
  for (guint cpu = 0; cpu < MIN (n_cpus, MAX_CPUS); cpu++)
    g_string_append_printf (log, "  <cpu id=\"%u\"/>\n", cpu);
  g_string_append (log, "</system>\n");
}

static void
describe_property (GString *log, const char *key, const char *value)
{
  if (value == NULL)
    return;
  g_string_append (log, "<process");
  strata_gprofng_append_attribute (log, key, value);
  g_string_append (log, "></process>\n");
}

/* The process that forked this one, whatever has been executed since. */
static char *
dup_parent_pid (const StrataProcessRecords *records)
{
  const StrataProcess *process = records->process;

  if (process->parent == STRATA_NONE || process->is_exec)
    return g_strdup (strata_process_records_find_fact (records, "ppid"));
  return g_strdup_printf ("%" G_GINT64_FORMAT, strata_profile_get_process (records->profile, process->parent)->pid);
}

void
strata_gprofng_log_begin (StrataGprofngWriter *writer, const StrataProcessRecords *first, const char *command)
{
  const StrataProcessRecords *records = writer->records;
  const StrataProcess *process = records->process;
  gint64 started = strata_profile_get_run (records->profile, process->run)->started;
  g_autofree char *pid = g_strdup_printf ("%" G_GINT64_FORMAT, process->pid);
  g_autofree char *parent_pid = dup_parent_pid (records);
  GString *log = writer->log;

  describe_collector (log, records);
  describe_machine (log, records, first);
  describe_property (log, "pid", pid);
  describe_property (log, "ppid", parent_pid);
  describe_property (log, "cwd", strata_process_records_find_fact (records, "cwd"));
  describe_property (log, "wsize", "64");
  g_string_append (log, "<process>");
  strata_gprofng_append_text (log,
                              process->is_vfork || g_strcmp0 (process->command, "(fork)") == 0 ? "(fork)" : command);
  g_string_append (log, "</process>\n<dataptr name=\"frameinfo\" format=\"binary\"/>\n<event kind=\"run\"");
  strata_gprofng_append_time (log, "tstamp", writer->run->origin + process->start);
  g_string_append_printf (log, " time=\"%" G_GINT64_FORMAT "\" tm_zone=\"0\"/>\n",
                          started + process->start / STRATA_SECOND);
}

void
strata_gprofng_log_add_losses (StrataGprofngWriter *writer)
{
  StrataWarnings *warnings = writer->records->profile->warnings;

  for (guint i = 0; i < strata_warnings_get_length (warnings); i++)
    if (strata_warnings_get (warnings, i)->severity >= STRATA_SEVERITY_LOSS)
      {
        g_string_append_printf (writer->log, "<event kind=\"cwarn\" id=\"%d\">", STRATA_EXPORT_LOSS_MESSAGE);
        strata_gprofng_append_text (writer->log, strata_warnings_get (warnings, i)->message);
        g_string_append (writer->log, "</event>\n");
      }
}

static void
add_event (StrataGprofngWriter *writer, const char *kind, gint64 time, const char *attributes)
{
  g_string_append_printf (writer->log, "<event kind=\"%s\"", kind);
  strata_gprofng_append_time (writer->log, "tstamp", time - writer->records->process->start);
  g_string_append_printf (writer->log, "%s/>\n", attributes);
}

void
strata_gprofng_log_end (StrataGprofngWriter *writer)
{
  const StrataProcessRecords *records = writer->records;

  for (guint i = 0; i < records->spans->len; i++)
    {
      const StrataSpan *span = records->spans->pdata[i];

      if (span->kind != STRATA_SPAN_PAUSE)
        continue;
      add_event (writer, "pause", span->start, "");
      add_event (writer, "resume", span->end, "");
    }
  if (records->is_replaced)
    add_event (writer, "exec_start", records->process->end, " variant=\"exec\" lineage=\"\" follow=\"1\" msg=\"\"");
  else
    add_event (writer, "exit", records->process->end, "");
  strata_gprofng_folder_append (&writer->folder, "log.xml", writer->log->str, writer->log->len, 0);
}
