/* Walks a stack by the rules that the recorder has published. At the first address without one, the rest of
 * the stack is sent as it is; the recorder finishes that walk and publishes what it learnt. */
#include "record/preload/preload.h"

#define PAGE 4096

static StrataFrameRule
find_rule (uint64_t pc)
{
  uint64_t key = strata_rule_key (space, pc);
  const volatile StrataSharedRule *bucket = strata_channel_rule_bucket (channel, key);

  for (int way = 0; way < STRATA_RULE_WAYS; way++)
    {
      StrataFrameRule rule = { .bits = bucket[way].rule };

      if ((bucket[way].check ^ rule.bits) == key)
        return rule;
    }
  return (StrataFrameRule){ .kind = STRATA_RULE_UNKNOWN };
}

/* On a stack that the program made for itself, only the current page is sure to be there. */
static StrataStackMemory
readable_above (uint64_t sp)
{
  uint64_t end = sp >= self.stack_low && sp < self.stack_high ? self.stack_high : (sp + PAGE - 1) / PAGE * PAGE;

  return (StrataStackMemory){ sp, end - sp, (const char *) sp };
}

void
walk_stack (const StrataRegisters *from, StrataMessage *message, uint64_t *frames)
{
  uint32_t limit = frames != NULL ? message->n_frames : STRATA_MAX_FRAMES;
  StrataStackMemory memory = readable_above (from->sp);
  StrataRegisters registers = *from;

  message->walk_end = STRATA_WALK_CUT;
  for (message->n_frames = 0; message->n_frames < limit;)
    {
      StrataFrameRule rule = find_rule (registers.pc);

      if (rule.kind == STRATA_RULE_OUTERMOST && message->n_frames > 0)
        {
          message->walk_end = STRATA_WALK_COMPLETE;
          return;
        }
      if (rule.kind == STRATA_RULE_UNKNOWN)
        {
          uint64_t used = registers.sp - memory.address;
          uint64_t left = used < memory.size ? memory.size - used : 0;

          message->walk_end = STRATA_WALK_UNFINISHED;
          message->rest = registers;
          message->copy_size = left < STRATA_MAX_STACK_COPY ? left / 8 * 8 : STRATA_MAX_STACK_COPY;
          return;
        }
      if (frames != NULL)
        frames[message->n_frames] = registers.pc;
      message->n_frames++;
      if (!strata_frame_step (rule, &memory, &registers))
        return;
      if (rule.kind == STRATA_RULE_SIGNAL && registers.sp >= self.stack_low && registers.sp < self.stack_high)
        memory = readable_above (registers.sp);
    }
}
