/* Divides a binary's code into functions: by its symbols, and between those by its unwind information. */
#include "base/sort.h"
#include "symbols/demangle.h"
#include "symbols/instructions.h"
#include "symbols/source-names.h"
#include "symbols/symbol-table.h"

static gsize
count_starts_up_to (const GArray *symbols, guint64 offset)
{
  return strata_count_at_most ((const gint64 *) symbols->data, symbols->len, sizeof (StrataSymbol),
                               (gint64) MIN (offset, G_MAXINT64));
}

/* The symbol that covers @offset. If there is none, returns NULL and narrows @gap to exclude the neighbours. */
static const StrataSymbol *
look_up (const GArray *symbols, guint64 offset, StrataSymbol *gap)
{
  const StrataSymbol *all = (const StrataSymbol *) symbols->data;
  gsize n_before = count_starts_up_to (symbols, offset);

  if (n_before > 0 && offset < all[n_before - 1].end)
    return &all[n_before - 1];
  if (n_before > 0)
    gap->start = MAX (gap->start, all[n_before - 1].end);
  if (n_before < symbols->len)
    gap->end = MIN (gap->end, all[n_before].start);
  return NULL;
}

/* Takes @found, and returns one symbol for each start, in order and without overlap. */
static GArray *
put_in_order (GArray *found)
{
  GArray *symbols = g_array_sized_new (FALSE, FALSE, sizeof (StrataSymbol), found->len);
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, found->len + 1);

  for (guint i = 0; i < found->len; i++)
    order[i] = (StrataSortEntry){ (gint64) g_array_index (found, StrataSymbol, i).start, i };
  strata_sort_entries (order, found->len);

  for (guint i = 0; i < found->len; i++)
    {
      const StrataSymbol *symbol = &g_array_index (found, StrataSymbol, order[i].item);
      StrataSymbol *last = symbols->len > 0 ? &g_array_index (symbols, StrataSymbol, symbols->len - 1) : NULL;

      if (last != NULL && last->start == symbol->start)
        {
          last->end = MAX (last->end, symbol->end);
          continue;
        }
      if (last != NULL)
        last->end = MIN (last->end, symbol->start);
      g_array_append_vals (symbols, symbol, 1);
    }
  g_array_unref (found);
  return symbols;
}

static const GArray *
get_unwind_info (StrataBinary *self)
{
  if (self->unwind_info == NULL)
    self->unwind_info = put_in_order (strata_binary_read_eh_frame (self));
  return self->unwind_info;
}

static gboolean
is_local_label (const StrataTableEntry *entry)
{
  return entry->type == STT_NOTYPE && entry->binding == STB_LOCAL && !entry->has_size;
}

static int
rank (const StrataTableEntry *entry)
{
  return entry->type != STT_NOTYPE ? 2 : !is_local_label (entry);
}

/* Of several names for one function the shortest is usually the public one. */
static gboolean
is_better (const StrataTableEntry *entry, const StrataTableEntry *other)
{
  gsize length = strlen (entry->name), other_length = strlen (other->name);

  if (rank (entry) != rank (other))
    return rank (entry) > rank (other);
  return length != other_length ? length < other_length : strcmp (entry->name, other->name) < 0;
}

/* Makes one symbol of the entries from *@next on that start together, and returns the one that names it. */
static const StrataTableEntry *
take_entries (const StrataTableEntry **next, const StrataTableEntry *end, StrataSymbol *symbol)
{
  const StrataTableEntry *best = *next;
  guint64 sized_end = 0;

  for (; *next < end && (*next)->start == best->start; ++*next)
    {
      best = *next != best && is_better (*next, best) ? *next : best;
      sized_end = (*next)->has_size ? MAX (sized_end, (*next)->end) : sized_end;
    }
  *symbol = (StrataSymbol){ best->start, sized_end > 0 ? sized_end : best->end, best->name, FALSE, sized_end == 0 };
  return best;
}

/* Follows a routine that has no size, to tell its own labels from the next routine. */
typedef struct
{
  guint64 decoded;        /* how far */
  guint64 limit;          /* a jump to here or beyond leaves the routine */
  guint64 furthest;       /* where its jumps lead */
  gboolean falls_through; /* its last instruction goes on to the next */
} Flow;

static void
follow (const StrataInstruction *instruction, gpointer data)
{
  Flow *flow = data;

  if (instruction->flow == STRATA_FLOW_PADDING)
    return;
  flow->falls_through = instruction->flow != STRATA_FLOW_LEAVES;
  if (instruction->flow != STRATA_FLOW_CALLS && instruction->destination < flow->limit)
    flow->furthest = MAX (flow->furthest, instruction->destination);
}

