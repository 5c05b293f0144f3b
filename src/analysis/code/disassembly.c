/* Annotated disassembly: the instructions of one function, or of all that were compiled with it. */
#include "analysis/code/lister.h"
#include "analysis/code/views.h"
#include "profile/sort.h"
#include "symbols/debug-info.h"

#include <glib/gi18n-lib.h>

/* Code with neither a symbol nor unwind information can be a whole library. */
#define LARGEST_NAMELESS (256 * 1024)

typedef struct
{
  guint64 start;
  guint64 end;
  guint32 row;
} Listed;

typedef struct
{
  StrataLister *lister;
  const StrataFunction *subject;
  GArray *listed; /* in order, once all are there */
  GArray *positions;
  GHashTable *remarked; /* the lines whose remarks are in the listing */
  StrataPosition previous;
} Disassembly;

/* Of StrataSymbol or Listed. */
static int
compare_starts (gconstpointer a, gconstpointer b)
{
  guint64 first = *(const guint64 *) a, second = *(const guint64 *) b;

  return (first > second) - (first < second);
}

static void
add_host (const StrataLister *lister, guint64 offset, GArray *hosts)
{
  StrataSymbol host = strata_binary_find_function (lister->binary, offset);

  if (host.name == NULL && host.end - host.start > LARGEST_NAMELESS)
    host = (StrataSymbol){ offset, offset + 1 };
  g_array_append_val (hosts, host);
}

/* The functions to list, in order and perhaps repeated. An inlined function can be in many. */
static GArray *
list_hosts (const StrataLister *lister)
{
  GArray *hosts = lister->whole_file ? strata_binary_list_unit_functions (lister->binary, lister->offset)
                                     : g_array_new (FALSE, FALSE, sizeof (StrataSymbol));
  g_autoptr (GArray) parts = strata_lister_list_parts (lister);

  if (parts->len > 0)
    g_array_append_vals (hosts, parts->data, parts->len);
  else
    add_host (lister, lister->offset, hosts);
  for (guint32 i = 0; i < lister->paths->sites->len && lister->function != STRATA_NONE && parts->len == 0; i++)
    {
      const StrataSite *site = strata_paths_site (lister->paths, i);

      if (site->function == lister->function && site->wrapper == NULL)
        add_host (lister, strata_profile_get_frame (lister->paths->profile, site->frame)->offset, hosts);
    }

  /* Cold parts lie before their function, but read better after it. */
  guint n_fixed = parts->len > 0 && !lister->whole_file;
  qsort (&g_array_index (hosts, StrataSymbol, n_fixed), hosts->len - n_fixed, sizeof (StrataSymbol), compare_starts);
  return hosts;
}

/* NULL if the instruction is no part of the listing: that of an inlined function has only its own. */
static const StrataPosition *
find_position (Disassembly *self, guint64 offset)
{
  gboolean is_inlined = self->subject->kind == STRATA_FUNCTION_INLINED && !self->lister->whole_file;

  strata_binary_find_positions (self->lister->binary, offset, self->positions);
  for (guint level = 0; level < self->positions->len; level++)
    {
      const StrataPosition *position = &g_array_index (self->positions, StrataPosition, level);

      if (!is_inlined || g_strcmp0 (position->inlined, self->subject->raw_name) == 0)
        return position;
    }
  return NULL;
}

static void
add_source (Disassembly *self, const StrataPosition *position)
{
  StrataLister *lister = self->lister;

  if (position->line == 0 || position->file == NULL
      || (position->line == self->previous.line && position->file == self->previous.file))
    return;
  self->previous = *position;
  if (strata_settings_get (lister->settings, STRATA_SETTING_INTERLEAVE)
      && strata_lister_get_source (lister, position->file))
    strata_lister_add_source (lister, position->file, position->line);
  if (g_strcmp0 (position->file, lister->listing->file) == 0
      && g_hash_table_add (self->remarked, GUINT_TO_POINTER (position->line)))
    strata_lister_add_remarks (lister, position->line);
}

/* @symbol is that of the function at @offset, or without @is_there, of one that is inlined or imported at @offset. */
static char *
spell (const Disassembly *self, const char *symbol, guint64 offset, gboolean is_there, StrataNameFormat format)
{
  StrataFunction function = { is_there ? STRATA_FUNCTION_SYMBOL : STRATA_FUNCTION_NAMED, STRATA_NONE, symbol, offset };

  if (symbol == NULL)
    return NULL;
  strata_paths_find_source_names (self->lister->paths, &function, self->lister->binary, offset);
  return strata_paths_spell (self->lister->paths, &function, format);
}

static char *
dup_target (const Disassembly *self, const StrataInstruction *instruction)
{
  gboolean is_there = !instruction->target_is_import;

  return spell (self, instruction->target,
                is_there ? instruction->destination - instruction->target_offset : instruction->offset, is_there,
                self->lister->paths->name_format);
}

static char *
dup_text (const Disassembly *self, const StrataInstruction *instruction)
{
  const char *inlined = g_array_index (self->positions, StrataPosition, self->positions->len - 1).inlined;
  g_autofree char *target = dup_target (self, instruction);
  g_autofree char *origin = spell (self, inlined, instruction->offset, FALSE, STRATA_NAMES_SHORT);
  gboolean is_unknown = *instruction->mnemonic == '\0' && instruction->is_well_formed;
  const char *mnemonic = *instruction->mnemonic != '\0' ? instruction->mnemonic : "(bad)";
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%-7s %s", is_unknown ? _ ("(not decoded)") : mnemonic, instruction->operands);
  for (guint i = 0; i < instruction->size && is_unknown; i++)
    g_string_append_printf (text, "%s%02x", i > 0 ? " " : "", instruction->bytes[i]);
  if (target != NULL && instruction->target_offset > 0)
    g_string_append_printf (text, " <%s+0x%" G_GINT64_MODIFIER "x>", target, instruction->target_offset);
  else if (target != NULL)
    g_string_append_printf (text, " <%s>", target);
  if (origin != NULL && g_strcmp0 (inlined, self->subject->raw_name) != 0)
    g_string_append_printf (text, "%*s # %s", (int) (40 - MIN (text->len, 40)), "", origin);
  return g_strchomp (g_string_free (text, FALSE));
}

