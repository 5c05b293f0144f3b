#include "symbols/call-frames.h"

#include "symbols/binary-private.h"
#include "symbols/debug-frame.h"

#include <dwarf.h>

#define MOST_OPERANDS 8

/* How to compute one value: a part of the operations. */
typedef struct
{
  guint32 first;
  guint32 length;
  guint target; /* the register that gets it */
} Recipe;

typedef struct
{
  guint32 first_recipe; /* that of the frame's address; those of the saved registers follow */
  guint32 n_recipes;    /* 0 if the binary has no rules for this code */
  guint return_register;
  bool is_signal;
  bool is_outermost;
} Rules;

struct _StrataCallFrames
{
  StrataBinary *binary;
  StrataElf *file;
  Dwarf_CFI *cfi;
  StrataDebugFrame debug_frame;
  gboolean has_sought_debug_frame;
  StrataInterner offsets;
  GArray *rules; /* by the id of an offset */
  GArray *recipes;
  GArray *operations; /* Dwarf_Op */
};

StrataCallFrames *
strata_call_frames_new (StrataBinary *binary)
{
  StrataCallFrames *self = g_new0 (StrataCallFrames, 1);

  self->binary = binary;
  self->file = strata_binary_file_read (binary->file, binary->file->held);
  if (self->file != NULL)
    {
      self->cfi = dwarf_getcfi_elf (self->file->elf);
      strata_elf_stop_reading (self->file);
    }
  self->rules = g_array_new (FALSE, FALSE, sizeof (Rules));
  self->recipes = g_array_new (FALSE, FALSE, sizeof (Recipe));
  self->operations = g_array_new (FALSE, FALSE, sizeof (Dwarf_Op));
  return self;
}

void
strata_call_frames_free (StrataCallFrames *self)
{
  if (self == NULL)
    return;
  strata_debug_frame_clear (&self->debug_frame);
  g_clear_pointer (&self->cfi, dwarf_cfi_end);
  g_clear_pointer (&self->file, strata_elf_free);
  strata_interner_clear (&self->offsets);
  g_array_unref (self->rules);
  g_array_unref (self->recipes);
  g_array_unref (self->operations);
  g_free (self);
}

static Dwarf_CFI *
get_debug_frame (StrataCallFrames *self)
{
  STRATA_LOCK_BINARY (self->binary);

  if (!self->has_sought_debug_frame)
    {
      const StrataHeldFile *separate = strata_binary_get_debug_file (self->binary);
      g_autoptr (StrataElf) file =
          strata_binary_file_read (self->binary->file, separate != NULL ? separate : self->binary->file->held);

      if (file != NULL)
        strata_debug_frame_init (&self->debug_frame, file);
    }
  self->has_sought_debug_frame = TRUE;
  return self->debug_frame.cfi;
}

static void
add_recipe (StrataCallFrames *self, const Dwarf_Op *operations, gsize length, guint target)
{
  g_array_append_vals (self->recipes, &(Recipe){ self->operations->len, length, target }, 1);
  g_array_append_vals (self->operations, operations, length);
}

/* A register without a recipe keeps its value. */
static Rules
read_rules (StrataCallFrames *self, guint64 offset, guint n_registers)
{
  guint64 address = strata_binary_file_get_address (self->binary->file, offset);
  g_autofree Dwarf_Frame *frame = NULL;
  Rules rules = { self->recipes->len };
  Dwarf_Op *operations, room[3];
  gsize length;

  if ((dwarf_cfi_addrframe (self->cfi, address, &frame) != 0
       && dwarf_cfi_addrframe (get_debug_frame (self), address, &frame) != 0)
      || (rules.return_register = dwarf_frame_info (frame, NULL, NULL, &rules.is_signal)) >= n_registers
      || dwarf_frame_cfa (frame, &operations, &length) != 0 || length == 0)
    return rules;
  add_recipe (self, operations, length, 0);
  for (guint target = 0; target < n_registers; target++)
    if (dwarf_frame_register (frame, (int) target, room, &operations, &length) != 0)
      continue;
    else if (length > 0)
      add_recipe (self, operations, length, target);
    else if (target == rules.return_register)
      rules.is_outermost = operations != NULL;
  rules.n_recipes = self->recipes->len - rules.first_recipe;
  return rules;
}

static gboolean
read_word (StrataStackWalk *walk, guint64 address, guint64 *word)
{
  guint64 offset = address - walk->copy_address;

  if (offset > walk->copy.left || walk->copy.left - offset < walk->word_size)
    {
      walk->has_left_copy |= address >= walk->copy_address;
      return FALSE;
    }
  *word = strata_cursor_peek (walk->copy, offset, walk->word_size);
  return TRUE;
}

/* Returns FALSE unless the operation pushes a value without taking one. */
static gboolean
get_pushed (const Dwarf_Op *operation, const StrataStackWalk *walk, guint64 frame, guint64 *value)
{
  guint atom = operation->atom;

  if (atom == DW_OP_call_frame_cfa)
    *value = frame;
  else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
    *value = atom - DW_OP_lit0;
  else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
    *value = operation->number;
  else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
    *value = walk->registers[atom - DW_OP_breg0] + operation->number;
  else if ((atom == DW_OP_bregx || atom == DW_OP_regx) && operation->number < STRATA_MAX_REGISTERS)
    *value = walk->registers[operation->number] + (atom == DW_OP_bregx ? operation->number2 : 0);
  else
    return FALSE;
  return TRUE;
}