static guint64
find_limit (const StrataTableEntry *entry, const StrataTableEntry *end)
{
  while (entry < end && is_local_label (entry))
    entry++;
  return entry < end ? entry->start : G_MAXUINT64;
}

/* Whether a local label is a place within the routine before it, such as the top of a loop. */
static gboolean
is_inner_label (StrataBinary *self, const StrataTableEntry *label, const StrataSymbol *before, Flow *flow)
{
  /* As in .L3, and in NASM's kernel.loop. */
  if (strchr (label->name, '.') != NULL)
    return TRUE;

  const StrataSymbol *unwound = look_up (get_unwind_info (self), label->start, &(StrataSymbol){ 0 });
  if (unwound != NULL)
    return unwound->start < label->start;
  if (!before->lacks_size || before->end <= label->start)
    return FALSE;

  strata_binary_decode (self, flow->decoded, label->start, follow, flow);
  flow->decoded = label->start;
  return flow->falls_through || flow->furthest >= label->start;
}

static void
add_functions (StrataBinary *self, GArray *symbols)
{
  const GArray *entries = strata_binary_get_entries (self);
  const StrataTableEntry *next = (const StrataTableEntry *) entries->data, *end = next + entries->len;
  StrataSymbol before = { 0 }, symbol;
  Flow flow = { 0 };

  while (next < end)
    {
      const StrataTableEntry *entry = take_entries (&next, end, &symbol);
      gboolean is_in_sized = !before.lacks_size && symbol.start < before.end;

      if (entry->type == STT_NOTYPE
          && (is_in_sized || (is_local_label (entry) && is_inner_label (self, entry, &before, &flow))))
        continue;
      g_array_append_val (symbols, symbol);
      before = symbol;
      flow = (Flow){ symbol.start, flow.limit > symbol.start ? flow.limit : find_limit (next, end) };
    }
}

static void
add_stubs (StrataBinary *self, GArray *symbols)
{
  static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
  g_autoptr (StrataElf) file = strata_binary_read (self, self->file);

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GElf_Shdr header;

      if (strata_elf_find_section (file, sections[i], &header) != NULL && header.sh_size > 0)
        g_array_append_vals (
            symbols, &(StrataSymbol){ header.sh_offset, header.sh_offset + header.sh_size, STRATA_STUB_SUFFIX, TRUE },
            1);
    }
}

static const GArray *
get_symbols (StrataBinary *self)
{
  if (self->symbols == NULL)
    {
      GArray *found = g_array_new (FALSE, FALSE, sizeof (StrataSymbol));

      add_stubs (self, found);
      add_functions (self, found);
      self->symbols = put_in_order (found);
    }
  return self->symbols;
}

StrataSymbol
strata_binary_find_function (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  StrataSymbol gap = { 0, G_MAXUINT64 };
  const StrataSymbol *symbol = look_up (get_symbols (self), offset, &gap);

  if (symbol != NULL && !symbol->lacks_size)
    return *symbol;

  const GArray *unwind_info = get_unwind_info (self);
  if (symbol != NULL)
    {
      gsize next = count_starts_up_to (unwind_info, symbol->start);
      StrataSymbol own = *symbol;

      if (next < unwind_info->len)
        own.end = MIN (own.end, g_array_index (unwind_info, StrataSymbol, next).start);
      if (offset < own.end)
        return own;
      gap = (StrataSymbol){ own.end, symbol->end };
    }
  symbol = look_up (unwind_info, offset, &gap);
  return symbol != NULL ? (StrataSymbol){ MAX (symbol->start, gap.start), MIN (symbol->end, gap.end) } : gap;
}

const char *
strata_binary_find_symbol (StrataBinary *self, guint64 offset)
{
  return strata_binary_find_function (self, offset).name;
}

gboolean
strata_binary_find_named (StrataBinary *self, const char *name, StrataSymbol *found)
{
  STRATA_LOCK_BINARY (self);
  const GArray *entries = strata_binary_get_entries (self);

  for (guint format = 0; format < STRATA_N_NAME_FORMATS; format++)
    for (guint i = 0; i < entries->len; i++)
      {
        const StrataTableEntry *entry = &g_array_index (entries, StrataTableEntry, i);
        g_autofree char *spelling =
            strata_spell_symbol (entry->name, strata_binary_is_fortran (self, entry->start, entry->name), format);

        if (!g_str_equal (spelling, name))
          continue;
        *found = strata_binary_find_function (self, entry->start);
        if (found->name != NULL)
          return TRUE;
      }
  return FALSE;
}
