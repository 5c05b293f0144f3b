#include "record/tracking/unwinder.h"

#include "record/tracking/code-map.h"

typedef struct
{
  const StrataCodeFile *file;
  guint64 offset;
  gboolean is_signal; /* the frame beneath it is a handler's */
} Frame;

typedef struct
{
  StrataImage *image;
  guint32 space; /* for which to publish rules, or 0 */
  guint n_frames;
  gboolean is_complete;
  gboolean is_truncated;
  Frame frames[STRATA_MAX_FRAMES]; /* the leaf first */
} Walk;

typedef struct
{
  StrataStackMemory memory;
  gboolean has_run_out;
} PartialCopy;

static void
init_walk (Walk *walk, StrataImage *image, guint32 space)
{
  walk->image = image;
  walk->space = space;
  walk->n_frames = 0;
  walk->is_complete = walk->is_truncated = FALSE;
}

/* Returns a rule of the kind UNKNOWN if @pc is in no code. */
static StrataFrameRule
find_frame (StrataImage *image, guint64 pc, Frame *frame)
{
  const StrataCodeRange *range = strata_image_find_code (image, pc);
  StrataFrameRule rule = STRATA_RULE_FOR_UNKNOWN_CODE;

  *frame = (Frame){ NULL, STRATA_MARKER_UNKNOWN };
  if (range == NULL)
    return (StrataFrameRule){ .kind = STRATA_RULE_UNKNOWN };
  frame->file = range->file;
  frame->offset = pc - range->start + range->offset;
  if (range->file->table != NULL)
    rule = strata_unwind_table_get_rule (range->file->table, frame->offset);
  else if (range->file->has_trampolines)
    rule = STRATA_RULE_FOR_TRAMPOLINE;
  frame->is_signal = rule.kind == STRATA_RULE_SIGNAL;
  return rule;
}

/* The kernel does not tell the frame pointer of a blocked thread. The function's own prologue may. */
static gboolean
step_without_frame_pointer (StrataImage *image, const Frame *frame, StrataFrameRule rule, StrataStackMemory *memory,
                            StrataRegisters *registers)
{
  Frame caller;

  return frame->file != NULL && frame->file->table != NULL
         && strata_unwind_table_find_frame_pointer (frame->file->table, frame->offset, registers->sp, &registers->fp)
         && strata_frame_step (rule, memory, registers)
         && (find_frame (image, registers->pc, &caller), caller.file != NULL) && caller.file->table != NULL
         && (caller.is_signal || strata_unwind_table_follows_call (caller.file->table, caller.offset + 1));
}

/* Generated code that calls nothing may make no frame. Then the frame pointer leads nowhere, and the return address is
 * on top of the stack. */
static gboolean
is_frameless (StrataImage *image, StrataRegisters registers, StrataStackMemory *memory)
{
  StrataRegisters by_pointer = registers;
  Frame caller;

  return strata_frame_step (STRATA_RULE_FOR_FRAMELESS_CODE, memory, &registers)
         && (find_frame (image, registers.pc, &caller), caller.file != NULL) && caller.file->table != NULL
         && strata_unwind_table_follows_call (caller.file->table, caller.offset + 1)
         && !(strata_frame_step (STRATA_RULE_FOR_UNKNOWN_CODE, memory, &by_pointer)
              && strata_image_find_code (image, by_pointer.pc) != NULL);
}

/* A runtime that names its code can map and unmap some between two looks at its mappings. */
static StrataFrameRule
guess_generated_frame (StrataImage *image, guint64 pc, Frame *frame)
{
  const StrataCodeFile *file = image->generated[0];

  if (file == NULL || file->names == NULL || strata_name_map_get_state (file->names).size == 0)
    return (StrataFrameRule){ .kind = STRATA_RULE_UNKNOWN };
  *frame = (Frame){ file, pc };
  return STRATA_RULE_FOR_UNKNOWN_CODE;
}

static void
walk_on (Walk *walk, StrataRegisters registers, StrataStackMemory *memory)
{
  StrataRing *ring = walk->image->session->ring;
  guint n_certain = STRATA_MAX_FRAMES;

  while (walk->n_frames < STRATA_MAX_FRAMES)
    {
      Frame frame;
      StrataFrameRule rule = find_frame (walk->image, registers.pc, &frame);

      if (frame.file == NULL)
        {
          n_certain = MIN (n_certain, walk->n_frames);
          rule = guess_generated_frame (walk->image, registers.pc, &frame);
        }
      else if (walk->space != 0)
        strata_ring_publish (ring, &ring->channel->rules, strata_rule_key (walk->space, registers.pc), rule.bits);
      if (frame.file == NULL)
        break;
      if (walk->n_frames == 0 && frame.file->is_generated && is_frameless (walk->image, registers, memory))
        rule = STRATA_RULE_FOR_FRAMELESS_CODE;
      walk->is_complete = rule.kind == STRATA_RULE_OUTERMOST;
      if (!walk->is_complete || walk->n_frames == 0)
        walk->frames[walk->n_frames++] = frame;
      if (walk->is_complete
          || !(strata_frame_rule_needs_fp (rule) && registers.fp == 0
                   ? step_without_frame_pointer (walk->image, &frame, rule, memory, &registers)
                   : strata_frame_step (rule, memory, &registers)))
        break;
    }
  /* Only a walk that reaches the thread's start bears a guess out. */
  if (!walk->is_complete)
    walk->n_frames = MIN (walk->n_frames, n_certain);
}

