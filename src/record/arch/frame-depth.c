#include "record/arch/frame-depth.h"

#include "base/sort.h"
#include "record/arch/stack-effect.h"

#define LARGEST_FUNCTION (UINT64_C (256) << 10)
#define LONGEST_PROBE_LOOP 8 /* instructions */
#define UNKNOWN G_MININT64
#define NOWHERE G_MAXUINT

/* How far each register lies below the stack pointer that the function started with, or UNKNOWN. */
typedef struct
{
  gint64 below[STRATA_N_REGISTERS];
} State;

typedef struct
{
  StrataStackEffect effect;
  gboolean is_jump_target;
  gboolean is_in_probe_loop; /* where the stack is deeper in each round */
  gboolean is_reached;
  State state; /* before the instruction */
} Step;

/* The binary search reads the first member. */
G_STATIC_ASSERT (G_STRUCT_OFFSET (Step, effect.address) == 0);

typedef struct
{
  Step *steps;
  guint n_steps;
  GArray *pending;         /* the indexes of steps that are reached, and not yet followed */
  GArray *doubtful_calls;  /* the indexes of calls that may never return */
  const Step *switch_jump; /* a computed jump within the frame, or NULL */
  guint n_searched;        /* the steps before this one are no unreached cases of a switch */
  gboolean varies;
} Function;

static guint
find_step (const Function *function, guint64 address)
{
  gsize n_before =
      strata_count_at_most ((const gint64 *) function->steps, function->n_steps, sizeof (Step), (gint64) address);
  const Step *step = n_before > 0 ? &function->steps[n_before - 1] : NULL;

  return step != NULL && address - step->effect.address < step->effect.size ? n_before - 1 : NOWHERE;
}

static gboolean
is_direct_jump (const StrataStackEffect *effect)
{
  return effect->kind == STRATA_EFFECT_BRANCH || effect->kind == STRATA_EFFECT_JUMP;
}

/* Whether the jump at @index ends a loop that probes the stack. */
static gboolean
repeats_probe (const Function *function, guint index)
{
  return index > 0 && function->steps[index - 1].effect.kind == STRATA_EFFECT_PROBE_TEST;
}

static gint64
move (gint64 below, gint64 amount)
{
  return below == UNKNOWN ? UNKNOWN : below - amount;
}

static State
apply (State state, const StrataStackEffect *effect)
{
  gint64 *below = state.below, *sp = &below[STRATA_REGISTER_SP];

  if (effect->kind == STRATA_EFFECT_PUSH)
    *sp = move (*sp, -8);
  else if (effect->kind == STRATA_EFFECT_POP)
    *sp = move (*sp, 8);
  else if (effect->kind == STRATA_EFFECT_LEAVE)
    {
      *sp = move (below[STRATA_REGISTER_FP], 8);
      below[STRATA_REGISTER_FP] = UNKNOWN;
    }
  else if (effect->kind == STRATA_EFFECT_SET)
    below[effect->to] = move (below[effect->from], effect->amount);
  else if (effect->kind == STRATA_EFFECT_PROBE_TEST)
    *sp = below[STRATA_REGISTER_R11];
  else if (effect->kind == STRATA_EFFECT_CALL)
    below[STRATA_REGISTER_R11] = UNKNOWN;

  if (effect->kind == STRATA_EFFECT_POP || effect->kind == STRATA_EFFECT_LOAD)
    below[effect->to] = UNKNOWN;
  for (StrataRegister i = 0; i < STRATA_N_REGISTERS; i++)
    if (strata_stack_effect_overwrites (effect, i) || i == STRATA_REGISTER_BX)
      below[i] = UNKNOWN;
  return state;
}

static void
reach (Function *function, guint index, const State *state)
{
  Step *step = index < function->n_steps ? &function->steps[index] : NULL;

  if (step == NULL)
    return;
  if (step->is_reached)
    {
      function->varies |= step->state.below[STRATA_REGISTER_SP] != state->below[STRATA_REGISTER_SP];
      return;
    }
  step->is_reached = TRUE;
  step->state = *state;
  g_array_append_val (function->pending, index);
}

static guint
skip_padding (const Function *function, guint index)
{
  while (index < function->n_steps && function->steps[index].effect.kind == STRATA_EFFECT_PADDING
         && !function->steps[index].is_jump_target)
    index++;
  return index;
}

/* What follows a call that never returns belongs to another path, whose stack may be less deep. */
static gboolean
is_doubtful_call (const Function *function, guint index)
{
  guint next = function->steps[index].effect.kind == STRATA_EFFECT_CALL ? skip_padding (function, index + 1) : NOWHERE;

  return next < function->n_steps && function->steps[next].is_jump_target;
}

