#include "analysis/filter/properties.h"

#include "analysis/stacks/stack-field.h"
#include "profile/heap-size.h"

/* As recorded in IOTYPE, IOFSTYPE and HTYPE. */
enum
{
  IO_OPEN = 2,
  IO_FAILED_OPEN = 7,
  UNKNOWN_FILE_SYSTEM = 24,
  HEAP_FREE = 1,
};

static const StrataProcess *
get_process (const FilterScope *scope)
{
  return strata_profile_get_process (scope->profile, scope->chunk->process);
}

static const StrataThread *
get_thread (const FilterScope *scope, guint64 index)
{
  static const StrataThread unknown;

  return index < scope->profile->threads->len ? strata_profile_get_thread (scope->profile, index) : &unknown;
}

static gint64
get_origin (const FilterScope *scope)
{
  return strata_profile_get_run (scope->profile, get_process (scope)->run)->origin;
}

guint64
filter_function_number (const StrataPaths *paths, guint32 function)
{
  return (guint64) (function == STRATA_NONE ? strata_paths_get_n_functions (paths) : function) + 1;
}

/* The least of @first, @first * @factor and so on that holds @value; 0 for 0. */
static guint64
round_up (guint64 value, guint64 first, guint64 factor, guint64 last)
{
  guint64 edge = first;

  while (edge < value && edge < last)
    edge *= factor;
  return value == 0 ? 0 : value > last ? last + 1 : edge;
}

/* A database has ranks in place of pids. */
static gint64
derive_rank (const FilterScope *scope, const gint64 *v)
{
  const StrataProcess *process = get_process (scope);

  if (strata_profile_get_run (scope->profile, process->run)->n_ranks == 0)
    return process->pid;
  return process->is_in_rank ? (gint64) process->rank : -1;
}

static gint64
derive_sample (const FilterScope *scope, const gint64 *v)
{
  guint32 sample = strata_profile_find_sample (scope->profile, scope->chunk->process, v[0]);

  return sample == STRATA_NONE ? -1 : (gint64) strata_profile_get_sample (scope->profile, sample)->number;
}

static gint64
derive_collection (const FilterScope *scope, const gint64 *v)
{
  guint32 span = strata_edges_find_collection (scope->edges, scope->chunk->process, v[0]);

  return span != STRATA_NONE ? strata_profile_get_span (scope->profile, span)->number : 0;
}

static gint64
derive_handle (const FilterScope *scope, const gint64 *v)
{
  if ((guint64) v[0] >= scope->profile->descriptors->len)
    return 0;
  return strata_profile_get_descriptor (scope->profile, v[0])->number;
}

static gint64
derive_leaf (const FilterScope *scope, const gint64 *v)
{
  guint32 node = strata_paths_get_node (scope->paths, v[0]);

  return (gint64) filter_function_number (scope->paths, strata_paths_get_function (scope->paths, node));
}

static gint64
derive_bytes (const FilterScope *scope, const gint64 *v)
{
  StrataKind kind = scope->events->kind;

  return kind == STRATA_KIND_IO || (kind == STRATA_KIND_HEAP && v[1] != HEAP_FREE) ? v[0] : 0;
}

static gint64
derive_heap_size (const FilterScope *scope, const gint64 *v)
{
  return strata_profile_get_heap_size ((StrataProfile *) scope->profile, scope->chunk->process, v[0]);
}

/* A bit for each of the program's paths. */
static gint64
derive_paths (const FilterScope *scope, const gint64 *v)
{
  guint64 bits = 0;

  for (guint i = 0; i < scope->critical_paths->len && (guint64) v[2] < scope->profile->threads->len; i++)
    bits |= (guint64) (strata_critical_path_find_step (scope->critical_paths->pdata[i], v[2], v[0]) != STRATA_NONE)
            << i;
  return (gint64) bits;
}

static const StrataWait *
get_wait (const FilterScope *scope, gint64 field)
{
  return strata_waits_get_by_field (scope->profile->waits, field);
}

/* These two give a number past the last for a thread that is not blocked. */
static gint64
derive_reason (const FilterScope *scope, const gint64 *v)
{
  if (scope->events->kind == STRATA_KIND_WAIT)
    return v[1];
  return (guint64) v[2] < STRATA_N_ACTIVITIES && strata_activity_is_blocked (v[2])
             ? strata_span_get_wait_reason (v[2], v[1])
             : STRATA_N_WAIT_REASONS;
}