static const char *
find_callee (const Disassembly *self, const StrataInstruction *instruction)
{
  if (!instruction->is_branch || instruction->target == NULL || instruction->target_offset > 0)
    return NULL;
  if (!instruction->target_is_import)
    return instruction->target;

  g_autoptr (GArray) recorded = strata_paths_find_functions (self->lister->paths, instruction->target);
  return recorded->len > 0 ? instruction->target : NULL;
}

static void
add_instruction (Disassembly *self, const StrataInstruction *instruction, const StrataPosition *position)
{
  g_autofree char *text = dup_text (self, instruction);
  g_autoptr (GString) bytes = g_string_new (NULL);
  StrataListingRow row = { STRATA_LISTING_INSTRUCTION, text, 0, position->file, position->line, instruction->offset,
                           instruction->address };

  for (guint i = 0; i < instruction->size && strata_settings_get (self->lister->settings, STRATA_SETTING_HEX); i++)
    g_string_append_printf (bytes, "%s%02x", i > 0 ? " " : "", instruction->bytes[i]);
  row.bytes = bytes->len > 0 ? bytes->str : NULL;
  row.callee = find_callee (self, instruction);
  add_source (self, position);

  Listed listed = { instruction->offset, instruction->offset + instruction->size,
                    strata_lister_add_row (self->lister, row) };
  g_array_append_val (self->listed, listed);
}

static void
add_function (Disassembly *self, const StrataSymbol *function, gboolean with_heading)
{
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  g_autofree char *name = spell (self, function->name, function->start, TRUE, self->lister->paths->name_format);
  g_autofree char *heading = g_strdup_printf ("<%s>:", name != NULL ? name : self->lister->listing->title);

  if (with_heading)
    strata_lister_add_row (self->lister, (StrataListingRow){ STRATA_LISTING_HEADING, heading });
  self->previous.line = 0;
  strata_binary_disassemble (self->lister->binary, function->start, function->end, instructions);
  for (guint i = 0; i < instructions->len; i++)
    {
      const StrataInstruction *instruction = &g_array_index (instructions, StrataInstruction, i);
      const StrataPosition *position = find_position (self, instruction->offset);

      if (position != NULL)
        add_instruction (self, instruction, position);
    }
}

static void
add_functions (Disassembly *self, GCancellable *cancellable)
{
  g_autoptr (GArray) hosts = list_hosts (self->lister);
  const StrataSymbol *host = (const StrataSymbol *) hosts->data;

  for (guint i = 0; i < hosts->len && !g_cancellable_is_cancelled (cancellable); i++)
    if (i == 0 || host[i].start != host[i - 1].start)
      add_function (self, &host[i],
                    self->lister->whole_file || self->subject->kind == STRATA_FUNCTION_INLINED
                        || (i > 0 && host[i].name != NULL));
  g_array_sort (self->listed, compare_starts);
}

static guint32
get_row (StrataLedger *ledger, guint32 position, gpointer data)
{
  const Disassembly *self = data;
  const StrataPlace *place = &ledger->tally->places[position];

  if (strata_paths_get_node_binary (ledger->paths, place->node) == NULL
      || strata_paths_get_function_object (ledger->paths, place->function) != self->subject->object)
    return STRATA_NONE;

  guint64 offset = strata_paths_get_offset (ledger->paths, place->node);
  const Listed *listed = (const Listed *) self->listed->data;
  gsize n_before = strata_count_at_most ((const gint64 *) listed, self->listed->len, sizeof *listed, (gint64) offset);
  if (n_before == 0 || offset >= listed[n_before - 1].end)
    return STRATA_NONE;

  return strata_lister_claim_row (self->lister, listed[n_before - 1].row, position);
}

/* NULL if it can be disassembled. */
static const char *
find_obstacle (const StrataLister *lister, const StrataFunction *function)
{
  if (function->kind == STRATA_FUNCTION_OBJECT)
    return _ ("Its library is hidden");
  if (function->kind != STRATA_FUNCTION_SYMBOL && function->kind != STRATA_FUNCTION_INLINED)
    return _ ("The recording does not have its machine code");
  if (lister->binary == NULL)
    return _ ("Its binary was not found");
  return strata_binary_can_disassemble (lister->binary) ? NULL : _ ("Strata disassembles x86 and AArch64 only");
}

StrataTable *
strata_compute_disassembly (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataLister) lister = strata_lister_new (request, error);
  g_autoptr (GArray) listed = g_array_new (FALSE, FALSE, sizeof (Listed));
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));
  g_autoptr (GHashTable) remarked = g_hash_table_new (NULL, NULL);
  Disassembly self = { lister, NULL, listed, positions, remarked };

  if (lister == NULL)
    return NULL;
  if (lister->listing->title != NULL)
    {
      self.subject = &lister->subject;

      const char *obstacle = find_obstacle (lister, self.subject);
      strata_lister_read_commentary (lister);
      if (obstacle == NULL)
        add_functions (&self, request->cancellable);
      else
        strata_warnings_add (lister->ledger->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "no-machine-code",
                             _ ("“%s” cannot be disassembled. %s."), lister->listing->title, obstacle);
    }
  return strata_lister_finish (lister, get_row, &self, request->cancellable, error);
}
