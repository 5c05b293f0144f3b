#include "record/writer.h"

#include "config.h"

#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define MAX_USER_ADDRESS (G_GUINT64_CONSTANT (1) << 57)
#define SECONDS_FORMAT "%" G_GINT64_FORMAT ".%09" G_GINT64_FORMAT
#define SECONDS(ns) (ns) / 1000000000, (ns) % 1000000000

static const char *const file_names[STRATA_N_OUT_FILES] = {
  STRATA_RECORDING_FILE, "map.xml",   "overview",   "log.xml", "data.frameinfo", "profile", "iotrace",
  "synctrace",           "heaptrace", "hwcounters",
};

/* gprofng's own escaping, which takes any bytes. */
static void
append_escaped (GString *out, const char *text)
{
  for (const guchar *byte = (const guchar *) text; *byte != '\0'; byte++)
    if (*byte < ' ' || *byte > '~' || strchr ("<>&\"'%", *byte) != NULL)
      g_string_append_printf (out, "%%%02x%%", *byte);
    else
      g_string_append_c (out, (char) *byte);
}

static void
describe_machine (GString *log)
{
  long n_cpus = sysconf (_SC_NPROCESSORS_ONLN);
  struct utsname system;

  uname (&system);
  g_string_append (log, "<experiment version=\"12.4\">\n<collector>Strata " STRATA_VERSION
                        "</collector>\n</experiment>\n<system hostname=\"");
  append_escaped (log, system.nodename);
  g_string_append_printf (log, "\" arch=\"%s\" os=\"%s ", system.machine, system.sysname);
  append_escaped (log, system.release);
  g_string_append_printf (log, "\" pagesz=\"%d\" npages=\"%ld\">\n", getpagesize (), sysconf (_SC_PHYS_PAGES));
  for (long cpu = 0; cpu < n_cpus; cpu++)
    g_string_append_printf (log, "  <cpu id=\"%ld\"/>\n", cpu);
  g_string_append (log, "</system>\n");
}

static void
describe_process (GString *log, const StrataImageFacts *facts)
{
  gint64 unix_time = (g_get_real_time () - (strata_clock_now () - facts->start) / 1000) / G_USEC_PER_SEC;

  g_string_append_printf (log, "<process pid=\"%d\"></process>\n<process ppid=\"%d\"></process>\n", facts->pid,
                          facts->parent);
  if (facts->folder != NULL)
    {
      g_string_append (log, "<process cwd=\"");
      append_escaped (log, facts->folder);
      g_string_append (log, "\"></process>\n");
    }
  g_string_append (log, "<process wsize=\"64\"></process>\n<process>");
  append_escaped (log, facts->command);
  g_string_append_printf (log,
                          "</process>\n<dataptr name=\"frameinfo\" format=\"binary\"/>\n"
                          "<event kind=\"run\" tstamp=\"" SECONDS_FORMAT "\" time=\"%" G_GINT64_FORMAT
                          "\" tm_zone=\"0\"/>\n",
                          SECONDS (facts->start), unix_time);
}

StrataWriter *
strata_writer_new (const char *path, const StrataImageFacts *facts, GError **error)
{
  StrataWriter *self = g_new0 (StrataWriter, 1);

  self->unmade_folder = g_strdup (path);
  for (guint i = 0; i < STRATA_N_OUT_FILES; i++)
    strata_out_file_init (&self->files[i], path, file_names[i], i >= STRATA_OUT_FRAMES, error);
  self->start = facts->start;
  self->stacks = g_hash_table_new (NULL, NULL);
  self->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  strata_writer_note (self, NULL, "version\t%d", STRATA_RECORDING_VERSION);
  describe_machine (self->files[STRATA_OUT_LOG].buffer);
  describe_process (self->files[STRATA_OUT_LOG].buffer, facts);
  strata_writer_declare (self, STRATA_OUT_CLOCK);
  /* gprofng needs a map.xml, and passes over a process without stacks. */
  g_string_append_c (self->files[STRATA_OUT_MAP].buffer, '\n');
  strata_writer_stack (self, &(guint64){ STRATA_UNWIND_FAILED }, 1);
  self->files[STRATA_OUT_FRAMES].is_wanted = TRUE;
  return self;
}

void
strata_writer_flush (StrataWriter *self)
{
  g_autofree char *folder = g_steal_pointer (&self->unmade_folder);

  /* If this fails, so does the first write, which says why. */
  if (folder != NULL && *self->files[0].error == NULL)
    mkdir (folder, STRATA_RECORDING_FOLDER_MODE);
  /* The log must not declare a file that a full disk then keeps from being made. */
  for (guint i = STRATA_OUT_FRAMES; i < STRATA_N_OUT_FILES; i++)
    strata_out_file_make (&self->files[i]);
  for (guint i = 0; i < STRATA_N_OUT_FILES; i++)
    strata_out_file_flush (&self->files[i]);
}

