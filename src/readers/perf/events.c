#include "readers/perf/events.h"

#define FIELD(name)                                                                                                    \
  strata_cursor_peek (attribute, offsetof (struct perf_event_attr, name),                                              \
                      sizeof ((struct perf_event_attr *) NULL)->name)
#define FLAGS_OFFSET 40
/* A hybrid CPU has the type of its core above these bits of a hardware event. */
#define HARDWARE_MASK 0xffffffff
/* The kernel's default for the length of a call chain. */
#define USUAL_MAX_STACK 127

static const char *const hardware_names[] = {
  "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
  "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"
};
static const char *const software_names[] = { "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
                                              "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
                                              "emulation-faults", "dummy",        "bpf-output",   "cgroup-switches" };

static void
event_free (gpointer data)
{
  PerfEvent *self = data;

  g_free (self->name);
  g_free (self->format);
  g_free (self);
}

void
perf_events_init (PerfEvents *self)
{
  *self = (PerfEvents){ g_ptr_array_new_with_free_func (event_free), .by_id = g_ptr_array_new () };
}

void
perf_events_clear (PerfEvents *self)
{
  g_ptr_array_unref (self->all);
  g_ptr_array_unref (self->by_id);
  strata_interner_clear (&self->ids);
}

/* A big-endian compiler fills a word with bit fields from the top. */
static PerfEventFlags
read_flags (StrataCursor attribute)
{
  guint64 word = strata_cursor_peek (attribute, FLAGS_OFFSET, 8);
  gboolean is_big_endian = attribute.is_swapped == (G_BYTE_ORDER == G_LITTLE_ENDIAN);
  guint flags = 0;

  for (guint bit = 0; bit < 31; bit++)
    flags |= (word >> (is_big_endian ? 63 - bit : bit) & 1) << bit;
  return flags;
}

gboolean
perf_events_add (PerfEvents *self, StrataCursor attribute, StrataCursor ids)
{
  if (attribute.left < PERF_ATTR_SIZE_VER0 || self->all->len == PERF_MAX_EVENTS)
    return FALSE;

  PerfEvent *event = g_new (PerfEvent, 1);
  *event = (PerfEvent){ self->all->len,
                        FIELD (type),
                        FIELD (config),
                        FIELD (sample_period),
                        FIELD (sample_type),
                        FIELD (read_format),
                        FIELD (branch_sample_type),
                        FIELD (sample_regs_user),
                        read_flags (attribute),
                        (gint32) FIELD (clockid),
                        FIELD (sample_max_stack),
                        ids.left / 8 };
  event->max_stack = event->max_stack != 0 ? event->max_stack : USUAL_MAX_STACK;
  self->lacks_times |= !(event->sample_type & PERF_SAMPLE_TIME) || !(event->flags & PERF_FLAG_SAMPLE_ID_ALL);
  self->has_callers |= (event->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER)) != 0;
  g_ptr_array_add (self->all, event);
  while (ids.left >= 8)
    if (strata_interner_add (&self->ids, strata_cursor_read_64 (&ids), 0) == self->by_id->len)
      g_ptr_array_add (self->by_id, event);
  return TRUE;
}

PerfEvent *
perf_events_find (const PerfEvents *self, guint64 id)
{
  guint32 index = strata_interner_find (&self->ids, id, 0);

  return index != STRATA_NONE ? self->by_id->pdata[index] : NULL;
}

/* Each format is text that starts "name: sched_switch\nID: 316\n", so the wrapping around them need not be parsed. */
void
perf_events_read_formats (PerfEvents *self, StrataCursor data)
{
  g_autoptr (GRegex) regex = g_regex_new (
      "name: \\w{1,200}\nID: (\\d{1,9})\nformat:\n(?:\t[^\n\\x00]{1,400}+\n|\n){0,200}+", G_REGEX_RAW, 0, NULL);
  g_autoptr (GHashTable) formats = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GMatchInfo) match = NULL;

  if (data.left == 0)
    return;
  for (g_regex_match_full (regex, (const char *) data.at, (gssize) data.left, 0, 0, &match, NULL);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *id = g_match_info_fetch (match, 1);

      g_hash_table_insert (formats, GSIZE_TO_POINTER (g_ascii_strtoull (id, NULL, 10)), g_match_info_fetch (match, 0));
    }
  for (guint i = 0; i < self->all->len; i++)
    {
      PerfEvent *event = perf_events_get (self, i);

      if (event->type == PERF_TYPE_TRACEPOINT && event->format == NULL)
        event->format = g_strdup (g_hash_table_lookup (formats, GSIZE_TO_POINTER (event->config)));
    }
}