static gint64
derive_ending (const FilterScope *scope, const gint64 *v)
{
  gint64 reason = derive_reason (scope, (gint64[]){ 0, STRATA_AWAITS_UNKNOWN, v[2] });

  if (get_wait (scope, v[1]) != NULL)
    return get_wait (scope, v[1])->ending;
  return reason < STRATA_N_WAIT_REASONS ? strata_wait_reason_get_ending (reason) : STRATA_N_ENDINGS;
}

#define DERIVE(name, result)                                                                                           \
  static gint64 derive_##name (const FilterScope *scope, const gint64 *v) { return (gint64) (result); }
/* Sums wrap around: damaged input can hold any value. */
#define U(index) ((guint64) v[index])

/* clang-format off */
DERIVE (one, 1)
DERIVE (kind, scope->events->kind)
DERIVE (thread_number, get_thread (scope, v[0])->number)
DERIVE (thread_key, (guint64) get_process (scope)->number << 32 | get_thread (scope, v[0])->number)
DERIVE (tid, get_thread (scope, v[0])->tid)
DERIVE (pid, get_process (scope)->pid)
DERIVE (process_number, get_process (scope)->number)
DERIVE (process_index, scope->chunk->process)
DERIVE (experiment_key, G_GUINT64_CONSTANT (1) << 60 | (guint64) get_process (scope)->number << 32)
DERIVE (frequency, get_process (scope)->cpu_mhz)
DERIVE (process_time, U (0) - get_process (scope)->start)
DERIVE (absolute_time, U (0) + get_origin (scope))
DERIVE (absolute_start, U (0) - U (1) + get_origin (scope))
DERIVE (start, U (0) - U (1))
DERIVE (end, U (0) + U (1))
DERIVE (end_of_life, v[2] <= STRATA_HEAP_LEAKED_BLOCK ? U (0) + U (1) + (v[2] == STRATA_HEAP_LEAKED_BLOCK) : 0)
DERIVE (seconds, strata_second_of (v[0], v[1]))
DERIVE (ticks, get_process (scope)->tick > 0 ? v[1] / get_process (scope)->tick : 1)
DERIVE (tick_microseconds, (U (1) + U (2)) / 1000)
DERIVE (file_system, v[0] == IO_OPEN || v[0] == IO_FAILED_OPEN ? UNKNOWN_FILE_SYSTEM : 0)
DERIVE (freed, v[1] == STRATA_HEAP_RELEASE ? v[0] : 0)
DERIVE (waker, get_wait (scope, v[0]) != NULL ? get_wait (scope, v[0])->waker : STRATA_NONE)
DERIVE (awaited_file, get_wait (scope, v[0]) != NULL ? get_wait (scope, v[0])->file + 1 : 0)
DERIVE (offset, v[0] - 1)
DERIVE (size_class, round_up (derive_bytes (scope, v + 1), 1, 4, G_GUINT64_CONSTANT (1) << 50))
DERIVE (duration_class, round_up (U (1) + U (2), 1000, 10, G_GUINT64_CONSTANT (10000000000000)))
/* clang-format on */

#define ALL STRATA_ALL_KINDS
#define CLOCK STRATA_KIND_BIT (STRATA_KIND_CLOCK)
#define IO STRATA_KIND_BIT (STRATA_KIND_IO)
#define HEAP STRATA_KIND_BIT (STRATA_KIND_HEAP)
#define WAIT STRATA_KIND_BIT (STRATA_KIND_WAIT)
#define COUNTER STRATA_KIND_BIT (STRATA_KIND_COUNTER)
#define OF_PROCESS (FILTER_OF_PROCESS | FILTER_OF_SAMPLE)
#define FROM0                                                                                                          \
  0, { 0 }
