#include "symbols/binary-private.h"

#include "symbols/decoder.h"

#include <glib/gi18n-lib.h>

#define LONGEST_STUB 24

StrataBinary *
strata_binary_open (const char *path, GError **error)
{
  StrataBinaryFile *file = strata_binary_file_open (path, error);

  if (file == NULL)
    return NULL;

  StrataBinary *self = g_new0 (StrataBinary, 1);
  self->file = file;
  g_rec_mutex_init (&self->lock);
  g_mutex_init (&self->callees_lock);
  self->has_merging_linker = self->uses_fortran_runtime = STRATA_UNKNOWN;
  self->stub_names = g_string_chunk_new (256);
  self->merged = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->call_starts = g_hash_table_new (NULL, NULL);
  self->decoded_functions = g_hash_table_new (NULL, NULL);
  self->callees = g_hash_table_new (NULL, NULL);
  return self;
}

void
strata_binary_free (StrataBinary *self)
{
  g_hash_table_unref (self->callees);
  g_hash_table_unref (self->decoded_functions);
  g_hash_table_unref (self->call_starts);
  g_hash_table_unref (self->merged);
  g_clear_pointer (&self->cold_part_owners, g_hash_table_unref);
  g_string_chunk_free (self->stub_names);
  g_clear_pointer (&self->dwarf_index, strata_dwarf_index_free);
  g_clear_pointer (&self->function_bounds, strata_function_bounds_free);
  g_clear_pointer (&self->dynamic_symbols, strata_dynamic_symbols_free);
  g_clear_pointer (&self->symbol_table, strata_symbol_table_free);
  strata_debug_file_clear (&self->debug_file);
  g_mutex_clear (&self->callees_lock);
  g_rec_mutex_clear (&self->lock);
  strata_binary_file_free (self->file);
  g_free (self);
}

/* The outcome of opening an object. A failure is kept too, so that it is reported once. */
typedef struct
{
  StrataObject object;
  gboolean download;
  StrataBinary *binary; /* the profile's, or NULL */
} OpenedObject;

typedef struct
{
  StrataBinary *binary;
  gboolean download;
} NewBuild;

/* No other thread has the binary yet, so none can come to wait for its lock during the download. */
static gpointer
adopt_build (StrataProfile *profile, gpointer data, GCancellable *cancellable)
{
  NewBuild *build = data;

  if (build->download && !strata_debug_file_download (&build->binary->debug_file, build->binary->file, cancellable))
    return NULL;
  return g_steal_pointer (&build->binary);
}

static gpointer
open_object (StrataProfile *profile, gpointer data, GCancellable *cancellable)
{
  g_autofree OpenedObject *opened = g_memdup2 (data, sizeof (OpenedObject));
  g_autoptr (GError) error = NULL;
  NewBuild build = { strata_binary_open (opened->object.path, &error), opened->download };

  if (build.binary == NULL)
    {
      strata_warnings_add (profile->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS,
                           STRATA_BINARY_WARNING "unreadable",
                           _ ("The functions of “%s” have no names, because its file cannot be read: %s."),
                           opened->object.name, error->message);
      return g_steal_pointer (&opened);
    }

  StrataBinaryFile *file = build.binary->file;
  file->warnings = profile->warnings;
  file->recorded_path = g_strdup (opened->object.recorded_path);
  file->archive = g_strdup (opened->object.archive);
  file->debug_path = g_strdup (opened->object.debug_path);
  file->archive_only = profile->archive_only;

  /* Each recording has its own copy of the C library, so copies of one build share one binary. The key includes the
   * size, because a stripped copy has the same build id. */
  g_autofree char *key =
      g_strdup_printf ("build %d %s %" G_GUINT64_FORMAT " %s", opened->download,
                       file->build_id != NULL ? file->build_id : opened->object.path,
                       strata_held_file_get_size (file->held), strata_binary_file_get_shown_path (file));
  opened->binary = strata_profile_get_derived (profile, key, adopt_build, &build, (GDestroyNotify) strata_binary_free,
                                               cancellable, NULL);
  g_clear_pointer (&build.binary, strata_binary_free);
  return opened->binary != NULL ? g_steal_pointer (&opened) : NULL;
}

