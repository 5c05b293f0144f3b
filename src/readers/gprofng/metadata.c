#include "readers/gprofng/metadata.h"

#include "base/input.h"
#include "format/gprofng-export.h"

#include <glib/gi18n-lib.h>

#define MAX_NOTES_BYTES (1 << 20)
#define CLOCK_KIND STRATA_KIND_BIT (STRATA_KIND_CLOCK)

static const struct
{
  const char *id;
  const char *key; /* in the log */
  const char *title;
} logged_facts[] = {
  { "command", "process", N_ ("Command") },
  { "cwd", "process.cwd", N_ ("Working Directory") },
  { "pid", "process.pid", N_ ("Process ID") },
  { "ppid", "process.ppid", N_ ("Parent Process ID") },
  { "pgrp", "process.pgrp", N_ ("Process Group") },
  { "sid", "process.sid", N_ ("Session ID") },
  { "word-size", "process.wsize", N_ ("Word Size (bits)") },
  { "host", "system.hostname", N_ ("Host") },
  { "os", "system.os", N_ ("Operating System") },
  { "arch", "system.arch", N_ ("Architecture") },
  { "cpu-mhz", "cpu.clk", N_ ("Clock Speed (MHz)") },
  { "page-size", "system.pagesz", N_ ("Page Size (bytes)") },
  { "pages", "system.npages", N_ ("Memory (pages)") },
  { "collector", "collector", N_ ("Collector Version") },
  { "format", "experiment.version", N_ ("Experiment Version") },
  { "clock-interval", "profile.ptimer", N_ ("Clock Interval (µs)") },
  { "wait-threshold", "synctrace.threshold", N_ ("Wait Threshold (µs; negative if calibrated)") },
  { "wait-scope", "synctrace.scope", N_ ("Wait Scope (1 native, 2 Java, 3 both)") },
  { "sample-period", "setting.sample_period", N_ ("Sample Period (s)") },
  { "follow", "setting.linetrace", N_ ("Descendants Followed") },
  { "java", "jprofile.jversion", N_ ("Java Version") },
};

/* The collector's numbered messages. Routine ones are only notes. Whether ticks were lost is judged from the data, not
 * from these. */
static const struct
{
  gint64 id;
  StrataSeverity severity;
  StrataKinds kinds;
  const char *text;
} known_messages[] = {
  { 9, STRATA_SEVERITY_LOSS, CLOCK_KIND, N_ ("Clock profiling could not start, so there is no CPU time by function") },
  { 201, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, N_ ("The experiment was written to a slow file system") },
  { 202, STRATA_SEVERITY_NOTE, CLOCK_KIND, N_ ("The clock interval was rounded") },
  { 203, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS, N_ ("The size limit was reached, so later events are missing") },
  { 204, STRATA_SEVERITY_WARNING, CLOCK_KIND,
    N_ ("The program replaced the SIGPROF handler, so ticks may be missing") },
  { 206, STRATA_SEVERITY_NOTE, CLOCK_KIND, N_ ("The program's own profiling timer was overridden") },
  { 207, STRATA_SEVERITY_NOTE, CLOCK_KIND, N_ ("The timer's period changed, which gprofng reports for most runs") },
  { 210, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, N_ ("vfork was replaced by fork") },
  { 216, STRATA_SEVERITY_NOTE, CLOCK_KIND, N_ ("The program was kept from blocking SIGPROF") },
  { 217, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS, N_ ("A descendant process was not recorded") },
  { 221, STRATA_SEVERITY_NOTE, CLOCK_KIND, N_ ("The program was kept from setting the profiling timer") },
  { STRATA_EXPORT_LOSS_MESSAGE, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS,
    N_ ("The recording that was exported is incomplete") },
};

static void
add_fact (const StrataExperiment *experiment, const char *id, const char *title, const char *value)
{
  strata_profile_add_fact (experiment->profile, experiment->process, id, title, value);
}

static void
add_facts (const StrataExperiment *experiment)
{
  const StrataLog *log = experiment->log;
  g_autoptr (GDateTime) started = g_date_time_new_from_unix_utc (strata_log_get_number (log, "run.time", 0));
  g_autofree char *date = started != NULL ? g_date_time_format_iso8601 (started) : NULL;
  g_autofree char *n_cpus = g_strdup_printf ("%u", log->n_cpus);
  g_autofree char *notes_path = strata_experiment_dup_path (experiment, "notes");
  g_autoptr (GBytes) notes = strata_input_load (notes_path, MAX_NOTES_BYTES, NULL);
  const char *text = notes != NULL ? g_bytes_get_data (notes, NULL) : NULL;
  g_auto (GStrv) lines = g_strsplit_set (text != NULL ? text : "", "\r\n", -1);

  for (guint i = 0; i < G_N_ELEMENTS (logged_facts); i++)
    add_fact (experiment, logged_facts[i].id, _ (logged_facts[i].title), strata_log_get (log, logged_facts[i].key));
  add_fact (experiment, "closed", _ ("Ended Normally"), strata_experiment_is_closed (experiment) ? NULL : _ ("No"));
  add_fact (experiment, "cpus", _ ("CPUs"), log->n_cpus > 0 ? n_cpus : NULL);
  add_fact (experiment, "started", _ ("Started"), strata_log_get (log, "run.time") != NULL ? date : NULL);
  for (char **line = lines; *line != NULL; line++)
    if (**line != '\0')
      add_fact (experiment, "note", _ ("Note"), *line);
}

