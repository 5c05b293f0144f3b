#include "readers/gprofng/strata-tsv.h"

#include "base/input.h"
#include "base/text.h"
#include "base/units.h"
#include "format/recording-1.h"

#include <glib/gi18n-lib.h>

#define MAX_FILE_BYTES (1 << 30)
#define MAX_NAMES 4096
#define MAX_NUMBERS 4
/* Unrecorded I/O below these limits comes from the loader or from the C library itself. */
#define NOTABLE_BYTES (256 * 1024)
#define NOTABLE_SHARE 0.01

#define IO_KIND STRATA_KIND_BIT (STRATA_KIND_IO)
#define CLOCK_KIND STRATA_KIND_BIT (STRATA_KIND_CLOCK)
#define COUNTER_KIND STRATA_KIND_BIT (STRATA_KIND_COUNTER)

typedef struct _LineType LineType;

typedef struct
{
  const LineType *type;
  gint64 numbers[MAX_NUMBERS];
  char *text;
} Line;

struct _LineType
{
  const char *keyword;
  guint n_numbers;
  gboolean has_text;
  void (*apply) (StrataExperiment *experiment, const Line *line);
  /* For a line that is just a warning. */
  StrataKinds kinds;
  const char *code;
  const char *message;
  StrataSeverity severity;
};

struct _StrataTsv
{
  GArray *lines;
  GArray *names;
  gint64 version;
  guint32 types_seen; /* a bit for each of line_types that the file has */
};

static void
add_fact (const StrataExperiment *experiment, const char *id, const char *title, const char *value)
{
  strata_profile_add_fact (experiment->profile, experiment->process, id, title, value);
}

static void
apply_thread_time (StrataExperiment *experiment, const Line *line)
{
  const StrataProcess *process = strata_experiment_get_process (experiment);
  gint64 time = CLAMP (line->numbers[1] - experiment->recording->origin, process->start, process->end);

  strata_experiment_add_thread (experiment, line->numbers[0], (StrataRange){ time, time });
}

static void
apply_thread_name (StrataExperiment *experiment, const Line *line)
{
  guint32 index = strata_interner_find (&experiment->tids, line->numbers[0], 0);

  if (index != STRATA_NONE)
    strata_profile_get_thread (experiment->profile, experiment->first_thread + index)->name =
        strata_profile_intern (experiment->profile, line->text);
}

static void
add_region (const StrataExperiment *experiment, const Line *line, guint32 thread, const char *file)
{
  StrataRegion region = { experiment->process,
                          thread,
                          strata_profile_intern (experiment->profile, file),
                          line->numbers[0] - experiment->recording->origin,
                          line->numbers[1],
                          line->numbers[2] };

  g_array_append_val (experiment->profile->regions, region);
}

static void
apply_stack (StrataExperiment *experiment, const Line *line)
{
  guint32 index = strata_interner_find (&experiment->tids, line->numbers[3], 0);

  add_region (experiment, line, index != STRATA_NONE ? experiment->first_thread + index : STRATA_NONE, NULL);
}

static void
apply_mapping (StrataExperiment *experiment, const Line *line)
{
  add_region (experiment, line, STRATA_NONE, *line->text != '\0' ? line->text : NULL);
}

static void
apply_exit (StrataExperiment *experiment, const Line *line)
{
  g_autofree char *status = g_strdup_printf ("%d", (int) line->numbers[0]);

  add_fact (experiment, "exit-status", _ ("Exit Status"), status);
}

static void
apply_signal (StrataExperiment *experiment, const Line *line)
{
  int number = (int) CLAMP (line->numbers[0], 0, 127);
  g_autofree char *name = g_strdup_printf ("%d (%s)", number, g_strsignal (number));

  add_fact (experiment, "signal", _ ("Ended by Signal"), name);
  if (experiment->parent == NULL)
    strata_experiment_warn (experiment, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "killed", NULL,
                            _ ("The program was ended by signal %s. The data is valid up to then."), name);
}