static StrataBinary *
get_for_object (StrataProfile *profile, guint32 object, gboolean download, GCancellable *cancellable)
{
  if (object >= profile->objects->len || strata_profile_get_object (profile, object)->path == NULL)
    return NULL;

  OpenedObject wanted = { *strata_profile_get_object (profile, object), download };
  g_autofree char *key = g_strdup_printf ("binary %d %s", download, wanted.object.path);
  const OpenedObject *opened =
      strata_profile_get_derived (profile, key, open_object, &wanted, g_free, cancellable, NULL);

  return opened != NULL ? opened->binary : NULL;
}

StrataBinary *
strata_binary_for_object (StrataProfile *profile, guint32 object)
{
  return get_for_object (profile, object, FALSE, NULL);
}

StrataBinary *
strata_binary_for_object_with_downloads (StrataProfile *profile, guint32 object, GCancellable *cancellable)
{
  return get_for_object (profile, object, !profile->archive_only, cancellable);
}

gboolean
strata_binary_has_segment (StrataBinary *self, guint64 offset, guint64 size, guint64 page_size, gboolean whole)
{
  guint64 page = MAX (page_size, 1);

  for (guint i = 0; i < self->file->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->file->segments, GElf_Phdr, i);
      guint64 start = segment->p_offset / page * page;
      guint64 end = (segment->p_offset + segment->p_filesz + page - 1) / page * page;
      gboolean inside = offset >= start && offset <= end && size <= end - offset;

      if ((segment->p_flags & PF_X) && inside && (!whole || size == end - start))
        return TRUE;
    }
  return FALSE;
}

gboolean
strata_binary_is_whole (StrataBinary *self)
{
  return self->file->is_whole;
}

const char *
strata_binary_get_build_id (StrataBinary *self)
{
  return self->file->build_id;
}

const StrataHeldFile *
strata_binary_get_debug_file (StrataBinary *self)
{
  return strata_debug_file_get (&self->debug_file, self->file);
}

const StrataSymbolTable *
strata_binary_get_symbol_table (StrataBinary *self)
{
  if (self->symbol_table == NULL)
    self->symbol_table = strata_symbol_table_read (self->file, &self->debug_file);
  return self->symbol_table;
}

const StrataDynamicSymbols *
strata_binary_get_dynamic_symbols (StrataBinary *self)
{
  if (self->dynamic_symbols == NULL)
    self->dynamic_symbols = strata_dynamic_symbols_read (self->file);
  return self->dynamic_symbols;
}

StrataDwarfIndex *
strata_binary_get_dwarf_index (StrataBinary *self)
{
  if (self->dwarf_index == NULL)
    self->dwarf_index = strata_dwarf_index_new (self->file, strata_binary_get_debug_file (self));
  return self->dwarf_index;
}

StrataSymbol
strata_binary_find_function (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);

  if (self->function_bounds == NULL)
    self->function_bounds = strata_function_bounds_new (self->file, strata_binary_get_symbol_table (self));
  return strata_function_bounds_find (self->function_bounds, offset);
}

const char *
strata_binary_find_symbol (StrataBinary *self, guint64 offset)
{
  return strata_binary_find_function (self, offset).name;
}

GPtrArray *
strata_binary_list_symbols_at (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  GPtrArray *names = g_ptr_array_new ();
  guint n_entries;
  const StrataTableEntry *entries =
      strata_symbol_table_find (strata_binary_get_symbol_table (self), offset, &n_entries);

  for (guint i = 0; i < n_entries; i++)
    g_ptr_array_add (names, (gpointer) entries[i].name);
  return names;
}

/* Names the indirect function that @resolver picks the code for. Of several names it prefers the one that programs
 * call: strchr rather than its weak alias index. */
static const char *
find_indirect_function (StrataBinary *self, guint64 resolver)
{
  const StrataTableEntry *best = NULL;
  guint64 offset;
  guint n_entries = 0;
  const StrataTableEntry *entries =
      strata_binary_file_get_offset (self->file, resolver, &offset)
          ? strata_symbol_table_find (strata_binary_get_symbol_table (self), offset, &n_entries)
          : NULL;

  for (guint i = 0; i < n_entries; i++)
    if (entries[i].type == STT_GNU_IFUNC && (best == NULL || *best->name == '_' || best->binding == STB_WEAK)
        && (best == NULL || *entries[i].name != '_'))
      best = &entries[i];
  return best != NULL ? best->name : NULL;
}