void
strata_writer_free (StrataWriter *self)
{
  for (guint i = 0; i < STRATA_N_OUT_FILES; i++)
    strata_out_file_clear (&self->files[i]);
  g_free (self->unmade_folder);
  g_hash_table_unref (self->stacks);
  g_hash_table_unref (self->names);
  g_free (self);
}

static GString *
begin_event (StrataWriter *self, StrataOut file, const char *kind, gint64 time)
{
  gint64 since_start = MAX (time - self->start, 0);

  g_string_append_printf (self->files[file].buffer, "<event kind=\"%s\" tstamp=\"" SECONDS_FORMAT "\"", kind,
                          SECONDS (since_start));
  return self->files[file].buffer;
}

void
strata_writer_log (StrataWriter *self, const char *kind, gint64 time, const char *attributes)
{
  g_string_append_printf (begin_event (self, STRATA_OUT_LOG, kind, time), " %s/>\n", attributes);
}

void
strata_writer_finish (StrataWriter *self, const char *kind, gint64 time, const char *attributes)
{
  strata_writer_flush (self);
  for (guint i = 0; i < STRATA_N_OUT_FILES; i++)
    if (self->files[i].flushed > 0 && (self->files[i].in_blocks || i == STRATA_OUT_MAP))
      strata_writer_note (self, file_names[i], "file-size\t%" G_GUINT64_FORMAT, self->files[i].flushed);
  strata_writer_note (self, NULL, "end");
  strata_writer_log (self, kind, time, attributes);
  strata_writer_flush (self);
}

void
strata_writer_note (StrataWriter *self, const char *text, const char *format, ...)
{
  GString *out = self->files[STRATA_OUT_EXTRAS].buffer;
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (out, format, arguments);
  va_end (arguments);
  if (text != NULL)
    {
      g_autofree char *escaped = g_strescape (text, "\"");

      g_string_append_printf (out, "\t%s", escaped);
    }
  g_string_append_c (out, '\n');
}

guint
strata_writer_name (StrataWriter *self, const char *name)
{
  guint number = name != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (self->names, name)) : 0;

  if (number == 0 && name != NULL)
    {
      number = g_hash_table_size (self->names) + 1;
      g_hash_table_insert (self->names, g_strdup (name), GUINT_TO_POINTER (number));
      strata_writer_note (self, name, "name\t%u", number);
    }
  return number;
}

void
strata_writer_map (StrataWriter *self, gint64 time, const StrataObjectMessage *range, const char *path,
                   const char *build_id)
{
  GString *map = begin_event (self, STRATA_OUT_MAP, "map", time);

  g_string_append_printf (map, " object=\"%s\" vaddr=\"0x%016" G_GINT64_MODIFIER "X\" size=\"%" G_GUINT64_FORMAT "\"",
                          path[0] == '[' ? "function" : "segment", range->start, range->size);
  if (path[0] != '[')
    g_string_append_printf (map,
                            " pagesz=\"%d\" foffset=\"+0x%08" G_GINT64_MODIFIER "X\" modes=\"0x005\" chksum=\"0x0\"",
                            getpagesize (), range->offset);
  if (build_id != NULL)
    g_string_append_printf (map, " buildid=\"%s\"", build_id);
  g_string_append (map, " name=\"");
  append_escaped (map, path);
  g_string_append (map, "\"/>\n");
}

void
strata_writer_unmap (StrataWriter *self, gint64 time, guint64 start)
{
  g_string_append_printf (begin_event (self, STRATA_OUT_MAP, "unmap", time),
                          " vaddr=\"0x%016" G_GINT64_MODIFIER "X\"/>\n", start);
}

void
strata_writer_region (StrataWriter *self, gint64 time, guint64 address, guint64 size, int tid, const char *file)
{
  g_autofree char *place =
      g_strdup_printf ("%" G_GINT64_FORMAT "\t%" G_GUINT64_FORMAT "\t%" G_GUINT64_FORMAT, time, address, size);

  if (MAX (address, size) > MAX_USER_ADDRESS)
    return;
  if (tid != 0)
    strata_writer_note (self, NULL, "stack\t%s\t%d", place, tid);
  else
    strata_writer_note (self, file != NULL ? file : "", "mapping\t%s", place);
}