/* The numbers are the bytes read and written by the kernel's count, and then how many of each are in no event. */
static void
apply_io_check (StrataExperiment *experiment, const Line *line)
{
  double total = (double) line->numbers[0] + (double) line->numbers[1];
  double missing = (double) line->numbers[2] + (double) line->numbers[3];
  gboolean is_notable = missing >= NOTABLE_BYTES && missing >= NOTABLE_SHARE * total;
  g_autofree char *unread = strata_format_value (STRATA_UNIT_BYTES, line->numbers[2]);
  g_autofree char *unwritten = strata_format_value (STRATA_UNIT_BYTES, line->numbers[3]);

  add_fact (experiment, "read-not-recorded", _ ("Reads Not Recorded"), unread);
  add_fact (experiment, "written-not-recorded", _ ("Writes Not Recorded"), unwritten);
  if (missing > 0)
    strata_experiment_warn (
        experiment, is_notable ? STRATA_SEVERITY_LOSS : STRATA_SEVERITY_NOTE, IO_KIND,
        is_notable ? "io-not-recorded" : "io-slightly-short", NULL,
        _ ("Not recorded: %s read and %s written. The kernel counted these bytes, but the loader or a direct system "
           "call moved them, so they are in no file's totals."),
        unread, unwritten);
}

/* A file that is cut between two blocks shows no other sign of it. A missing file is reported by the code that reads
 * it. */
static void
apply_file_size (StrataExperiment *experiment, const Line *line)
{
  g_autofree char *name = g_path_get_basename (line->text);
  g_autofree char *shown = strata_text_from_bytes (name);
  gint64 size = strata_experiment_get_file_size (experiment, name);

  if (size >= 0 && size < line->numbers[0])
    strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-cut", shown,
                            _ ("The file is shorter than it was written, so events or their names are missing."));
}

static void
apply_warning (StrataExperiment *experiment, const Line *line)
{
  const LineType *type = line->type;
  g_autofree char *count = strata_format_value (STRATA_UNIT_COUNT, line->numbers[0]);

  strata_experiment_warn (experiment, type->severity, type->kinds, type->code, NULL, "%s%s%s", _ (type->message),
                          type->n_numbers > 0 ? " " : "", type->n_numbers > 0 ? count : "");
}

static void
apply_attached (StrataExperiment *experiment, const Line *line)
{
  strata_experiment_warn (experiment, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "states-only", NULL,
                          _ ("Strata attached to a running process, so there are thread states and the stacks of "
                             "waits, but no I/O and no stacks while running."));
}

static const LineType line_types[] = {
  { "version", 1 },
  { "name", 1, TRUE },
  { "thread", 2, FALSE, apply_thread_time },
  { "thread-end", 2, FALSE, apply_thread_time },
  { "thread-name", 1, TRUE, apply_thread_name },
  { "stack", 4, FALSE, apply_stack },
  { "mapping", 3, TRUE, apply_mapping },
  { "exit", 1, FALSE, apply_exit },
  { "signal", 1, FALSE, apply_signal },
  { "io-check", 4, FALSE, apply_io_check },
  { "file-size", 1, TRUE, apply_file_size },
  { "end" },
  { "attached", 0, FALSE, apply_attached },
  { "untraced", 0, FALSE, apply_warning, STRATA_ALL_KINDS, "not-traced",
    N_ ("The program is statically linked or was started without Strata's library. Its thread states were recorded, "
        "but not its I/O, its heap or its stacks while running."),
    STRATA_SEVERITY_WARNING },
  { "refused", 0, FALSE, apply_warning, CLOCK_KIND, "waits-hidden",
    N_ ("The kernel would not show why some threads waited, so their waits read Sleep and have no stack."),
    STRATA_SEVERITY_WARNING },
  { "lost", 1, FALSE, apply_warning, STRATA_ALL_KINDS, "events-lost",
    N_ ("The recorder could not keep up, so totals are too low. Events lost:"), STRATA_SEVERITY_LOSS },
  { "faults-denied", 0, FALSE, apply_warning, STRATA_ALL_KINDS, "faults-not-recorded",
    N_ ("Page faults were not recorded, because the kernel does not allow perf events (see "
        "kernel.perf_event_paranoid)."),
    STRATA_SEVERITY_WARNING },
  { "faults-lost", 1, FALSE, apply_warning, COUNTER_KIND, "faults-lost",
    N_ ("Page faults came too fast, so their totals are too low. Samples lost:"), STRATA_SEVERITY_LOSS },
};

static gboolean
parse_fields (char **fields, Line *line)
{
  const LineType *type = line->type;

  if (g_strv_length (fields) < type->n_numbers + type->has_text)
    return FALSE;
  for (guint i = 0; i < type->n_numbers; i++)
    if (!g_ascii_string_to_signed (fields[i], 10, 0, G_MAXINT64 / 4, &line->numbers[i], NULL))
      return FALSE;
  if (type->has_text && g_str_has_suffix (fields[type->n_numbers], "\\")
      && !g_str_has_suffix (fields[type->n_numbers], "\\\\"))
    return FALSE;
  line->text = type->has_text ? g_strcompress (fields[type->n_numbers]) : NULL;
  return TRUE;
}