/* The symbol whose address the dynamic linker stores at @address, or NULL. */
static const char *
find_import (StrataBinary *self, guint64 address)
{
  const StrataDynamicSymbols *symbols = strata_binary_get_dynamic_symbols (self);
  gpointer resolver = g_hash_table_lookup (symbols->indirect, GSIZE_TO_POINTER (address));

  return resolver != NULL ? find_indirect_function (self, GPOINTER_TO_SIZE (resolver))
                          : g_hash_table_lookup (symbols->slots, GSIZE_TO_POINTER (address));
}

gboolean
strata_binary_imports (StrataBinary *self, const char *function)
{
  STRATA_LOCK_BINARY (self);

  return g_hash_table_contains (strata_binary_get_dynamic_symbols (self)->imports, function);
}

gboolean
strata_binary_find_export (StrataBinary *self, const char *function, guint64 *offset)
{
  STRATA_LOCK_BINARY (self);
  gpointer address = g_hash_table_lookup (strata_binary_get_dynamic_symbols (self)->exports, function);

  return address != NULL && strata_binary_file_get_offset (self->file, GPOINTER_TO_SIZE (address), offset);
}

/* A stub jumps through the first slot that it reads. */
static const char *
follow_stub (StrataBinary *self, StrataDecoder *decoder, guint64 stub)
{
  StrataInstruction instruction;
  StrataReferences references = { 0 };

  for (guint64 at = stub; at < stub + LONGEST_STUB && strata_decoder_decode (decoder, at, &instruction, &references);
       at += instruction.size)
    if (references.slot != 0 || instruction.is_branch)
      return find_import (self, references.slot);
  return NULL;
}

static void
name_target (StrataBinary *self, StrataDecoder *decoder, StrataInstruction *instruction,
             const StrataReferences *references)
{
  guint64 offset = instruction->destination;

  if (references->slot != 0)
    {
      instruction->target = find_import (self, references->slot);
      instruction->target_is_import = instruction->target != NULL;
    }
  else if (offset != 0)
    {
      StrataSymbol function = strata_binary_find_function (self, offset);

      instruction->target = function.is_stub ? follow_stub (self, decoder, offset) : function.name;
      instruction->target_offset = function.is_stub ? 0 : offset - function.start;
      instruction->target_is_import = function.is_stub;
    }
}

void
strata_binary_disassemble (StrataBinary *self, guint64 start, guint64 end, GArray *instructions)
{
  STRATA_LOCK_BINARY (self);
  g_autoptr (StrataDecoder) decoder = strata_decoder_new (self->file);
  StrataInstruction instruction;
  StrataReferences references = { 0 };

  if (decoder == NULL)
    return;
  for (guint64 at = start; at < end && strata_decoder_decode (decoder, at, &instruction, &references);
       at += instruction.size)
    {
      name_target (self, decoder, &instruction, &references);
      g_array_append_val (instructions, instruction);
    }
}

static gboolean
look_up_callee (StrataBinary *self, guint64 offset, gpointer *callee)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->callees_lock);

  return g_hash_table_lookup_extended (self->callees, GSIZE_TO_POINTER (offset), NULL, callee);
}

/* The result is cached, because opening a decoder costs far more than one instruction, and many stacks share a call. */
const char *
strata_binary_find_callee (StrataBinary *self, guint64 offset)
{
  gpointer callee;

  if (look_up_callee (self, offset, &callee))
    return callee;

  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  strata_binary_disassemble (self, offset, offset + 1, instructions);

  const StrataInstruction *call = (const StrataInstruction *) instructions->data;
  callee = instructions->len > 0 && call->is_branch && call->target_is_import ? (gpointer) call->target : NULL;
  g_mutex_lock (&self->callees_lock);
  g_hash_table_insert (self->callees, GSIZE_TO_POINTER (offset), callee);
  g_mutex_unlock (&self->callees_lock);
  return callee;
}
