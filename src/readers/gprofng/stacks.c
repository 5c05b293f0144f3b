#include "readers/gprofng/stacks.h"

#include "base/memory.h"
#include "profile/frame-names.h"

#include <glib/gi18n-lib.h>

#define UNRESOLVED STRATA_NONE
#define VARIES (STRATA_NONE - 1)

static guint32
add_words (StrataStacks *self, guint32 stack, const StrataWordList *list, gint64 time, gboolean *varies)
{
  for (guint i = list->n_words; i-- > 0;)
    {
      guint64 word = g_array_index (self->raw.words, guint64, list->first_word + i);

      if (word == STRATA_WORD_TRUNCATED || word == STRATA_WORD_UNWIND_FAILED)
        stack = strata_experiment_add_named_frame (self->experiment, stack,
                                                   word == STRATA_WORD_TRUNCATED ? STRATA_FRAME_TRUNCATED
                                                                                 : STRATA_FRAME_UNWIND_FAILED);
      else if (word != STRATA_WORD_LEAF_MARKER)
        stack = strata_profile_add_stack (
            self->experiment->profile, stack,
            strata_address_space_get_frame (self->address_space, word - self->call_size, time, varies));
    }
  return stack;
}

static guint32
find_varying (const StrataStacks *self, guint32 list, guint32 epoch)
{
  guint32 index = strata_interner_find (&self->varying, list, epoch);

  return index != STRATA_NONE ? g_array_index (self->varying_stacks, guint32, index) : UNRESOLVED;
}

static void
add_varying (StrataStacks *self, guint32 list, guint32 epoch, guint32 stack)
{
  strata_interner_add (&self->varying, list, epoch);
  g_array_append_val (self->varying_stacks, stack);
}

/* Follows the links out to a list that is known, and builds the stacks from there inwards. */
static guint32
resolve_list (StrataStacks *self, guint32 list, gint64 time)
{
  g_autoptr (GArray) unknown = NULL;
  guint32 epoch = strata_address_space_get_epoch (self->address_space, time);
  guint32 stack = STRATA_EMPTY_STACK;
  gboolean varies = FALSE;

  for (; list != STRATA_NONE; list = strata_frame_info_get_list (&self->raw, list)->link)
    {
      guint32 known = self->fixed[list] == VARIES ? find_varying (self, list, epoch) : self->fixed[list];

      if (known != UNRESOLVED)
        {
          stack = known;
          varies = self->fixed[list] == VARIES;
          break;
        }
      if (unknown == NULL)
        unknown = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (unknown, list);
    }
  for (guint i = unknown != NULL ? unknown->len : 0; i-- > 0;)
    {
      list = g_array_index (unknown, guint32, i);
      stack = add_words (self, stack, strata_frame_info_get_list (&self->raw, list), time, &varies);
      self->fixed[list] = varies ? VARIES : stack;
      if (varies)
        add_varying (self, list, epoch, stack);
    }
  return stack;
}

/* The innermost word is the address of an instruction itself, not a return address. */
static guint32
resolve_native (StrataStacks *self, guint32 list, gint64 time)
{
  StrataProfile *profile = self->experiment->profile;
  guint32 stack = resolve_list (self, list, time);
  gboolean varies = FALSE;

  if (self->call_size == 0 || stack == STRATA_EMPTY_STACK
      || strata_frame_info_get_list (&self->raw, list)->n_words == 0)
    return stack;

  guint64 leaf = g_array_index (self->raw.words, guint64, strata_frame_info_get_list (&self->raw, list)->first_word);
  if (leaf >= STRATA_WORD_UNWIND_FAILED)
    return stack;
  return strata_profile_add_stack (profile, strata_profile_get_stack_caller (profile, stack),
                                   strata_address_space_get_frame (self->address_space, leaf, time, &varies));
}

StrataStacks *
strata_stacks_read (StrataExperiment *experiment)
{
  StrataStacks *self = g_new0 (StrataStacks, 1);

  self->experiment = experiment;
  self->java = strata_experiment_get_process (experiment)->has_java ? strata_java_read (experiment) : NULL;
  self->address_space = strata_map_file_read (experiment, self->java, &self->is_map_file_cut);
  self->varying_stacks = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->call_size = g_strcmp0 (strata_log_get (experiment->log, "system.arch"), "aarch64") == 0
                            && !strata_experiment_is_export (experiment)
                        ? 4
                        : 0;
  strata_frame_info_read (&self->raw, experiment);
  if (self->java != NULL)
    self->java_stacks = strata_java_stacks_new (experiment, self->java, &self->raw);

  self->fixed = g_new (guint32, self->raw.lists->len + 1);
  memset (self->fixed, 0xff, self->raw.lists->len * sizeof *self->fixed);
  self->entries = g_new0 (StrataStackEntry, self->raw.stacks->len + 1);
  for (guint i = 0; i < self->raw.stacks->len && !g_cancellable_is_cancelled (experiment->recording->load->cancellable);
       i++)
    {
      guint32 list = g_array_index (self->raw.stacks, StrataRawStack, i).native;

      self->entries[i].stack = resolve_native (self, list, experiment->start);
      self->entries[i].epoch = strata_address_space_get_epoch (self->address_space, experiment->start);
      self->entries[i].varies = self->java != NULL || (list != STRATA_NONE && self->fixed[list] == VARIES);
    }
  return self;
}