/* Returns FALSE if the line is garbled. An unknown keyword is skipped, because a later recorder may add kinds of
 * line. */
static gboolean
read_line (StrataTsv *self, StrataProfile *profile, const char *text)
{
  g_auto (GStrv) fields = g_strsplit (text, "\t", MAX_NUMBERS + 3);
  Line line = { line_types };

  if (fields[0] == NULL || fields[0][strspn (fields[0], "abcdefghijklmnopqrstuvwxyz-")] != '\0')
    return FALSE;
  while (!g_str_equal (line.type->keyword, fields[0]))
    if (++line.type == line_types + G_N_ELEMENTS (line_types))
      return TRUE;
  if (!parse_fields (fields + 1, &line))
    return FALSE;
  g_array_append_val (self->lines, line);
  self->types_seen |= 1u << (line.type - line_types);
  if (g_str_equal (fields[0], "version"))
    self->version = line.numbers[0];
  if (g_str_equal (fields[0], "name") && line.numbers[0] < MAX_NAMES)
    {
      g_array_set_size (self->names, MAX (self->names->len, line.numbers[0] + 1));
      g_array_index (self->names, guint32, line.numbers[0]) = strata_profile_intern_id (profile, line.text);
    }
  return TRUE;
}

static gboolean
read_lines (StrataExperiment *experiment, GBytes *bytes)
{
  const char *start = g_bytes_get_data (bytes, NULL), *stop = start + g_bytes_get_size (bytes), *end;
  gboolean is_intact = TRUE;

  for (; start < stop && (end = memchr (start, '\n', stop - start)) != NULL; start = end + 1)
    {
      g_autofree char *text = g_strndup (start, end - start);

      is_intact &= strlen (text) == (gsize) (end - start) && read_line (experiment->tsv, experiment->profile, text);
    }
  /* Only a recorder that was interrupted leaves half a line. */
  return is_intact && experiment->tsv->version > 0
         && ((start == stop && strata_tsv_has_line (experiment->tsv, "end"))
             || !strata_experiment_is_closed (experiment));
}

static void
line_clear (gpointer line)
{
  g_free (((Line *) line)->text);
}

gboolean
strata_tsv_read (StrataExperiment *experiment, GError **error)
{
  const char *collector = strata_log_get (experiment->log, "collector");
  g_autofree char *path = strata_experiment_dup_path (experiment, STRATA_TSV_FILE);
  g_autoptr (GBytes) bytes = strata_input_load (path, MAX_FILE_BYTES, NULL);
  StrataTsv *self;
  gboolean is_intact;

  if (bytes == NULL && (collector == NULL || !g_str_has_prefix (collector, "Strata")))
    return TRUE;
  self = experiment->tsv = g_new0 (StrataTsv, 1);
  self->names = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_array_set_clear_func (self->lines, line_clear);
  is_intact = bytes != NULL && read_lines (experiment, bytes);
  if (self->version > STRATA_TSV_VERSION)
    {
      g_set_error (
          error, STRATA_ERROR, STRATA_ERROR_VERSION,
          _ ("“%s” uses recording format %lld, but this Strata reads up to format %d. Open it with a newer Strata."),
          experiment->name, (long long) self->version, STRATA_TSV_VERSION);
      return FALSE;
    }
  if (!is_intact)
    strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS,
                            bytes == NULL ? "file-missing" : "file-garbled", STRATA_TSV_FILE,
                            _ ("The file is missing, cut off or garbled. Threads and calls may lack their names."));
  return TRUE;
}

void
strata_tsv_free (StrataTsv *self)
{
  g_array_unref (self->lines);
  g_array_unref (self->names);
  g_free (self);
}

GArray *
strata_tsv_get_names (const StrataTsv *self)
{
  return self->names;
}

gboolean
strata_tsv_has_line (const StrataTsv *self, const char *keyword)
{
  G_STATIC_ASSERT (G_N_ELEMENTS (line_types) <= 32);

  for (guint i = 0; i < G_N_ELEMENTS (line_types); i++)
    if (g_str_equal (line_types[i].keyword, keyword))
      return (self->types_seen >> i & 1) != 0;
  g_assert_not_reached ();
}

void
strata_tsv_apply (StrataExperiment *experiment)
{
  const GArray *lines = experiment->tsv->lines;

  for (guint i = 0; i < lines->len; i++)
    {
      const Line *line = &g_array_index (lines, Line, i);

      if (line->type->apply != NULL)
        line->type->apply (experiment, line);
    }
}