static void
follow (Function *function, guint index)
{
  const Step *step = &function->steps[index];
  State after = apply (step->state, &step->effect);

  function->varies |= after.below[STRATA_REGISTER_SP] == UNKNOWN;
  if (is_direct_jump (&step->effect) && !repeats_probe (function, index))
    reach (function, find_step (function, step->effect.target), &after);
  if (step->effect.kind == STRATA_EFFECT_COMPUTED_JUMP && after.below[STRATA_REGISTER_FP] != UNKNOWN)
    function->switch_jump = step;
  if (is_doubtful_call (function, index))
    g_array_append_val (function->doubtful_calls, index);
  else if (strata_stack_effect_continues (&step->effect))
    reach (function, index + 1, &after);
}

/* Goes on after the least deep of the doubtful calls, since one that never returns leaves its arguments on the stack.
 */
static void
resume_after_call (Function *function)
{
  const guint *calls = (const guint *) function->doubtful_calls->data;
  guint best = 0;

  for (guint i = 1; i < function->doubtful_calls->len; i++)
    if (function->steps[calls[i]].state.below[STRATA_REGISTER_SP]
        < function->steps[calls[best]].state.below[STRATA_REGISTER_SP])
      best = i;

  guint index = calls[best];
  const Step *call = &function->steps[index];
  const Step *next = &function->steps[skip_padding (function, index + 1)];
  State after = apply (call->state, &call->effect);

  g_array_remove_index_fast (function->doubtful_calls, best);
  if (!next->is_reached || next->state.below[STRATA_REGISTER_SP] == after.below[STRATA_REGISTER_SP])
    reach (function, index + 1, &after);
}

/* Code that nothing else leads to is a case of the function's switch. Returns FALSE if there is none. */
static gboolean
resume_at_case (Function *function)
{
  while (function->switch_jump != NULL && function->n_searched < function->n_steps)
    {
      const Step *step = &function->steps[function->n_searched++];

      if (!step->is_reached && step->effect.kind != STRATA_EFFECT_PADDING)
        {
          reach (function, function->n_searched - 1, &function->switch_jump->state);
          return TRUE;
        }
    }
  return FALSE;
}

static void
follow_all (Function *function)
{
  State start;

  for (StrataRegister i = 0; i < STRATA_N_REGISTERS; i++)
    start.below[i] = i == STRATA_REGISTER_SP ? 0 : UNKNOWN;
  reach (function, 0, &start);
  while (!function->varies)
    if (function->pending->len > 0)
      {
        guint index = g_array_index (function->pending, guint, function->pending->len - 1);

        g_array_set_size (function->pending, function->pending->len - 1);
        follow (function, index);
      }
    else if (function->doubtful_calls->len > 0)
      resume_after_call (function);
    else if (!resume_at_case (function))
      break;
}

gint64
strata_frame_depth_find (StrataMachineCode *code, guint64 start, guint64 end, guint64 address)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) doubtful_calls = g_array_new (FALSE, FALSE, sizeof (guint));
  Step step = { 0 };

  if (end - start > LARGEST_FUNCTION)
    return -1;
  for (guint64 at = start; at < end && strata_stack_effect_decode (code, at, &step.effect); at += step.effect.size)
    g_array_append_val (steps, step);

  Function function = { (Step *) steps->data, steps->len, pending, doubtful_calls };
  guint wanted = find_step (&function, address);

  if (wanted == NOWHERE)
    return -1;
  for (guint i = 0; i < function.n_steps; i++)
    {
      const StrataStackEffect *effect = &function.steps[i].effect;
      guint target = is_direct_jump (effect) ? find_step (&function, effect->target) : NOWHERE;

      if (target == NOWHERE)
        continue;
      function.steps[target].is_jump_target = TRUE;
      if (repeats_probe (&function, i))
        for (guint j = MAX (target, i - MIN (i, LONGEST_PROBE_LOOP)); j <= i; j++)
          function.steps[j].is_in_probe_loop = TRUE;
    }
  follow_all (&function);

  const Step *found = &function.steps[wanted];
  const gint64 *below = found->state.below;
  /* A frame pointer points to the word below the return address. Any other value of rbp is a variable. */
  if (function.varies || !found->is_reached || found->is_in_probe_loop || below[STRATA_REGISTER_FP] != 8)
    return -1;
  return MAX (below[STRATA_REGISTER_SP] - below[STRATA_REGISTER_FP], -1);
}