#define FROM1(a)                                                                                                       \
  1, { STRATA_FIELD_##a }
#define FROM2(a, b)                                                                                                    \
  2, { STRATA_FIELD_##a, STRATA_FIELD_##b }
#define FROM3(a, b, c)                                                                                                 \
  3, { STRATA_FIELD_##a, STRATA_FIELD_##b, STRATA_FIELD_##c }

static gboolean
has_size (StrataKind kind)
{
  return strata_kinds[kind].amount_unit == STRATA_UNIT_BYTES;
}

static gboolean
has_duration (StrataKind kind)
{
  return (strata_kinds[kind].shown_fields & STRATA_FIELD_BIT (STRATA_FIELD_DURATION)) != 0;
}

static gboolean
has_address (StrataKind kind)
{
  return (strata_kinds[kind].shown_fields & STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS))
         || (STRATA_ADDRESS_KINDS & STRATA_KIND_BIT (kind));
}

static gboolean
applies_to_any (const FilterProperty *self, StrataKinds kinds)
{
  for (int kind = -1; (kind = g_bit_nth_lsf (kinds & self->kinds, kind)) >= 0;)
    if (self->applies == NULL || self->applies (kind))
      return TRUE;
  return FALSE;
}

static const FilterProperty properties[] = {
  { "THRID", ALL, 0, FROM1 (THREAD), derive_thread_number },
  { "LWPID", ALL, FILTER_OF_RUN, FROM1 (THREAD), derive_tid },
  { "JTHREAD", ALL, 0, FROM1 (THREAD), derive_thread_number },
  { "CPUID", ALL, 0, FROM1 (CPU) },
  { "PID", ALL, OF_PROCESS | FILTER_OF_RUN | FILTER_PID, FROM0, derive_pid },
  { "EXPID", ALL, OF_PROCESS, FROM0, derive_process_number },
  { "EXPID_CMP", ALL, OF_PROCESS, FROM0, derive_process_number },
  { "EXPGRID", ALL, FILTER_OF_SAMPLE, FROM0, derive_one },
  { "FREQ_MHZ", ALL, OF_PROCESS, FROM0, derive_frequency },
  { "SAMPLE_MAP", ALL, OF_PROCESS | FILTER_RISING, FROM1 (TIME), derive_sample, STRATA_PERIOD_SAMPLES },
  { "SAMPLE", 0, OF_PROCESS | FILTER_RISING, FROM1 (TIME), derive_sample, STRATA_PERIOD_SAMPLES },
  { "GCEVENT_MAP", ALL, FILTER_OF_PROCESS, FROM1 (TIME), derive_collection, STRATA_PERIOD_COLLECTIONS },

  { "TSTAMP", ALL, FILTER_OF_SAMPLE, FROM1 (TIME) },
  { "ETSTAMP", ALL, OF_PROCESS | FILTER_RISING, FROM1 (TIME), derive_process_time },
  { "ATSTAMP", ALL, OF_PROCESS | FILTER_RISING | FILTER_OF_RUN, FROM1 (TIME), derive_absolute_time },
  { "TSTAMP_LO", ALL, FILTER_OF_SAMPLE | FILTER_RISING, FROM2 (TIME, DURATION), derive_start },
  { "TSTAMP_HI", ALL, FILTER_OF_SAMPLE | FILTER_RISING, FROM2 (TIME, LIFETIME), derive_end },
  { "EVT_TIME", IO | WAIT, 0, FROM1 (DURATION) },

  { "LEAF", ALL, FILTER_OF_LEAF | FILTER_OF_RUN, FROM1 (STACK), derive_leaf },
  { "STACKID", ALL, FILTER_OWN | FILTER_OF_RUN, FROM1 (STACK) },
  { ".USTACK", ALL, FILTER_OWN | FILTER_USER_MODE, FROM1 (STACK) },
  { ".XSTACK", ALL, FILTER_OWN, FROM1 (EXPERT_STACK) },
  { ".MSTACK", ALL, FILTER_OWN, FROM1 (MACHINE_STACK) },

  { "MSTATE", CLOCK, 0, FROM1 (TYPE) },
  { "NTICK", CLOCK, FILTER_OF_PROCESS, FROM2 (TIME, AMOUNT), derive_ticks },
  { "NTICK_USEC", CLOCK, 0, FROM3 (TIME, AMOUNT, DURATION), derive_tick_microseconds },

  { "IOTYPE", IO, 0, FROM1 (TYPE) },
  { "IOFD", IO, 0, FROM1 (FD) },
  { "IONBYTE", IO, 0, FROM1 (AMOUNT) },
  { "IORQST", IO, FILTER_OF_PROCESS | FILTER_OF_RUN, FROM2 (TIME, DURATION), derive_absolute_start },
  { "IOOFD", IO, 0, FROM1 (SOURCE_FD) },
  { "IOFSTYPE", IO, 0, FROM1 (TYPE), derive_file_system },
  { "IOVFD", IO, FILTER_OF_RUN, FROM1 (DESCRIPTOR), derive_handle },
  { "IOHEAPBYTES", IO | HEAP, 0, FROM2 (AMOUNT, TYPE), derive_bytes },

  { "HTYPE", HEAP, 0, FROM1 (TYPE) },
  { "HSIZE", HEAP, 0, FROM2 (AMOUNT, TYPE), derive_bytes },
  { "HVADDR", HEAP, FILTER_OF_RUN | FILTER_ADDRESS, FROM1 (ADDRESS) },
  { "HOVADDR", HEAP, 0, FROM0 },
  { "HCUR_ALLOCS", HEAP, 0, FROM0 },
  { "HCUR_LEAKS", HEAP, 0, FROM0 },
  { "HMEM_USAGE", HEAP, FILTER_OF_PROCESS | FILTER_OF_HEAP_SIZE, FROM1 (TIME), derive_heap_size },
  { "HLEAKED", HEAP, 0, FROM1 (LEAKED) },
  { "HFREED", HEAP, 0, FROM2 (AMOUNT, CATEGORY), derive_freed },
  { "TSTAMP2", HEAP, 0, FROM2 (TIME, LIFETIME), derive_end },

  { "SRQST", WAIT, FILTER_OF_PROCESS | FILTER_OF_RUN, FROM2 (TIME, DURATION), derive_absolute_start },
  { "SOBJ", WAIT, FILTER_OF_RUN | FILTER_ADDRESS, FROM1 (ADDRESS) },
  { "HWCTAG", COUNTER, 0, FROM1 (TYPE) },
  { "HWCINT", COUNTER, 0, FROM1 (AMOUNT) },
  { "VADDR", COUNTER, FILTER_OF_RUN | FILTER_ADDRESS, FROM1 (ADDRESS) },

  { "Threads", ALL, FILTER_OF_PROCESS, FROM1 (THREAD), derive_thread_key },
  { "CPUs", ALL, 0, FROM1 (CPU) },
  { "Samples", ALL, OF_PROCESS | FILTER_RISING, FROM1 (TIME), derive_sample, STRATA_PERIOD_SAMPLES },
  { "GCEvents", ALL, FILTER_OF_PROCESS, FROM1 (TIME), derive_collection, STRATA_PERIOD_COLLECTIONS },
  { "Seconds", ALL, FILTER_OF_SAMPLE | FILTER_RISING, FROM1 (TIME), derive_seconds, STRATA_PERIOD_SECONDS },
  { "Processes", ALL, OF_PROCESS, FROM0, derive_process_number },
  { "Experiment_IDs", ALL, OF_PROCESS, FROM0, derive_experiment_key },
  { "Datasize", ALL, 0, FROM3 (TIME, AMOUNT, TYPE), derive_size_class },
  { "Duration", ALL, 0, FROM3 (TIME, DURATION, LIFETIME), derive_duration_class },

  { "TID", ALL, FILTER_OWN | FILTER_OF_RUN, FROM1 (THREAD), derive_tid },
  { "RANK", ALL, FILTER_OWN | OF_PROCESS | FILTER_OF_RUN | FILTER_PID, FROM0, derive_rank },
  { "THREAD_INDEX", ALL, FILTER_OWN | FILTER_OF_RUN, FROM1 (THREAD) },
  { "PROCESS_INDEX", ALL, FILTER_OWN | OF_PROCESS | FILTER_OF_RUN, FROM0, derive_process_index },
  { "EVENT_CPU", ALL, FILTER_OWN, FROM1 (CPU) },
  { "DESCRIPTOR", IO, FILTER_OWN | FILTER_OF_RUN, FROM1 (DESCRIPTOR) },
  { "SIZE", ALL, FILTER_OWN, FROM1 (AMOUNT), .applies = has_size },
  { "LATENCY", ALL, FILTER_OWN, FROM1 (DURATION), .applies = has_duration },
  { "ADDRESS", ALL, FILTER_OWN | FILTER_OF_RUN | FILTER_ADDRESS, FROM1 (ADDRESS), .applies = has_address },
  { "ERRNO", IO, FILTER_OWN, FROM1 (ERRNO) },
  { "OFFSET", IO, FILTER_OWN, FROM1 (OFFSET), derive_offset },
  { "ESTIMATED", CLOCK | WAIT, FILTER_OWN, FROM1 (ESTIMATED) },
  { "WAKER_INDEX", CLOCK | WAIT, FILTER_OWN | FILTER_OF_RUN, FROM1 (WAIT), derive_waker },
  { "AWAITED_FILE", CLOCK, FILTER_OWN | FILTER_OF_RUN, FROM1 (WAIT), derive_awaited_file },
  { ".REASON", CLOCK | WAIT, FILTER_OWN, FROM3 (TIME, REASON, CATEGORY), derive_reason },
  { ".ENDING", CLOCK | WAIT, FILTER_OWN, FROM3 (TIME, WAIT, CATEGORY), derive_ending },
  { ".PATHS", ALL, FILTER_OWN, FROM3 (TIME, DURATION, THREAD), derive_paths, STRATA_PERIOD_OF_FILTER },
  { ".PIECE_TIME", ALL, FILTER_OWN | FILTER_OF_SAMPLE, FROM1 (TIME), NULL, STRATA_PERIOD_OF_FILTER },
  { ".KIND", ALL, FILTER_OWN, FROM0, derive_kind },
  { ".CALL", IO, FILTER_OWN, FROM1 (CALL) },
  { ".OPERATION", IO, FILTER_OWN, FROM1 (CATEGORY) },
  { ".ACTIVITY", CLOCK, FILTER_OWN, FROM1 (CATEGORY) },
  { ".HEAP_EVENT", HEAP, FILTER_OWN, FROM1 (CATEGORY) },
  { ".TIME", ALL, FILTER_OWN | FILTER_OF_SAMPLE, FROM1 (TIME) },
  { ".LABEL_TIME", ALL, FILTER_OWN | FILTER_OF_SAMPLE, FROM1 (TIME), NULL, STRATA_PERIOD_LABELS },
  { ".END_OF_LIFE", HEAP, FILTER_OWN, FROM3 (TIME, LIFETIME, CATEGORY), derive_end_of_life },
};

/* gprofng accepts these, but no event that is recorded on Linux has them. */
static const char *const never_recorded[] = {
  "IOFNAME",     "GCEVENT", "UCPU",    "SCPU",          "TRAP",         "TFLT",   "DFLT",    "KFLT",    "ULCK",
  "TSLP",        "WCPU",    "TSTP",    "OMPSTATE",      "CPRID",        "PPRID",  "TSKID",   "PTSKID",  "PRPC",
  "PARREG",      "RID",     "RTYPE",   "RVADDR",        "RCNT",         "LEAFPC", "DID",     "DLTYPE",  "DTYPE",
  "DVADDR",      "DOBJ",    "HWCDOBJ", "PADDR",         "VIRTPC",       "PHYSPC", "EA_LGRP", "PC_LGRP", "EA_PAGESIZE",
  "PC_PAGESIZE", "MEM_LAT", "MEM_SRC", "LWP_LGRP_HOME", "PS_LGRP_HOME",
};

const FilterProperty *
filter_property_find (const char *name)
{
  static const FilterProperty undefined = { "", 0, 0, FROM0 };

  for (guint i = 0; i < G_N_ELEMENTS (properties); i++)
    if (g_ascii_strcasecmp (name, properties[i].name) == 0)
      return &properties[i];
  for (guint i = 0; i < G_N_ELEMENTS (never_recorded); i++)
    if (g_ascii_strcasecmp (name, never_recorded[i]) == 0)
      return &undefined;
  return NULL;
}

GStrv
filter_property_list_names (StrataKinds kinds, gboolean has_estimates)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < G_N_ELEMENTS (properties); i++)
    if (*properties[i].name != '.' && applies_to_any (&properties[i], kinds)
        && (has_estimates
            || (properties[i].fields[0] != STRATA_FIELD_ESTIMATED && properties[i].fields[0] != STRATA_FIELD_WAIT)))
      g_strv_builder_add (names, properties[i].name);
  return g_strv_builder_end (names);
}

