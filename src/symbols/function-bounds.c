#include "symbols/function-bounds.h"

#include "base/sort.h"
#include "symbols/decoder.h"
#include "symbols/eh-frame.h"

struct _StrataFunctionBounds
{
  const StrataBinaryFile *binary;
  GArray *symbols;     /* StrataSymbol, in order and without overlap */
  GArray *unwind_info; /* the same, without names; NULL until it is needed */
};

/* The binary search reads the first member. */
G_STATIC_ASSERT (G_STRUCT_OFFSET (StrataSymbol, start) == 0);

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
sort_without_overlap (GArray *found)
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

static GArray *
read_unwind_info (const StrataBinaryFile *binary)
{
  g_autoptr (StrataElf) file = strata_binary_file_read (binary, binary->held);
  g_autoptr (GArray) ranges = strata_eh_frame_read (file);
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (StrataSymbol));

  for (guint i = 0; i < ranges->len; i++)
    {
      const StrataAddressRange *range = &g_array_index (ranges, StrataAddressRange, i);
      guint64 start;

      if (strata_binary_file_get_offset (binary, range->start, &start) && start + range->size > start)
        g_array_append_vals (functions, &(StrataSymbol){ start, start + range->size }, 1);
    }
  return functions;
}

static const GArray *
get_unwind_info (StrataFunctionBounds *self)
{
  if (self->unwind_info == NULL)
    self->unwind_info = sort_without_overlap (read_unwind_info (self->binary));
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

/* Makes one symbol of the entries at *@next that have the same start, and moves *@next past them. Returns the entry
 * that gives the symbol its name. */
static const StrataTableEntry *
merge_entries (const StrataTableEntry **next, const StrataTableEntry *end, StrataSymbol *symbol)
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

/* The control flow of an assembly routine whose symbol has no size. It shows whether a label is within the routine or
 * starts the next one. */
typedef struct
{
  guint64 decoded;        /* the offset up to which it has been decoded */
  guint64 limit;          /* a jump to here or beyond leaves the routine */
  guint64 furthest;       /* the furthest target of its jumps */
  gboolean falls_through; /* its last instruction goes on to the next */
} Flow;

/* Decodes the routine from where the last call stopped, up to @end. */
static void
follow (const StrataBinaryFile *binary, Flow *flow, guint64 end)
{
  g_autoptr (StrataDecoder) decoder = strata_decoder_new (binary);
  StrataInstruction instruction;
  StrataReferences references = { 0 };

  for (guint64 at = flow->decoded;
       decoder != NULL && at < end && strata_decoder_decode (decoder, at, &instruction, &references);
       at += instruction.size)
    {
      if (instruction.flow == STRATA_FLOW_PADDING)
        continue;
      flow->falls_through = instruction.flow != STRATA_FLOW_LEAVES;
      if (instruction.flow != STRATA_FLOW_CALLS && instruction.destination < flow->limit)
        flow->furthest = MAX (flow->furthest, instruction.destination);
    }
  flow->decoded = end;
}

static guint64
find_limit (const StrataTableEntry *entry, const StrataTableEntry *end)
{
  while (entry < end && is_local_label (entry))
    entry++;
  return entry < end ? entry->start : G_MAXUINT64;
}

/* Whether a local label lies within the routine before it, such as at the top of a loop. */
static gboolean
is_inner_label (StrataFunctionBounds *self, const StrataTableEntry *label, const StrataSymbol *before, Flow *flow)
{
  /* As in .L3, and in NASM's kernel.loop. */
  if (strchr (label->name, '.') != NULL)
    return TRUE;

  const StrataSymbol *unwound = look_up (get_unwind_info (self), label->start, &(StrataSymbol){ 0 });
  if (unwound != NULL)
    return unwound->start < label->start;
  if (!before->lacks_size || before->end <= label->start)
    return FALSE;

  follow (self->binary, flow, label->start);
  return flow->falls_through || flow->furthest >= label->start;
}

static void
add_functions (StrataFunctionBounds *self, const GArray *entries, GArray *symbols)
{
  const StrataTableEntry *next = (const StrataTableEntry *) entries->data, *end = next + entries->len;
  StrataSymbol before = { 0 }, symbol;
  Flow flow = { 0 };

  while (next < end)
    {
      const StrataTableEntry *entry = merge_entries (&next, end, &symbol);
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
add_stubs (const StrataBinaryFile *binary, GArray *symbols)
{
  static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
  g_autoptr (StrataElf) file = strata_binary_file_read (binary, binary->held);

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GElf_Shdr header;

      if (strata_elf_find_section (file, sections[i], &header) != NULL && header.sh_size > 0)
        g_array_append_vals (
            symbols, &(StrataSymbol){ header.sh_offset, header.sh_offset + header.sh_size, STRATA_STUB_SUFFIX, TRUE },
            1);
    }
}

StrataFunctionBounds *
strata_function_bounds_new (const StrataBinaryFile *binary, const StrataSymbolTable *table)
{
  StrataFunctionBounds *self = g_new0 (StrataFunctionBounds, 1);
  GArray *found = g_array_new (FALSE, FALSE, sizeof (StrataSymbol));

  self->binary = binary;
  add_stubs (binary, found);
  add_functions (self, table->entries, found);
  self->symbols = sort_without_overlap (found);
  return self;
}

void
strata_function_bounds_free (StrataFunctionBounds *self)
{
  g_clear_pointer (&self->unwind_info, g_array_unref);
  g_array_unref (self->symbols);
  g_free (self);
}

StrataSymbol
strata_function_bounds_find (StrataFunctionBounds *self, guint64 offset)
{
  StrataSymbol gap = { 0, G_MAXUINT64 };
  const StrataSymbol *symbol = look_up (self->symbols, offset, &gap);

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
