#include "readers/perf/registers.h"

struct _PerfArchitecture
{
  const char *machine;     /* a pattern */
  guint64 usual_registers; /* those that perf asks for, which tell the machine where the recording does not */
  guint word_size;
  guint n_registers;
  guint stack_pointer; /* these two as DWARF numbers them */
  guint frame_pointer;
  guint pc;              /* as perf numbers it */
  const guint8 *numbers; /* perf's for each of DWARF's; NULL if they are the same */
  guint address_bits;
};

static const guint8 x86_64_numbers[] = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 };
static const guint8 i386_numbers[] = { 0, 2, 3, 1, 7, 6, 4, 5, 8 };

static const PerfArchitecture architectures[] = {
  { "x86_64", 0xff0fff, 8, 17, 7, 6, 8, x86_64_numbers, 64 }, { "x86_64", 0xff0fff, 4, 9, 4, 5, 8, i386_numbers, 32 },
  { "i?86", 0xfff, 4, 9, 4, 5, 8, i386_numbers, 32 },         { "aarch64", 0x1ffffffff, 8, 32, 31, 29, 32, NULL, 48 },
  { "arm64", 0x1ffffffff, 8, 32, 31, 29, 32, NULL, 48 },
};

const PerfArchitecture *
perf_architecture_find (const char *machine, const PerfSample *sample)
{
  for (guint i = 0; i < G_N_ELEMENTS (architectures); i++)
    if (architectures[i].word_size == (sample->abi == PERF_SAMPLE_REGS_ABI_32 ? 4 : 8)
        && (machine != NULL ? g_pattern_match_simple (architectures[i].machine, machine)
                            : architectures[i].usual_registers == sample->event->user_registers))
      return &architectures[i];
  return NULL;
}

/* The sample has one word for each bit in its event's mask. */
static guint64
get_register (const PerfSample *sample, guint number)
{
  guint64 mask = sample->event->user_registers, bit = G_GUINT64_CONSTANT (1) << number;

  return mask & bit ? strata_cursor_peek (sample->registers, 8 * (guint64) __builtin_popcountll (mask & (bit - 1)), 8)
                    : 0;
}

void
perf_architecture_start_walk (const PerfArchitecture *self, const PerfSample *sample, StrataStackWalk *walk)
{
  *walk = (StrataStackWalk){ self->word_size,     self->n_registers, self->stack_pointer,
                             self->frame_pointer, sample->stack,     .pc = get_register (sample, self->pc),
                             .is_pc_exact = TRUE };
  for (guint i = 0; i < self->n_registers; i++)
    walk->registers[i] = get_register (sample, self->numbers != NULL ? self->numbers[i] : i);
  walk->copy_address = walk->registers[self->stack_pointer];
}

guint64
perf_architecture_strip_address (const PerfArchitecture *self, guint64 address)
{
  return address & G_MAXUINT64 >> (64 - self->address_bits);
}