static gboolean
has_process (const FilterScope *scope)
{
  return scope->chunk->process < scope->profile->processes->len;
}

StrataField
filter_property_get_column (const FilterProperty *self, const FilterScope *scope, guint index)
{
  StrataField field = self->fields[index];

  if (field == STRATA_FIELD_STACK && !(self->flags & FILTER_USER_MODE))
    return strata_stack_field (scope->profile, scope->settings, scope->chunk->process);
  if (field == STRATA_FIELD_EXPERT_STACK || field == STRATA_FIELD_MACHINE_STACK)
    return has_process (scope) && get_process (scope)->has_java ? field : STRATA_FIELD_STACK;
  return field;
}

gboolean
filter_property_exists (const FilterProperty *self, const FilterScope *scope)
{
  if ((self->flags & FILTER_OF_PROCESS) && !has_process (scope))
    return FALSE;
  if (scope->events == NULL)
    return (self->flags & FILTER_OF_SAMPLE) != 0;
  return applies_to_any (self, STRATA_KIND_BIT (scope->events->kind))
         && (self->n_fields == 0
             || (scope->events->fields & STRATA_FIELD_BIT (filter_property_get_column (self, scope, 0))));
}

gint64
filter_property_derive (const FilterProperty *self, const FilterScope *scope, const gint64 *values)
{
  return self->derive != NULL ? self->derive (scope, values) : self->n_fields > 0 ? values[0] : 0;
}
