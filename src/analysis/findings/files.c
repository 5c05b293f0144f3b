/* Finds files that are used wastefully: in tiny calls, or opened or read again and again. */
#include "analysis/findings/ranking.h"
#include "analysis/findings/rules.h"
#include "analysis/query/record-filters.h"
#include "analysis/views/list.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define TINY_SIZE 256
#define MANY_TINY_CALLS 1000
#define MANY_OPENS 100
#define MANY_PASSES 10

typedef struct
{
  gint64 count;
  gint64 bytes;
  gint64 time;
} CallSums;

typedef struct
{
  CallSums tiny[2]; /* reads and writes that are tiny and unbuffered */
  CallSums reads;
  CallSums opens; /* the time includes the closes */
  gint64 written;
  gint64 extent; /* the furthest position read, where positions were recorded */
} FileUsage;

/* The operation is the index into tiny[]. */
G_STATIC_ASSERT (STRATA_OPERATION_READ == 0 && STRATA_OPERATION_WRITE == 1);

typedef struct
{
  const StrataProfile *profile;
  guint8 *buffered;                      /* by string id: whether it names a call of stdio */
  FileUsage *usages[STRATA_MAX_WORKERS]; /* by worker, and then by file */
} UsageScan;

/* Calls of stdio seldom reach the kernel, so small ones do no harm. */
static guint8 *
mark_buffered_calls (const StrataProfile *profile)
{
  static const char *const stdio_names[] = { "fread", "fwrite", "printf", "scanf",   "getc",
                                             "putc",  "gets",   "puts",   "getline", "getdelim" };
  guint32 n_strings = strata_profile_get_n_strings (profile);
  guint8 *buffered = g_new0 (guint8, n_strings);

  for (guint32 id = 0; id < n_strings; id++)
    for (guint i = 0; i < G_N_ELEMENTS (stdio_names) && !buffered[id]; i++)
      buffered[id] = strstr (strata_profile_get_string (profile, id), stdio_names[i]) != NULL;
  return buffered;
}

static void
add_sums (CallSums *sum, CallSums part)
{
  *sum = (CallSums){ sum->count + part.count, sum->bytes + part.bytes, sum->time + part.time };
}

static void
add_calls (StrataBatch *batch, gpointer data)
{
  UsageScan *scan = data;
  const gint64 *descriptors = strata_batch_get_field (batch, STRATA_FIELD_DESCRIPTOR);
  const gint64 *operations = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *calls = strata_batch_get_field (batch, STRATA_FIELD_CALL);
  const gint64 *offsets = strata_batch_get_field (batch, STRATA_FIELD_OFFSET);
  const gint64 *sizes = strata_batch_get_field (batch, STRATA_FIELD_AMOUNT);
  const gint64 *counts = strata_batch_get_measure (batch, STRATA_MEASURE_COUNT);
  const gint64 *times = strata_batch_get_measure (batch, STRATA_MEASURE_DURATION);

  if (scan->usages[batch->worker] == NULL)
    scan->usages[batch->worker] = g_new0 (FileUsage, scan->profile->files->len);
  for (guint i = 0; i < batch->n_events; i++)
    {
      FileUsage *usage =
          &scan->usages[batch->worker][strata_profile_get_descriptor (scan->profile, descriptors[i])->file];
      CallSums call = { counts[i], counts[i] * sizes[i], times[i] };

      if (operations[i] <= STRATA_OPERATION_WRITE && sizes[i] > 0 && sizes[i] <= TINY_SIZE && !scan->buffered[calls[i]])
        add_sums (&usage->tiny[operations[i]], call);
      if (operations[i] == STRATA_OPERATION_READ)
        add_sums (&usage->reads, call);
      if (operations[i] == STRATA_OPERATION_READ && sizes[i] > 0)
        usage->extent = MAX (usage->extent, offsets[i] > 0 ? offsets[i] - 1 + sizes[i] : G_MAXINT64);
      if (operations[i] == STRATA_OPERATION_WRITE)
        usage->written += sizes[i];
      if (operations[i] == STRATA_OPERATION_OPEN || operations[i] == STRATA_OPERATION_CLOSE)
        add_sums (&usage->opens, (CallSums){ operations[i] == STRATA_OPERATION_OPEN ? counts[i] : 0, 0, times[i] });
    }
}

static FileUsage
sum_usage (const UsageScan *scan, guint file)
{
  FileUsage sum = { 0 };

  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    {
      const FileUsage *part = scan->usages[worker] != NULL ? &scan->usages[worker][file] : &(FileUsage){ 0 };

      add_sums (&sum.tiny[STRATA_OPERATION_READ], part->tiny[STRATA_OPERATION_READ]);
      add_sums (&sum.tiny[STRATA_OPERATION_WRITE], part->tiny[STRATA_OPERATION_WRITE]);
      add_sums (&sum.reads, part->reads);
      add_sums (&sum.opens, part->opens);
      sum.written += part->written;
      sum.extent = MAX (sum.extent, part->extent);
    }
  return sum;
}

static const char *
make_file_filter (StrataRuleContext *context, guint32 file)
{
  return strata_rule_context_take (context, strata_file_dup_filter (context->profile, file));
}

static const char *
make_subject (StrataRuleContext *context, guint32 file)
{
  return strata_rule_context_take (context,
                                   strata_file_dup_identity (strata_profile_get_file (context->profile, file)));
}

static const char *
get_label (const StrataRuleContext *context, guint32 file)
{
  return strata_file_get_label (strata_profile_get_file (context->profile, file));
}

