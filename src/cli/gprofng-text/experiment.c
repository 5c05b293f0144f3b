/* Prints “header”, “overview” and “objects”, which describe the experiments. */
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/numbers.h"
#include "cli/gprofng-text/table-printer.h"

#define RULE "----------------------------------------------------------------"

typedef struct
{
  TextSession *session;
  const StrataProfile *profile;
  const StrataProcess *process;
  guint32 index;
} Header;

static Header
get_header (TextSession *session, const StrataProcess *process)
{
  const StrataProfile *profile = text_session_get_profile (session);

  return (Header){ session, profile, process, process - strata_profile_get_process (profile, 0) };
}

static const char *
get_fact (const Header *self, const char *id)
{
  const char *value = strata_profile_find_fact (self->profile, self->index, id);

  return value != NULL ? value : "?";
}

static gint64
get_number (const Header *self, const char *id)
{
  return g_ascii_strtoll (get_fact (self, id), NULL, 10);
}

static gboolean
has_fact (const Header *self, const char *id)
{
  return strata_profile_find_fact (self->profile, self->index, id) != NULL;
}

static void
print_facts (const Header *self, const char *id, const char *before, const char *after)
{
  for (guint i = 0; i < self->profile->facts->len; i++)
    {
      const StrataFact *fact = strata_profile_get_fact (self->profile, i);

      if (fact->process == self->index && g_str_equal (fact->id, id))
        text_print_line (self->session, "%s%s%s", before, fact->value, after);
    }
}

/* In local time, as ctime() writes it. */
static char *
dup_start_time (const Header *self)
{
  g_autoptr (GDateTime) started = g_date_time_new_from_iso8601 (get_fact (self, "started"), NULL);
  time_t seconds = started != NULL ? g_date_time_to_unix (started) : 0;
  char text[64];

  return g_strdup (started != NULL && ctime_r (&seconds, text) != NULL ? g_strchomp (text) : "?");
}

static void
print_machine (const Header *self)
{
  TextSession *session = self->session;
  const char *bits = get_fact (self, "word-size");
  gint64 n_cpus = get_number (self, "cpus");
  guint64 bytes = (guint64) get_number (self, "pages") * get_number (self, "page-size");

  text_print_line (session, "Target command (%s-bit): '%s'", bits, get_fact (self, "command"));
  text_print_line (session, "Process pid %" G_GINT64_FORMAT ", ppid %s, pgrp %s, sid %s", self->process->pid,
                   get_fact (self, "ppid"), get_fact (self, "pgrp"), get_fact (self, "sid"));
  print_facts (self, "cwd", "Current working directory: ", "");
  text_print_line (session, "Collector version: `%s'; experiment version %s (%s-bit)", get_fact (self, "collector"),
                   get_fact (self, "format"), bits);
  print_facts (self, "java", "JVM version: `", "'");
  text_print_line (session, "Host `%s', OS `%s', page size %s, architecture `%s'", get_fact (self, "host"),
                   get_fact (self, "os"), get_fact (self, "page-size"), get_fact (self, "arch"));
  text_print (session, "  %" G_GINT64_FORMAT " CPU%s, clock speed %u MHz.\n", n_cpus, n_cpus == 1 ? "" : "s",
              self->process->cpu_mhz);
  text_print_line (session, "  Memory: %s pages @  %s = %" G_GUINT64_FORMAT " MB.", get_fact (self, "pages"),
                   get_fact (self, "page-size"), bytes / STRATA_MIB);
}

static void
print_parameters (const Header *self)
{
  static const char *const scopes[] = { "Native-APIs", "Native-APIs", "Java-APIs", "Native- and Java-APIs" };
  const char *threshold = get_fact (self, "wait-threshold");

  text_print (self->session, "Data collection parameters:\n");
  print_facts (self, "clock-interval", "  Clock-profiling, interval = ", " microsecs.");
  if (has_fact (self, "wait-threshold"))
    text_print_line (self->session, "  Synchronization tracing, threshold = %s microsecs.%s; %s",
                     threshold + (*threshold == '-'), *threshold == '-' ? " (calibrated)" : "",
                     scopes[get_number (self, "wait-scope") & 3]);
  if (strata_profile_find_events (self->profile, STRATA_KIND_HEAP) != NULL)
    text_print (self->session, "  Heap tracing\n");
  if (strata_profile_find_events (self->profile, STRATA_KIND_IO) != NULL)
    text_print (self->session, "  IO tracing\n");
  print_facts (self, "sample-period", "  Periodic sampling, ", " secs.");
  print_facts (self, "follow", "  Follow descendant processes from: ", "");
}