/* An address of generated code may get another name whenever the map grows, so from then on it is another frame. */
static guint32
add_stack (StrataSession *session, guint32 caller, const StrataCodeFile *file, guint64 offset)
{
  guint32 binary = file != NULL ? file->id : 0, n_known = session->stacks.len, id;
  StrataNameMapState map = { 0 };

  if (file != NULL && file->names != NULL)
    map = strata_name_map_get_state (file->names);
  else if (file != NULL && (file->traits & STRATA_TRAIT_NO_FILE))
    offset = 0;
  id = strata_interner_add (&session->stacks, (guint64) binary << 32 | caller, offset ^ (guint64) map.generation << 47)
       + 1;
  if (id > n_known)
    STRATA_WRITE_ROW (session->writer, STACK, StrataStackRow, id, caller, binary, (gint64) offset, map.size);
  return id;
}

static gboolean
is_own (const Frame *frame)
{
  return frame->file != NULL && (frame->file->traits & STRATA_TRAIT_RECORDER);
}

static gboolean
is_within (const Frame *frame, const guint64 range[2])
{
  return frame->offset >= range[0] && frame->offset < range[1];
}

/* Adds the frames from @outer down to @inner, which no signal divides. The innermost wrapper stands for all beneath it,
 * and the library's other work gets a mark of its own. */
static void
add_part (const Walk *walk, guint inner, guint outer, StrataUnwound *result)
{
  const Frame *frames = walk->frames;
  StrataSession *session = walk->image->session;
  guint wrapper = inner;

  while (wrapper <= outer
         && !(is_own (&frames[wrapper]) && is_within (&frames[wrapper], frames[wrapper].file->wrappers)))
    wrapper++;
  result->flags &= ~STRATA_TICK_IN_TRACING;
  if (wrapper <= outer && wrapper > inner && is_own (&frames[wrapper - 1]))
    result->flags |= STRATA_TICK_IN_TRACING;
  for (guint i = outer + 1; i-- > (wrapper <= outer ? wrapper : inner);)
    {
      const Frame *frame = &frames[i];

      if (!is_own (frame) || is_within (frame, frame->file->wrappers))
        result->stack = add_stack (session, result->stack, frame->file, frame->offset);
      else if (!is_within (frame, frame->file->passing) && wrapper > outer)
        {
          result->stack = add_stack (session, result->stack, NULL, STRATA_MARKER_OVERHEAD);
          return;
        }
    }
}

/* The map for the generated code in @walk, or NULL if it has none. */
static StrataNameMap *
find_names (const Walk *walk)
{
  for (guint i = 0; i < walk->n_frames; i++)
    if (walk->frames[i].file != NULL && walk->frames[i].file->names != NULL)
      return walk->frames[i].file->names;
  return NULL;
}

static StrataUnwound
finish_walk (const Walk *walk)
{
  StrataUnwound result = { .is_truncated = walk->is_truncated };
  StrataNameMap *names = find_names (walk);
  guint end = walk->n_frames;

  if (names != NULL)
    strata_name_map_update (names);
  result.is_own_work = end > 0 && is_own (walk->frames) && !is_within (walk->frames, walk->frames->file->wrappers);
  if (!walk->is_complete)
    result.stack = add_stack (walk->image->session, 0, NULL,
                              walk->is_truncated || walk->n_frames == STRATA_MAX_FRAMES ? STRATA_MARKER_TRUNCATED
                                                                                        : STRATA_MARKER_UNWIND_FAILED);
  for (guint i = walk->n_frames; i-- > 0;)
    if (i == 0 || walk->frames[i - 1].is_signal)
      {
        add_part (walk, i, end - 1, &result);
        result.flags |= i > 0 ? STRATA_TICK_IN_HANDLER : 0;
        end = i;
      }
  return result;
}

static bool
note_running_out (StrataStackMemory *memory, uint64_t address)
{
  ((PartialCopy *) memory)->has_run_out = TRUE;
  return false;
}

StrataUnwound
strata_image_unwind (StrataImage *self, const StrataRegisters *registers, StrataStackMemory *memory,
                     gboolean is_partial_copy)
{
  PartialCopy copy = { { memory->address, memory->size, memory->bytes, note_running_out } };
  Walk walk;

  init_walk (&walk, self, 0);
  walk_on (&walk, *registers, is_partial_copy ? &copy.memory : memory);
  walk.is_truncated = copy.has_run_out && !walk.is_complete;
  return finish_walk (&walk);
}

guint32
strata_image_unwind_message (StrataImage *self, const StrataReceivedMessage *message)
{
  StrataSession *session = self->session;
  StrataStackMemory memory = message->stack;
  guint32 stack = message->header.stack;
  Walk walk;

  if (stack != STRATA_STACK_FOLLOWS)
    return stack <= session->stacks.len ? stack : 0;
  init_walk (&walk, self, message->header.space);
  for (; walk.n_frames < message->walk.n_frames; walk.n_frames++)
    find_frame (self, message->frames[walk.n_frames], &walk.frames[walk.n_frames]);
  walk.is_complete = message->walk.end == STRATA_WALK_COMPLETE;
  if (message->walk.end == STRATA_WALK_UNFINISHED)
    walk_on (&walk, message->walk.rest, &memory);
  stack = finish_walk (&walk).stack;
  /* The same addresses of generated code may be other functions later, or in a fork. */
  if (message->walk.end != STRATA_WALK_UNFINISHED && message->walk.hash != 0 && find_names (&walk) == NULL)
    strata_ring_publish (session->ring, &session->ring->channel->stacks, message->walk.hash, stack);
  return stack;
}

guint32
strata_image_get_function_stack (StrataImage *self, guint64 address)
{
  const StrataCodeRange *range = strata_image_find_code (self, address);

  return range != NULL ? add_stack (self->session, 0, range->file, address - range->start + range->offset) : 0;
}
