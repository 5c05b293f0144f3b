#include "record/preload/walk.h"

#include <signal.h>

/* How far to look for the end of a stack that the program made for itself. */
#define MAX_FOREIGN_COPY (32u << 10)

/* The bounds of a coroutine's stack or a signal stack are not known, so each page is tried before it is read. */
static bool
fetch_memory (StrataStackMemory *memory, uint64_t address)
{
  uint64_t end = is_on_own_stack (address) ? self.stack_high : ROUND_UP (address + 8, STRATA_PAGE_SIZE);

  if (end < address + 8 || (!is_on_own_stack (address) && !is_readable (address)))
    return false;
  *memory = (StrataStackMemory){ address, end - address, (const char *) address, fetch_memory };
  return true;
}

static uint32_t
measure_readable (uint64_t sp)
{
  uint64_t end = sp;

  if (is_on_own_stack (sp))
    end = self.stack_high - sp < STRATA_MAX_STACK_COPY ? self.stack_high : sp + STRATA_MAX_STACK_COPY;
  else
    while (end - sp < MAX_FOREIGN_COPY && is_readable (end))
      end = ROUND_UP (end + 8, STRATA_PAGE_SIZE);
  return (end - sp) / 8 * 8;
}

void
walk_stack (const StrataRegisters *from, StrataWalk *walk, uint64_t *frames, unsigned limit)
{
  StrataStackMemory memory = { .fetch = fetch_memory };
  StrataRegisters registers = *from;
  uint64_t hash = space;
  unsigned n_frames = 0;

  walk->end = STRATA_WALK_CUT;
  walk->copy_size = 0;
  for (;;)
    {
      StrataFrameRule rule = { .bits =
                                   strata_shared_cache_find (&channel->rules, strata_rule_key (space, registers.pc)) };

      if (rule.kind == STRATA_RULE_UNKNOWN)
        {
          walk->end = STRATA_WALK_UNFINISHED;
          walk->rest = registers;
          walk->copy_size = measure_readable (registers.sp);
        }
      else if (rule.kind == STRATA_RULE_OUTERMOST)
        walk->end = STRATA_WALK_COMPLETE;
      if (walk->end != STRATA_WALK_CUT || n_frames == limit)
        break;
      if (frames != NULL)
        frames[n_frames] = registers.pc;
      n_frames++;
      hash = strata_hash_add (hash, registers.pc);
      if (!strata_frame_step (rule, &memory, &registers))
        break;
    }
  walk->n_frames = n_frames;
  walk->hash = strata_hash_add (hash, walk->end);
}

bool
is_on_signal_stack (void)
{
  stack_t current = { 0 };

  SYSTEM_CALL (sigaltstack, NULL, &current);
  return (current.ss_flags & SS_ONSTACK) != 0;
}