static void
print_moment (const Header *self, const char *label, gint64 ns)
{
  g_autofree char *seconds = text_format_seconds (ns, 9);

  text_print_line (self->session, "%s: %s", label, seconds);
}

static void
print_run (const Header *self)
{
  g_autofree char *started = dup_start_time (self);
  gint64 start = self->process->start, paused = 0;

  text_print (self->session, "\nExperiment started %s\n\n", started);
  for (guint i = 0; i < self->profile->spans->len; i++)
    {
      const StrataSpan *span = strata_profile_get_span (self->profile, i);

      if (span->kind != STRATA_SPAN_PAUSE || span->process != self->index)
        continue;

      g_autofree char *label = g_strdup_printf ("Pause (%s)", span->name != NULL ? span->name : "");
      print_moment (self, label, span->start - start);
      print_moment (self, "Resume", span->end - start);
      paused += span->end - span->start;
    }
  print_moment (self, "Experiment Ended", self->process->end - start);
  print_moment (self, "Data Collection Duration", self->process->end - start - paused);
}

static void
print_header (const Header *self)
{
  if (has_fact (self, "note"))
    {
      text_print (self->session, "Notes:\n");
      print_facts (self, "note", "", "");
      text_print (self->session, "============================================================\n");
    }
  if (!has_fact (self, "error"))
    text_print (self->session, "No errors\n");
  print_facts (self, "error", "*** Collector Error: ", "");
  print_facts (self, "warning", "*** Collector Warning: ", "");
  print_facts (self, "comment", "", "");
  if (has_fact (self, "closed"))
    text_print (self->session, "*** Note: experiment was not closed\n");
  text_print (self->session, "\n");
  print_machine (self);
  print_parameters (self);
  print_run (self);
}

/* A recording of another format lacks most of the facts in gprofng's header, so this prints those that it has. */
static void
print_all_facts (const Header *self)
{
  text_print_line (self->session, "Process: %s", self->process->label);
  for (guint i = 0; i < self->profile->facts->len; i++)
    {
      const StrataFact *fact = strata_profile_get_fact (self->profile, i);

      if (fact->process == self->index)
        text_print_line (self->session, "%s: %s", fact->title, fact->value);
    }
}

void
text_print_headers (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (GPtrArray) processes = text_session_list_processes (session, arguments[0]);

  for (guint i = 0; processes != NULL && i < processes->len; i++)
    {
      Header header = get_header (session, processes->pdata[i]);
      g_autofree char *name = text_session_name_experiment (session, header.process);

      if (i > 0)
        text_print (session, RULE "\n");
      text_print_line (session, "Experiment: %s", name);
      (has_fact (&header, "collector") ? print_header : print_all_facts) (&header);
    }
  strata_warnings_add_all (session->warnings, text_session_get_profile (session)->warnings);
}

static gboolean
is_chosen (const TextSession *session, const StrataMetric *metric)
{
  for (guint i = 0; i < session->metrics.chosen->len; i++)
    if (g_array_index (session->metrics.chosen, TextItem, i).metric == metric)
      return TRUE;
  return FALSE;
}

/* A time is hot if it is more than a twentieth of the run. Heap bytes are hot if there are any. */
static void
print_total (TextSession *session, TextRows *totals, const TextItem *item, gint64 duration)
{
  double total = text_rows_get_value (totals, item, 0, STRATA_TOTAL_ROW);
  gboolean is_time = text_item_is_time (item), is_heap = item->metric->kind == STRATA_KIND_HEAP;
  gboolean is_hot =
      is_time ? total > (double) duration / 20 : is_heap && item->metric->unit == STRATA_UNIT_BYTES && total > 0;
  g_autofree char *value = text_column_format_value (&(TextColumn){ *item }, totals, STRATA_TOTAL_ROW);

  text_print_line (session, "    [%c]%s - %s%s: [%s%s]", is_chosen (session, item->metric) ? 'X' : ' ', item->title,
                   item->id, is_time ? " (Seconds)" : "", is_hot ? "*" : "", is_time && total == 0 ? "0.000" : value);
}

