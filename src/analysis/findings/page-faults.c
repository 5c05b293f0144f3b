/* Finds large numbers of page faults. The kernel does not count their time apart from that of system calls. */
#include "analysis/findings/rules.h"
#include "analysis/findings/table-cells.h"
#include "analysis/views/list.h"
#include "profile/frame-names.h"
#include "symbols/instructions.h"

#include <glib/gi18n-lib.h>

#define MANY_MINOR_FAULTS 50000
#define MANY_MAJOR_FAULTS 1000
/* An upper estimate of the ns that a minor fault takes. Most take far less. */
#define SLOW_MINOR_FAULT 5000

/* Why a thread was in the kernel at a frame. */
typedef enum
{
  NOT_EXAMINED,
  FAULT,
  OTHER,
  UNKNOWN,
} Cause;

static StrataInstruction
decode (StrataBinary *binary, guint64 offset)
{
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));

  strata_binary_disassemble (binary, offset, offset + 1, instructions);
  return instructions->len > 0 ? g_array_index (instructions, StrataInstruction, 0) : (StrataInstruction){ 0 };
}

/* A thread comes back from the kernel just after a system call, or else at the instruction that faulted. */
static Cause
find_cause (StrataProfile *profile, const StrataFrame *frame)
{
  const guint64 call_size = 2;

  if (strata_profile_is_collector (profile, frame->object) || g_strcmp0 (frame->function, STRATA_FRAME_OVERHEAD) == 0)
    return OTHER;

  StrataBinary *binary = frame->object != STRATA_NONE && frame->function == NULL
                             ? strata_binary_for_object (profile, frame->object)
                             : NULL;
  if (binary == NULL || !strata_binary_can_disassemble (binary) || frame->offset < call_size)
    return UNKNOWN;
  if (g_str_equal (decode (binary, frame->offset - call_size).mnemonic, "syscall"))
    return OTHER;

  StrataInstruction instruction = decode (binary, frame->offset);
  return instruction.has_memory_operand || *instruction.mnemonic == '\0' ? FAULT : OTHER;
}

/* Returns the part of the @kernel time that went to faults, or STRATA_NOT_RECORDED unless the instructions behind most
 * of that time are known. */
static gint64
measure_faults (StrataRuleContext *context, gint64 kernel)
{
  StrataProfile *profile = context->profile;
  StrataGrouping by_stack = { STRATA_CLOCK_KINDS, STRATA_FIELD_STACK, .n_keys = profile->stacks.len,
                              .on_cpu_only = TRUE };
  g_autoptr (StrataTotals) totals = strata_rule_context_compute_totals (context, &by_stack);
  g_autofree guint8 *causes = g_new0 (guint8, profile->frames->len + 1);
  gint64 times[UNKNOWN + 1] = { 0 };

  for (guint32 stack = STRATA_EMPTY_STACK + 1; totals != NULL && stack < totals->n_keys; stack++)
    {
      gint64 time = totals->used[stack] ? strata_totals_get_sum (totals, "system", stack) : 0;
      guint32 frame = strata_profile_get_stack_frame (profile, stack);

      if (time > 0 && causes[frame] == NOT_EXAMINED)
        causes[frame] = find_cause (profile, strata_profile_get_frame (profile, frame));
      times[causes[frame]] += time;
    }
  return times[FAULT] + times[OTHER] > kernel / 2 ? times[FAULT] : STRATA_NOT_RECORDED;
}

static void
check_minor_faults (StrataRuleContext *context, const StrataTable *samples)
{
  const guint total = STRATA_TOTAL_ROW;
  gint64 count = strata_table_get_number (samples, "minorfaults", total);
  gint64 kernel = strata_table_get_number (samples, "system", total) + strata_table_get_number (samples, "trap", total);
  gint64 cpu = kernel + strata_table_get_number (samples, "user", total);

  if (count < MANY_MINOR_FAULTS)
    return;

  gint64 time = measure_faults (context, kernel),
         most = count < kernel / SLOW_MINOR_FAULT ? count * SLOW_MINOR_FAULT : kernel;
  const char *number = strata_rule_context_format (context, STRATA_UNIT_COUNT, count), *sentence;
  if (time != STRATA_NOT_RECORDED && strata_rule_context_is_significant (context, time, 5))
    sentence =
        strata_rule_context_printf (context, _ ("%s page faults took about %s in the kernel, %s of the CPU time."),
                                    number, strata_rule_context_format (context, STRATA_UNIT_NS, time),
                                    strata_rule_context_format_share (context, time, cpu));
  else if (time == STRATA_NOT_RECORDED && most >= cpu / 3 && strata_rule_context_is_significant (context, most, 5))
    sentence = strata_rule_context_printf (
        context, _ ("%s page faults were taken. This recording cannot tell their time from that of system calls."),
        number);
  else
    return;
  strata_rule_context_add (
      context,
      (StrataFinding){
          "page-faults", "minor", sentence,
          _ ("Reuse large buffers, or use huge pages. “strata record --page-faults” shows where the faults are."), time,
          &strata_functions_view, .metric = "system" });
}

static void
check_major_faults (StrataRuleContext *context, const StrataTable *samples)
{
  const guint total = STRATA_TOTAL_ROW;
  gint64 count = strata_table_get_number (samples, "majorfaults", total);
  gint64 blocked = strata_table_get_number (samples, "textpfault", total)
                   + strata_table_get_number (samples, "datapfault", total)
                   + strata_table_get_number (samples, "kernelpfault", total);

  if (count >= MANY_MAJOR_FAULTS)
    strata_rule_context_add (
        context,
        (StrataFinding){ "page-faults", "major",
                         strata_rule_context_printf (context, _ ("%s page faults had to wait for the disk."),
                                                     strata_rule_context_format (context, STRATA_UNIT_COUNT, count)),
                         _ ("Check for swapping, and read mapped files ahead or in order."),
                         blocked > 0 ? blocked : STRATA_NOT_RECORDED, &strata_overview_view, .metric = "total" });
}

void
strata_find_page_faults (StrataRuleContext *context)
{
  const StrataFilter *filter = strata_query_get_filter (context->query);

  /* Faults are counted for whole processes. */
  if (filter != NULL && strata_filter_is_finer_than_samples (filter))
    return;

  g_autoptr (StrataTable) samples = strata_rule_context_compute_view (context, &strata_overview_view, NULL);
  if (samples == NULL)
    return;
  check_minor_faults (context, samples);
  check_major_faults (context, samples);
}
