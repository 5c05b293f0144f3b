#include "symbols/x86-length.h"

#define LONGEST 15

/* What follows an opcode:
 *   .  nothing              m  a ModRM operand      r  a ModRM byte that always names registers
 *   b  1 byte               B  ModRM and 1 byte     t  ModRM, and 1 byte if it is TEST
 *   w  2 bytes              W  ModRM and 2 bytes    T  ModRM, and 2 or 4 bytes if it is TEST
 *   e  3 bytes              D  ModRM and 4 bytes    a  an address
 *   z  2 or 4 bytes         Z  ModRM and 2 or 4     q  2, 4 or 8 bytes
 *   p  it is a prefix       ?  it is not known
 * The maps have a row for each value of the opcode's upper four bits. */
static const char one_byte_map[] = "mmmmbz??mmmmbz??"
                                   "mmmmbz??mmmmbz??"
                                   "mmmmbzp?mmmmbzp?"
                                   "mmmmbzp?mmmmbzp?"
                                   "................"
                                   "................"
                                   "???mppppzZbB...."
                                   "bbbbbbbbbbbbbbbb"
                                   "BZ?Bmmmmmmmmmmmm"
                                   "..........?....."
                                   "aaaa....bz......"
                                   "bbbbbbbbqqqqqqqq"
                                   "BBw.??BZe.w..b?."
                                   "mmmm???.mmmmmmmm"
                                   "bbbbbbbbzz?b...."
                                   "p.pp..tT......mm";

/* After 0F. */
static const char two_byte_map[] = "mmmm?.....?.?m.B"
                                   "mmmmmmmmmmmmmmmm"
                                   "rrrr????mmmmmmmm"
                                   "......?.????????"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "BBBBmmm.mm??mmmm"
                                   "zzzzzzzzzzzzzzzz"
                                   "mmmmmmmmmmmmmmmm"
                                   "...mBmmm...mBmmm"
                                   "mmmmmmmmmmBmmmmm"
                                   "mmBmBBBm........"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm";

G_STATIC_ASSERT (sizeof one_byte_map == 257 && sizeof two_byte_map == 257);

typedef struct
{
  const guint8 *code;
  gsize size;
  guint length; /* so far */
  gboolean is_64_bit;
  gboolean has_operand_size_prefix;
  gboolean has_address_size_prefix;
  gboolean has_repne_prefix;
  gboolean is_wide; /* REX.W */
} Cursor;

static guint8
peek (const Cursor *self, guint ahead)
{
  return self->length + ahead < self->size ? self->code[self->length + ahead] : 0;
}

static guint8
take (Cursor *self)
{
  guint8 byte = peek (self, 0);

  self->length++;
  return byte;
}

static void
take_prefixes (Cursor *self)
{
  for (; self->length < LONGEST; self->length++)
    {
      guint8 byte = peek (self, 0);
      gboolean is_rex = self->is_64_bit && (byte & 0xf0) == 0x40;

      if (!is_rex && one_byte_map[byte] != 'p')
        return;
      self->is_wide = is_rex && (byte & 8);
      self->has_operand_size_prefix |= byte == 0x66;
      self->has_address_size_prefix |= byte == 0x67;
      self->has_repne_prefix |= byte == 0xf2;
    }
}

/* The form of @opcode in one of the maps that VEX, EVEX and XOP select by number. */
static int
get_numbered_form (guint map, guint8 opcode)
{
  switch (map)
    {
    case 1:
      return two_byte_map[opcode] == 'B' || opcode == 0x77 ? two_byte_map[opcode] : 'm';
    case 2:
    case 5:
    case 6:
    case 9:
      return 'm';
    case 3:
    case 8:
      return 'B';
    case 4: /* APX's forms of the old instructions; 24 and 2C are SHLD and SHRD */
      if (opcode == 0x24 || opcode == 0x2c)
        return 'B';
      return strchr ("BZtT", one_byte_map[opcode]) != NULL ? one_byte_map[opcode] : 'm';
    case 7:
    case 10:
      return 'D';
    default:
      return '?';
    }
}

static int
take_escaped_opcode (Cursor *self)
{
  guint8 opcode = take (self);

  if (opcode == 0x38 || opcode == 0x3a)
    return get_numbered_form (opcode == 0x38 ? 2 : 3, take (self));
  /* EXTRQ and INSERTQ */
  if (opcode == 0x78 && (self->has_operand_size_prefix || self->has_repne_prefix))
    return 'W';
  return two_byte_map[opcode];
}

static int
take_numbered_opcode (Cursor *self, guint map, guint n_payload_bytes)
{
  self->length += n_payload_bytes;
  return get_numbered_form (map, take (self));
}

/* Returns the opcode's form, as a letter of the maps. */
static int
take_opcode (Cursor *self)
{
  guint8 first = take (self), second = peek (self, 0);
  /* In 32-bit code, these bytes are also old instructions, which never have a register operand. */
  gboolean may_be_vex = self->is_64_bit || second >= 0xc0;

  if (first == 0x0f)
    return take_escaped_opcode (self);
  if (first == 0xc5 && may_be_vex)
    return take_numbered_opcode (self, 1, 1);
  if ((first == 0xc4 && may_be_vex) || (first == 0x8f && (second & 0x1f) >= 8))
    return take_numbered_opcode (self, second & 0x1f, 2);
  if (first == 0x62 && may_be_vex)
    {
      self->has_operand_size_prefix = (peek (self, 1) & 3) == 1;
      self->is_wide = peek (self, 1) >> 7;
      return take_numbered_opcode (self, second & 7, 3);
    }
  if (first == 0xd5 && self->is_64_bit) /* REX2 */
    {
      self->is_wide = (take (self) & 8) != 0;
      return (second & 0x80 ? two_byte_map : one_byte_map)[take (self)];
    }
  return one_byte_map[first];
}

static void
take_modrm_operand (Cursor *self)
{
  guint8 modrm = take (self);
  guint mode = modrm >> 6, base = modrm & 7;

  if (mode == 3)
    return;
  if (!self->is_64_bit && self->has_address_size_prefix)
    {
      self->length += mode == 0 && base == 6 ? 2 : mode;
      return;
    }
  if (base == 4)
    base = take (self) & 7;
  self->length += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
}

static guint
get_immediate_size (const Cursor *self, int form)
{
  guint operand_size = self->is_wide ? 8 : self->has_operand_size_prefix ? 2 : 4;

  switch (form)
    {
    case 'b':
    case 'B':
    case 'r':
    case 't':
      return 1;
    case 'w':
    case 'W':
      return 2;
    case 'e':
      return 3;
    case 'D':
      return 4;
    case 'z':
    case 'Z':
    case 'T':
      return MIN (operand_size, 4);
    case 'q':
      return operand_size;
    case 'a':
      return (self->is_64_bit ? 8 : 4) >> self->has_address_size_prefix;
    default:
      return 0;
    }
}

guint
strata_x86_measure_instruction (const guint8 *code, gsize size, gboolean is_64_bit)
{
  Cursor self = { code, size, 0, is_64_bit };

  take_prefixes (&self);

  int form = take_opcode (&self);
  if (form == '?' || form == 'p')
    return 0;
  if ((form == 't' || form == 'T') && (peek (&self, 0) >> 3 & 7) > 1)
    form = 'm';
  if (strchr ("mBWDZtT", form) != NULL)
    take_modrm_operand (&self);
  self.length += get_immediate_size (&self, form);
  return self.length <= MIN (size, LONGEST) ? self.length : 0;
}