static void
print_totals (TextSession *session, TextRows *totals, gint64 duration)
{
  static const struct
  {
    StrataKind kind;
    const char *title;
  } groups[] = { { STRATA_KIND_HEAP, "Heap Tracing" },
                 { STRATA_KIND_CLOCK, "Clock Profiling" },
                 { STRATA_KIND_COUNTER, "HW Counter Profiling" },
                 { STRATA_KIND_WAIT, "Synchronization Tracing" },
                 { STRATA_KIND_IO, "IO Tracing" },
                 { STRATA_KIND_VALUE, "Summed Values" } };

  for (guint i = 0; i < G_N_ELEMENTS (groups); i++)
    for (guint j = 0, n_printed = 0; j < session->metrics.available->len; j++)
      {
        TextItem item = g_array_index (session->metrics.available, TextItem, j);

        if (item.metric == NULL || item.metric->kind != groups[i].kind)
          continue;
        if (n_printed++ == 0)
          text_print (session, "  %s\n", groups[i].title);
        print_total (session, totals, &item, duration);
      }
}

static void
print_collection_time (TextSession *session, const StrataProfile *profile)
{
  gint64 total = 0;

  for (guint i = 0; i < profile->spans->len; i++)
    if (strata_profile_get_span (profile, i)->kind == STRATA_SPAN_GC)
      total += strata_profile_get_span (profile, i)->end - strata_profile_get_span (profile, i)->start;

  g_autofree char *seconds = text_format_seconds (total, 3);
  if (total > 0)
    text_print (session, "  Java Garbage Collection Duration (Seconds): [%s]\n", seconds);
}

void
text_print_overview (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (GPtrArray) processes = text_session_list_processes (session, NULL);
  g_autoptr (TextRows) totals = text_rows_new_uncompared (session, &strata_experiments_view, NULL);

  if (totals == NULL || processes->len == 0)
    return;

  Header header = get_header (session, processes->pdata[0]);
  g_autofree char *name = text_session_name_experiment (session, header.process);
  g_autofree char *more = processes->len > 1 ? g_strdup_printf (" (plus %u more)", processes->len - 1) : g_strdup ("");
  g_autofree char *started = dup_start_time (&header);
  gint64 length = header.process->end - header.process->start;
  g_autofree char *duration = length > 0 ? text_format_seconds (length, 3) : g_strdup ("?");
  text_print (session, "Experiment(s):\n\n");
  text_print_line (session, "Experiment      :%s%s", name, more);
  text_print_line (session, "  Target        : '%s'", get_fact (&header, "command"));
  text_print_line (session, "  Host          : %s (%s, %s)", get_fact (&header, "host"), get_fact (&header, "arch"),
                   get_fact (&header, "os"));
  text_print (session, "  Start Time    : %s\n  Duration      : %s Seconds\n\n", started, duration);
  text_print (session, "Metrics:\n\n  Experiment Duration (Seconds): [%s]\n", duration);
  print_collection_time (session, header.profile);
  print_totals (session, totals, length);
  text_print (session, "\nNotes: '*' marks a hot metric, and '[X]' one that is chosen.\n"
                       "       The command metrics changes the choice, and metric_list lists them all.\n");
}

void
text_print_objects (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const StrataProfile *profile = text_session_get_profile (session);

  text_print (session, " <Unknown> (<Unknown>)\n");
  for (guint i = 0; i < profile->objects->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);
      const char *path = object->recorded_path != NULL ? object->recorded_path : object->name;

      text_print_line (session, " <%s> (%s)", object->name, path);
      if (object->path == NULL && *path == '/')
        text_print_line (session, "       Can't open file: %s", path);
    }
  text_print (session, "\n");
}