void
strata_stacks_index (StrataStacks *self)
{
  guint n_stacks = self->raw.stacks->len, n_bits = g_bit_storage (3 * n_stacks + 1);

  if (self->slots == NULL)
    {
      self->slot_shift = 64 - n_bits;
      self->n_slots = ((gsize) 1 << n_bits) + n_stacks + 1;
      self->slots = strata_new_large0 (StrataStackSlot, self->n_slots);
    }
  for (guint i = 0; i < n_stacks; i++)
    {
      const StrataStackEntry *entry = &self->entries[i];
      StrataStackSlot *slot = strata_stacks_find_slot (self, self->raw.ids.pairs[i].a);

      __builtin_prefetch (strata_stacks_get_first_slot (self, self->raw.ids.pairs[MIN (i + 16, n_stacks - 1)].a));
      *slot = (StrataStackSlot){ self->raw.ids.pairs[i].a, entry->varies ? -1 - (gint32) i : (gint32) entry->stack,
                                 entry->call, TRUE, slot->is_used };
    }
}

static guint32
resolve_entry (StrataStacks *self, gsize index, gint64 time, guint32 epoch)
{
  StrataStackEntry *entry = &self->entries[index];

  if (entry->epoch != epoch)
    entry->stack = resolve_native (self, g_array_index (self->raw.stacks, StrataRawStack, index).native, time);
  entry->epoch = epoch;
  return entry->stack;
}

void
strata_stacks_resolve_chunk (StrataStacks *self, StrataChunk *chunk)
{
  gint64 stacks[STRATA_CHUNK_SIZE], times[STRATA_CHUNK_SIZE];
  guint32 java_lists[STRATA_CHUNK_SIZE];

  if (chunk->columns[STRATA_FIELD_STACK].min >= 0 && self->java == NULL)
    return;

  guint32 epoch = strata_address_space_get_epoch (self->address_space, chunk->columns[STRATA_FIELD_TIME].min);
  gboolean has_one_epoch =
      epoch == strata_address_space_get_epoch (self->address_space, chunk->columns[STRATA_FIELD_TIME].max);
  strata_chunk_read (chunk, STRATA_FIELD_STACK, stacks);
  strata_chunk_read (chunk, STRATA_FIELD_TIME, times);
  for (guint row = 0; row < chunk->n_events; row++)
    {
      gint64 index = -1 - stacks[row];

      if (self->java != NULL)
        java_lists[row] = index >= 0 ? g_array_index (self->raw.stacks, StrataRawStack, index).java : STRATA_NONE;
      if (index >= 0)
        stacks[row] =
            resolve_entry (self, index, times[row],
                           has_one_epoch ? epoch : strata_address_space_get_epoch (self->address_space, times[row]));
    }
  strata_chunk_set (chunk, STRATA_FIELD_STACK, stacks);
  if (self->java != NULL)
    strata_java_stacks_apply (self->java_stacks, chunk, java_lists);
}

/* The collector writes a stack just before the first event that has it. So stacks that no event has are the only
 * sign of a data file that was emptied, or cut between two blocks. */
static void
warn_of_unused (const StrataStacks *self)
{
  const StrataExperiment *experiment = self->experiment;
  guint n_unused = self->raw.stacks->len;

  for (gsize i = 0; i < self->n_slots; i++)
    n_unused -= self->slots[i].is_taken && self->slots[i].is_used;
  /* strata record notes the files' sizes instead. */
  if (n_unused == 0 || strata_experiment_is_from_strata (experiment))
    return;

  /* Any thread but the one that ended the process may have written a stack and not yet its event. A run with no ticks
   * is common too. */
  gboolean is_closed = strata_experiment_is_closed (experiment);
  gboolean may_be_harmless = is_closed ? n_unused < experiment->tids.len : n_unused <= MAX (experiment->tids.len, 1);
  gboolean has_suspect = self->empty_files != NULL && !(may_be_harmless && g_str_equal (self->empty_files, "profile"));
  if (has_suspect && (is_closed || !may_be_harmless))
    strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "events-missing", NULL,
                            _ ("Events are missing, for %u of %u call stacks belong to none. These data files are "
                               "empty: %s."),
                            n_unused, self->raw.stacks->len, self->empty_files);
  else if (has_suspect || !may_be_harmless)
    strata_experiment_warn (experiment, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "events-missing", NULL,
                            _ ("Events seem to be missing, because a data file was cut or the collector dropped them: "
                               "%u of %u call stacks belong to no event."),
                            n_unused, self->raw.stacks->len);
}

void
strata_stacks_note_empty_file (StrataStacks *self, const char *file)
{
  self->empty_files = self->empty_files == NULL
                          ? file
                          : strata_profile_intern_printf (self->experiment->profile, "%s, %s", self->empty_files, file);
}

void
strata_stacks_finish (StrataStacks *self)
{
  gboolean is_damage =
      self->raw.is_damaged || (strata_experiment_is_closed (self->experiment) && self->raw.stacks->len == 0);

  if (self->n_events_without > 0)
    strata_experiment_warn (
        self->experiment, is_damage ? STRATA_SEVERITY_DAMAGE : STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS,
        "stacks-missing", "data.frameinfo",
        _ ("Events whose call stack is not in the file: %s. They count in the totals, but under no "
           "function."),
        strata_profile_intern_printf (self->experiment->profile, "%" G_GUINT64_FORMAT, self->n_events_without));
  warn_of_unused (self);
  strata_map_file_warn (self->experiment, self->address_space, self->is_map_file_cut);
  strata_address_space_free (self->address_space);
  g_clear_pointer (&self->java_stacks, strata_java_stacks_free);
  g_clear_pointer (&self->java, strata_java_free);
  strata_frame_info_clear (&self->raw);
  strata_interner_clear (&self->varying);
  g_array_unref (self->varying_stacks);
  g_free (self->fixed);
  g_free (self->entries);
  g_free (self->slots);
  g_free (self);
}