/* These are the ones that compilers and linkers use in call frame information. */
static gboolean
combine (guint atom, guint64 *left, guint64 right)
{
  if (atom == DW_OP_plus || atom == DW_OP_minus)
    *left += atom == DW_OP_plus ? right : -right;
  else if (atom == DW_OP_and)
    *left &= right;
  else if (atom == DW_OP_mul)
    *left *= right;
  else if (atom == DW_OP_shl)
    *left <<= right % 64;
  else if (atom == DW_OP_ge)
    *left = (gint64) *left >= (gint64) right;
  else
    return FALSE;
  return TRUE;
}

static gboolean
evaluate (const StrataCallFrames *self, const Recipe *recipe, StrataStackWalk *walk, guint64 frame,
          gboolean is_location, guint64 *result)
{
  const Dwarf_Op *operations = &g_array_index (self->operations, Dwarf_Op, recipe->first);
  guint64 operands[MOST_OPERANDS];
  guint n = 0;

  for (const Dwarf_Op *operation = operations; operation < operations + recipe->length; operation++)
    {
      is_location &= operation->atom != DW_OP_stack_value && operation->atom != DW_OP_regx;
      if (n < MOST_OPERANDS && get_pushed (operation, walk, frame, &operands[n]))
        n++;
      else if (n > 0 && operation->atom == DW_OP_plus_uconst)
        operands[n - 1] += operation->number;
      else if (n > 1 && combine (operation->atom, &operands[n - 2], operands[n - 1]))
        n--;
      else if (operation->atom != DW_OP_stack_value
               && !(n > 0 && operation->atom == DW_OP_deref && read_word (walk, operands[n - 1], &operands[n - 1])))
        return FALSE;
    }
  if (n == 0 || is_location)
    return n > 0 && read_word (walk, operands[n - 1], result);
  *result = operands[n - 1];
  return TRUE;
}

static StrataStepResult
follow_rules (const StrataCallFrames *self, const Rules *rules, StrataStackWalk *walk)
{
  const Recipe *recipes = &g_array_index (self->recipes, Recipe, rules->first_recipe);
  guint64 frame, caller[STRATA_MAX_REGISTERS];

  if (rules->is_outermost)
    return STRATA_STEP_OUTERMOST;
  if (!evaluate (self, recipes, walk, 0, FALSE, &frame))
    return STRATA_STEP_FAILED;
  memcpy (caller, walk->registers, sizeof caller);
  caller[walk->stack_pointer] = frame;
  /* In an epilogue a register's place lies below the copy, and the register has been restored from it already. */
  for (guint i = 1; i < rules->n_recipes; i++)
    if (!evaluate (self, &recipes[i], walk, frame, TRUE, &caller[recipes[i].target])
        && recipes[i].target == rules->return_register)
      return STRATA_STEP_FAILED;
  if (frame < walk->registers[walk->stack_pointer]
      || (frame == walk->registers[walk->stack_pointer] && caller[rules->return_register] == walk->pc))
    return STRATA_STEP_FAILED;
  memcpy (walk->registers, caller, sizeof caller);
  walk->pc = caller[rules->return_register];
  walk->is_pc_exact = rules->is_signal;
  return walk->pc != 0 ? STRATA_STEP_DONE : STRATA_STEP_OUTERMOST;
}

static StrataStepResult
follow_frame_pointer (StrataStackWalk *walk)
{
  guint64 *registers = walk->registers;
  guint64 frame = registers[walk->frame_pointer];

  if (frame == 0 || frame < registers[walk->stack_pointer] || !read_word (walk, frame + walk->word_size, &walk->pc)
      || !read_word (walk, frame, &registers[walk->frame_pointer]))
    return STRATA_STEP_FAILED;
  registers[walk->stack_pointer] = frame + 2 * (guint64) walk->word_size;
  walk->is_pc_exact = FALSE;
  return STRATA_STEP_DONE;
}

StrataStepResult
strata_stack_walk_leave_trampoline (StrataStackWalk *walk)
{
  guint64 *stack = &walk->registers[walk->stack_pointer];

  if (walk->registers[walk->frame_pointer] == *stack)
    return follow_frame_pointer (walk);
  if (!read_word (walk, *stack + walk->word_size, &walk->pc))
    return STRATA_STEP_FAILED;
  *stack += 2 * (guint64) walk->word_size;
  walk->is_pc_exact = FALSE;
  return STRATA_STEP_DONE;
}

StrataStepResult
strata_call_frames_step (StrataCallFrames *self, guint64 offset, StrataStackWalk *walk)
{
  if (self == NULL)
    return follow_frame_pointer (walk);

  guint32 id = strata_interner_add (&self->offsets, offset, walk->n_registers);
  if (id == self->rules->len)
    {
      Rules added = read_rules (self, offset, walk->n_registers);

      g_array_append_val (self->rules, added);
    }

  const Rules *rules = &g_array_index (self->rules, Rules, id);
  return rules->n_recipes > 0 ? follow_rules (self, rules, walk) : follow_frame_pointer (walk);
}
