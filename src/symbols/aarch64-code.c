#include "symbols/aarch64-code.h"

#define ADRP_PAGE 4096

/* An instruction is of a class if its bits under the mask are these. */
typedef struct
{
  guint32 mask, bits;
} Encoding;

static const struct
{
  Encoding encoding;
  StrataFlow flow;
  guint lowest, width; /* of the field with the distance, in instructions; a width of 0 if there is none */
} branches[] = {
  { { 0xfc000000, 0x14000000 }, STRATA_FLOW_LEAVES, 0, 26 },    /* B */
  { { 0xfc000000, 0x94000000 }, STRATA_FLOW_CALLS, 0, 26 },     /* BL */
  { { 0xff000000, 0x54000000 }, STRATA_FLOW_CONTINUES, 5, 19 }, /* B.cond */
  { { 0x7e000000, 0x34000000 }, STRATA_FLOW_CONTINUES, 5, 19 }, /* CBZ, CBNZ */
  { { 0x7e000000, 0x36000000 }, STRATA_FLOW_CONTINUES, 5, 14 }, /* TBZ, TBNZ */
  { { 0xfee00000, 0xd6200000 }, STRATA_FLOW_CALLS },            /* BLR, also with authentication */
  { { 0xfe000000, 0xd6000000 }, STRATA_FLOW_LEAVES },           /* BR, RET and the like */
};

static const Encoding nop = { 0xffffffff, 0xd503201f };
static const Encoding breakpoint = { 0xffe0001f, 0xd4200000 };
static const Encoding adrp = { 0x9f000000, 0x90000000 };
static const Encoding plain_memory = { 0x0a000000, 0x08000000 };
static const Encoding sve_memory = { 0x9e000000, 0x84000000 };
static const Encoding sme_memory = { 0xfe000000, 0xe0000000 };
static const Encoding memory_at_unsigned_offset = { 0x3b000000, 0x39000000 };
static const Encoding whole_vector = { 0x04800000, 0x04800000 }; /* among those at an unsigned offset */

static gboolean
matches (guint32 word, Encoding encoding)
{
  return (word & encoding.mask) == encoding.bits;
}

static guint32
get_field (guint32 word, guint lowest, guint width)
{
  return word >> lowest & ((1u << width) - 1);
}

static gint64
get_signed_field (guint32 word, guint lowest, guint width)
{
  gint64 sign = (gint64) 1 << (width - 1);

  return (get_field (word, lowest, width) ^ sign) - sign;
}

static void
inspect_flow (guint32 word, StrataInstruction *instruction, StrataReferences *references)
{
  for (guint i = 0; i < G_N_ELEMENTS (branches); i++)
    if (matches (word, branches[i].encoding))
      {
        instruction->is_branch = TRUE;
        instruction->flow = branches[i].flow;
        if (branches[i].width > 0)
          references->destination =
              instruction->address + 4 * get_signed_field (word, branches[i].lowest, branches[i].width);
        return;
      }
  instruction->flow = matches (word, nop)          ? STRATA_FLOW_PADDING
                      : matches (word, breakpoint) ? STRATA_FLOW_LEAVES
                                                   : STRATA_FLOW_CONTINUES;
}

void
strata_aarch64_inspect (StrataInstruction *instruction, StrataReferences *references)
{
  guint32 word;

  memcpy (&word, instruction->bytes, sizeof word);
  word = GUINT32_FROM_LE (word);
  inspect_flow (word, instruction, references);
  instruction->has_memory_operand =
      matches (word, plain_memory) || matches (word, sve_memory) || matches (word, sme_memory);

  if (references->has_page && matches (word, memory_at_unsigned_offset)
      && get_field (word, 5, 5) == references->page_register)
    {
      guint log_size = matches (word, whole_vector) ? 4 : get_field (word, 30, 2);

      references->slot = references->page + ((guint64) get_field (word, 10, 12) << log_size);
    }
  references->has_page = matches (word, adrp);
  if (references->has_page)
    {
      gint64 pages = get_signed_field (word, 5, 19) * 4 + get_field (word, 29, 2);

      references->page = instruction->address / ADRP_PAGE * ADRP_PAGE + pages * ADRP_PAGE;
      references->page_register = get_field (word, 0, 5);
    }
}