/* Files whose names differ only in numbers, such as the sockets of one server, get one finding. */
static void
add_finding (StrataRuleContext *context, guint32 file, StrataFinding finding)
{
  finding.metric = "iotime";
  finding.likeness = strata_rule_context_drop_numbers (context, get_label (context, file));
  strata_rule_context_add (context, finding);
}

static void
check_tiny_calls (StrataRuleContext *context, guint32 index, StrataOperation operation, CallSums tiny)
{
  const char *file = get_label (context, index);
  gboolean reads = operation == STRATA_OPERATION_READ;

  if (tiny.count < MANY_TINY_CALLS || !strata_rule_context_is_significant (context, tiny.time, 2))
    return;

  const char *sentence = strata_rule_context_printf (
      context,
      reads ? _ ("“%s” was read in %s tiny calls of %s on average, which took %s.")
            : _ ("“%s” was written in %s tiny calls of %s on average, which took %s."),
      file, strata_rule_context_format (context, STRATA_UNIT_COUNT, tiny.count),
      strata_rule_context_format (context, STRATA_UNIT_BYTES, (tiny.bytes + tiny.count / 2) / tiny.count),
      strata_rule_context_format (context, STRATA_UNIT_NS, tiny.time));
  const char *filter =
      strata_rule_context_printf (context, "%s && OP == '%s' && SIZE > 0 && SIZE <= %d",
                                  make_file_filter (context, index), strata_operations[operation].id, TINY_SIZE);

  add_finding (context, index,
               (StrataFinding){ reads ? "tiny-reads" : "tiny-writes", make_subject (context, index), sentence,
                                _ ("Buffer them into calls of several KiB."), tiny.time, &strata_io_stacks_view, filter,
                                strata_rule_context_printf (
                                    context, reads ? _ ("Tiny reads of %s") : _ ("Tiny writes to %s"), file) });
}

static void
check_reopening (StrataRuleContext *context, guint32 index, const FileUsage *usage)
{
  const char *file = get_label (context, index);
  /* Reading a file that never changed is part of the cost of opening it again. */
  gint64 time = usage->opens.time + (usage->written == 0 ? usage->reads.time : 0);

  if (usage->opens.count < MANY_OPENS || !strata_rule_context_is_significant (context, time, 2))
    return;

  const char *count = strata_rule_context_format (context, STRATA_UNIT_COUNT, usage->opens.count);
  const char *duration = strata_rule_context_format (context, STRATA_UNIT_NS, time);
  const char *sentence =
      time > usage->opens.time
          ? strata_rule_context_printf (
              context, _ ("“%s” was opened %s times to read %s in all, which took %s."), file, count,
              strata_rule_context_format (context, STRATA_UNIT_BYTES, usage->reads.bytes), duration)
          : strata_rule_context_printf (context, _ ("“%s” was opened %s times; opening and closing it took %s."), file,
                                        count, duration);

  add_finding (context, index,
               (StrataFinding){ "reopened-file", make_subject (context, index), sentence,
                                _ ("Keep it open, or keep what was read from it."), time, &strata_io_stacks_view,
                                make_file_filter (context, index), file });
}

static void
check_rereading (StrataRuleContext *context, guint32 index, const FileUsage *usage)
{
  const char *file = get_label (context, index);
  gint64 passes = usage->extent > 0 ? usage->reads.bytes / usage->extent : 0;

  if (passes < MANY_PASSES || usage->written > 0 || usage->opens.count >= MANY_OPENS
      || !strata_rule_context_is_significant (context, usage->reads.time, 2))
    return;

  const char *sentence =
      strata_rule_context_printf (context, _ ("The same %s of “%s” were read %s times over, which took %s."),
                                  strata_rule_context_format (context, STRATA_UNIT_BYTES, usage->extent), file,
                                  strata_rule_context_format (context, STRATA_UNIT_COUNT, passes),
                                  strata_rule_context_format (context, STRATA_UNIT_NS, usage->reads.time));

  add_finding (context, index,
               (StrataFinding){ "reread-file", make_subject (context, index), sentence,
                                _ ("Keep what was read from it."), usage->reads.time, &strata_io_stacks_view,
                                make_file_filter (context, index), file });
}

/* Many different pipes, sockets or terminals can share one name, and a read from one mostly waits for the other end. */
static gboolean
is_stream (const char *name)
{
  return *name == '<' || g_str_has_prefix (name, "pipe:") || g_str_has_prefix (name, "socket:")
         || g_str_has_prefix (name, "anon_inode:") || g_str_has_prefix (name, "/dev/pts/")
         || g_str_has_prefix (name, "/dev/tty");
}

void
strata_find_wasteful_files (StrataRuleContext *context)
{
  if (strata_profile_find_events (context->profile, STRATA_KIND_IO) == NULL)
    return;

  g_autofree guint8 *buffered = mark_buffered_calls (context->profile);
  UsageScan scan = { context->profile, buffered };
  gboolean finished = strata_rule_context_scan (context, STRATA_KIND_IO, add_calls, &scan);

  for (guint i = 0; finished && i < context->profile->files->len; i++)
    {
      FileUsage usage = sum_usage (&scan, i);

      check_tiny_calls (context, i, STRATA_OPERATION_WRITE, usage.tiny[STRATA_OPERATION_WRITE]);
      if (is_stream (strata_profile_get_file (context->profile, i)->name))
        continue;
      check_tiny_calls (context, i, STRATA_OPERATION_READ, usage.tiny[STRATA_OPERATION_READ]);
      check_reopening (context, i, &usage);
      check_rereading (context, i, &usage);
    }
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    g_free (scan.usages[worker]);
}