static void
add_message (const StrataExperiment *experiment, const StrataMark *mark)
{
  gboolean is_error = mark->kind == STRATA_MARK_ERROR;
  StrataSeverity severity = is_error ? STRATA_SEVERITY_WARNING : STRATA_SEVERITY_NOTE;
  StrataKinds kinds = STRATA_ALL_KINDS;
  const char *meaning = is_error ? _ ("The collector reported an error") : _ ("The collector gave a warning");

  for (guint i = 0; i < G_N_ELEMENTS (known_messages); i++)
    if (known_messages[i].id == mark->id)
      {
        severity = known_messages[i].severity;
        kinds = known_messages[i].kinds;
        meaning = _ (known_messages[i].text);
      }

  g_autofree char *text =
      g_strdup_printf ("%s (%d%s%s).", meaning, (int) mark->id, *mark->text ? ": " : "", mark->text);
  add_fact (experiment, is_error ? "error" : "warning", is_error ? _ ("Collector Error") : _ ("Collector Warning"),
            text);
  if (severity != STRATA_SEVERITY_NOTE)
    strata_experiment_warn (experiment, severity, kinds, "collector-message", NULL, "%s", text);
}

/* A span that is never closed lasts as long as the process. */
static void
add_spans (const StrataExperiment *experiment, StrataSpanKind kind, StrataMarkKind opening, StrataMarkKind closing)
{
  const StrataProcess *process = strata_experiment_get_process (experiment);
  GArray *spans = experiment->profile->spans;
  gboolean is_open = FALSE;
  guint32 number = 0;

  for (guint i = 0; i < experiment->log->marks->len; i++)
    {
      const StrataMark *mark = &g_array_index (experiment->log->marks, StrataMark, i);
      gint64 time = CLAMP (experiment->start + mark->time, process->start, process->end);

      if (mark->kind == opening && !is_open)
        g_array_append_vals (spans,
                             &(StrataSpan){ kind, experiment->process, ++number,
                                            strata_profile_intern (experiment->profile, mark->text), time,
                                            process->end },
                             1);
      if (mark->kind == closing && is_open)
        g_array_index (spans, StrataSpan, spans->len - 1).end =
            MAX (time, g_array_index (spans, StrataSpan, spans->len - 1).start);
      is_open = mark->kind == opening || (is_open && mark->kind != closing);
    }
}

typedef struct
{
  const StrataExperiment *experiment;
  GHashTable *open; /* by interned name, the index of the span plus one */
  guint32 n_labels;
} Labels;

static gboolean
read_label (const StrataXmlElement *element, gpointer data)
{
  Labels *labels = data;
  const StrataExperiment *experiment = labels->experiment;
  GArray *spans = experiment->profile->spans;
  const char *name = strata_profile_intern (experiment->profile, strata_xml_element_get (element, "name"));
  const char *command = strata_xml_element_get (element, "cmd");
  gboolean is_relative = strata_xml_element_is (element, "relative", "1");
  gint64 time;

  if (name == NULL || command == NULL
      || !strata_xml_element_get_time (element, is_relative ? "lbl_ts" : "tstamp", &time))
    return TRUE;
  time += is_relative ? experiment->start : -experiment->recording->origin;

  guint open = GPOINTER_TO_UINT (g_hash_table_lookup (labels->open, name));
  if (open > 0)
    g_array_index (spans, StrataSpan, open - 1).end = MAX (time, g_array_index (spans, StrataSpan, open - 1).start);
  g_hash_table_remove (labels->open, name);
  if (!g_str_has_prefix (command, "start"))
    return TRUE;

  gint64 end = MAX (time, strata_experiment_get_process (experiment)->end);
  g_array_append_vals (spans,
                       &(StrataSpan){ STRATA_SPAN_LABEL, experiment->process, ++labels->n_labels, name, time, end }, 1);
  g_hash_table_insert (labels->open, (gpointer) name, GUINT_TO_POINTER (spans->len));
  return TRUE;
}

static gboolean
is_first_process (const StrataExperiment *experiment)
{
  while (strata_experiment_get_process (experiment)->is_exec)
    experiment = experiment->parent;
  return experiment->parent == NULL;
}

void
strata_metadata_add (StrataExperiment *experiment)
{
  g_autofree char *labels_path = strata_experiment_dup_path (experiment, "labels.xml");
  g_autoptr (GHashTable) open_labels = g_hash_table_new (NULL, NULL);

  add_facts (experiment);
  for (guint i = 0; i < experiment->log->marks->len; i++)
    {
      const StrataMark *mark = &g_array_index (experiment->log->marks, StrataMark, i);

      if (mark->kind == STRATA_MARK_ERROR || mark->kind == STRATA_MARK_WARNING)
        add_message (experiment, mark);
      else if (mark->kind == STRATA_MARK_COMMENT)
        add_fact (experiment, "comment", _ ("Collector Comment"), mark->text);
    }
  add_spans (experiment, STRATA_SPAN_PAUSE, STRATA_MARK_PAUSE, STRATA_MARK_RESUME);
  add_spans (experiment, STRATA_SPAN_GC, STRATA_MARK_GC_START, STRATA_MARK_GC_END);
  strata_xml_elements_read (labels_path, read_label, &(Labels){ experiment, open_labels }, &(StrataXmlDamage){ 0 },
                            NULL);
  /* It is normal for a descendant to be killed, but a run whose first process has no end is incomplete. */
  if (!strata_experiment_is_closed (experiment))
    strata_experiment_warn (experiment, is_first_process (experiment) ? STRATA_SEVERITY_LOSS : STRATA_SEVERITY_WARNING,
                            STRATA_ALL_KINDS, "not-closed", NULL,
                            _ ("The process was killed, or still runs. The data is valid as far as it goes."));
}