static char *
dup_plain_name (const PerfEvent *event)
{
  guint64 counter = event->config & HARDWARE_MASK, core_type = event->config >> 32;
  const char *format_name = event->format != NULL ? event->format + strlen ("name: ") : NULL;

  if (event->type == PERF_TYPE_HARDWARE && counter < G_N_ELEMENTS (hardware_names))
    return core_type == 0 ? g_strdup (hardware_names[counter])
                          : g_strdup_printf ("pmu%u/%s/", (guint) core_type, hardware_names[counter]);
  if (event->type == PERF_TYPE_SOFTWARE && event->config < G_N_ELEMENTS (software_names))
    return g_strdup (software_names[event->config]);
  if (format_name != NULL)
    return g_strndup (format_name, strcspn (format_name, "\n"));
  if (event->type == PERF_TYPE_TRACEPOINT)
    return g_strdup_printf ("tracepoint-%" G_GUINT64_FORMAT, event->config);
  if (event->type == PERF_TYPE_RAW)
    return g_strdup_printf ("r%" G_GINT64_MODIFIER "x", event->config);
  return g_strdup_printf ("pmu%u/0x%" G_GINT64_MODIFIER "x/", event->type, event->config);
}

void
perf_events_complete_names (PerfEvents *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->all->len; i++)
    {
      PerfEvent *event = perf_events_get (self, i);
      g_autofree char *plain = dup_plain_name (event);

      if (event->name == NULL)
        event->name = g_strconcat (plain,
                                   event->flags & PERF_FLAG_EXCLUDE_KERNEL ? ":u"
                                   : event->flags & PERF_FLAG_EXCLUDE_USER ? ":k"
                                                                           : "",
                                   NULL);

      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, event->name)) + 1;
      g_hash_table_insert (counts, g_strdup (event->name), GUINT_TO_POINTER (count));
      if (count > 1)
        perf_event_set_name (event, g_strdup_printf ("%s#%u", event->name, count));
    }
}

void
perf_event_set_name (PerfEvent *self, char *name)
{
  g_free (self->name);
  self->name = name;
  if (*name == '\0')
    g_clear_pointer (&self->name, g_free);
}

gboolean
perf_event_is_software (const PerfEvent *self, guint64 config)
{
  return self->type == PERF_TYPE_SOFTWARE && self->config == config;
}

gboolean
perf_event_is_clock (const PerfEvent *self)
{
  return perf_event_is_software (self, PERF_COUNT_SW_CPU_CLOCK)
         || perf_event_is_software (self, PERF_COUNT_SW_TASK_CLOCK);
}

gboolean
perf_event_counts_cycles (const PerfEvent *self)
{
  return (self->type == PERF_TYPE_HARDWARE && (self->config & HARDWARE_MASK) == PERF_COUNT_HW_CPU_CYCLES)
         || g_regex_match_simple ("(^|/)(cpu[-_]|ref-)?cycles($|[:/,])", self->name, G_REGEX_RAW, 0);
}

gboolean
perf_event_is_off_cpu (const PerfEvent *self)
{
  return perf_event_is_software (self, PERF_COUNT_SW_BPF_OUTPUT) && g_strcmp0 (self->name, "offcpu-time") == 0;
}

gboolean
perf_event_counts_time (const PerfEvent *self)
{
  return perf_event_is_clock (self) || perf_event_is_off_cpu (self)
         || (self->format != NULL && g_str_has_prefix (self->format, "name: sched_stat_"));
}

gboolean
perf_event_is_tracepoint (const PerfEvent *self, const char *name)
{
  g_autofree char *heading = g_strdup_printf ("name: %s\n", name);

  return self->format != NULL && g_str_has_prefix (self->format, heading);
}

/* A line is like "\tfield:pid_t prev_pid;\toffset:24;\tsize:4;\tsigned:1;". */
PerfField
perf_event_find_field (const PerfEvent *self, const char *name)
{
  g_autofree char *before = g_strdup_printf (" %s;\toffset:", name);
  char *at = self->format != NULL ? strstr (self->format, before) : NULL;
  PerfField field = { 0 };

  if (at == NULL)
    return field;
  field.offset = g_ascii_strtoull (at + strlen (before), &at, 10);
  if (g_str_has_prefix (at, ";\tsize:"))
    field.size = g_ascii_strtoull (at + strlen (";\tsize:"), NULL, 10);
  return field;
}
