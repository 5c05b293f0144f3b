#include "readers/strata/processes.h"

#include "profile/frame-names.h"
#include "profile/labels.h"
#include "readers/common/own-collectors.h"

#include <glib/gi18n-lib.h>

#define LONGEST_LINEAGE 200
#define LONGEST_TITLE 80
/* Each fork has a copy of its parent's mappings. Past this many in all, it is no real recording. */
#define MAX_INHERITED_MAPPINGS 20000000

static void
add_image (StrataRecordingReader *self, const StrataImageRow *row)
{
  StrataRecordedImage *image = g_new0 (StrataRecordedImage, 1),
                      *parent = strata_recording_get_image (self, row->parent);
  gboolean is_exec = row->origin == STRATA_ORIGIN_EXEC && parent != NULL;
  gint64 time = MAX (strata_recording_get_time (self, row->time), 0);
  StrataProcess process = {
    .run = self->run_index,
    .parent = parent != NULL                                        ? parent->process
              : self->profile->processes->len > self->first_process ? self->first_process
                                                                    : STRATA_NONE,
    .number = self->profile->processes->len + 1,
    .pid = row->pid,
    .part = self->rank + 1,
    .start = time,
    .end = time,
    .sampled_states = STRATA_ALL_STATES & ~(1u << STRATA_STATE_TRAP),
    .is_exec = is_exec,
    .has_spans = TRUE,
  };

  *image = (StrataRecordedImage){ *row, self->profile->processes->len, parent, is_exec ? parent->first : image,
                                  .command = row->command };
  image->first->last = image;
  if (parent != NULL && !is_exec)
    parent->first->has_children = TRUE;
  image->code = g_array_new (FALSE, FALSE, sizeof (StrataMappingRow));
  image->entries = g_array_new (FALSE, FALSE, sizeof (guint));
  image->titles = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint code = 0; code < STRATA_N_NOTE_CODES; code++)
    image->notes[code].time = STRATA_NOT_RECORDED;
  g_ptr_array_set_size (self->images, (int) row->id + 1);
  self->images->pdata[row->id] = image;
  g_array_append_val (self->profile->processes, process);
}

static void
add_thread (StrataRecordingReader *self, StrataRecordedImage *image, const StrataThreadRow *row)
{
  const StrataThreadEntry *previous = strata_recording_get_entry (self, row->previous);
  gint64 time = MAX (strata_recording_get_time (self, row->time), 0);
  gboolean goes_on =
      previous != NULL && previous->era + 1 == previous->recorded->history.eras->len && time >= previous->time;
  StrataRecordedThread *recorded = goes_on ? previous->recorded : strata_recorded_thread_new ();
  StrataThreadEntry entry = { self->profile->threads->len, recorded->history.eras->len, time, image, recorded };
  StrataThread thread = { image->process, image->entries->len + 1, row->tid, .start = time, .end = time };
  guint id = row->id;

  if (!goes_on)
    {
      g_ptr_array_add (self->threads, recorded);
      recorded->is_older = row->is_older != 0;
      recorded->history.life.start = time;
    }
  recorded->history.life.end = time;
  g_array_append_vals (recorded->history.eras, &(StrataEra){ time, entry.thread }, 1);
  g_array_set_size (self->entries, id + 1);
  g_array_index (self->entries, StrataThreadEntry, id) = entry;
  g_array_append_val (image->entries, id);
  g_array_append_val (self->entry_ids, id);
  g_array_append_val (self->profile->threads, thread);
}

/* Ids rise, so a parent is always there before its child. */
static void
read_rows (StrataRecordingReader *self)
{
  g_autoptr (GArray) images = strata_blocks_read_rows (self->blocks, STRATA_BLOCK_IMAGE);
  g_autoptr (GArray) threads = strata_blocks_read_rows (self->blocks, STRATA_BLOCK_THREAD);

  for (guint i = 0; i < images->len; i++)
    {
      const StrataImageRow *row = &g_array_index (images, StrataImageRow, i);

      if (strata_recording_admit_id (self, row->id >= self->images->len ? row->id : 0))
        add_image (self, row);
    }
  for (guint i = 0; i < threads->len; i++)
    {
      const StrataThreadRow *row = &g_array_index (threads, StrataThreadRow, i);
      StrataRecordedImage *image = strata_recording_get_image (self, row->image);

      if (strata_recording_admit_id (self, row->id >= self->entries->len && image != NULL ? row->id : 0))
        add_thread (self, image, row);
    }
}

static void
apply_thread_note (StrataRecordingReader *self, const StrataThreadEntry *entry, const StrataNoteRow *note, gint64 time)
{
  StrataProfile *profile = self->profile;
  StrataRecordedThread *recorded = entry->recorded;
  GArray *covered = recorded->covered;
  StrataRange *last = covered->len > 0 ? &g_array_index (covered, StrataRange, covered->len - 1) : NULL;
  guint32 function = strata_recording_get_stack (self, note->number);

  if (note->code == STRATA_NOTE_THREAD_NAME)
    strata_profile_get_thread (profile, entry->thread)->name = strata_recording_get_text (self, note->text);
  else if (note->code == STRATA_NOTE_THREAD_STACK)
    g_array_append_vals (
        profile->regions,
        &(StrataRegion){ entry->image->process, entry->thread, NULL, time, note->number, note->other_number }, 1);
  else if (note->code == STRATA_NOTE_THREAD_FUNCTION && function != STRATA_EMPTY_STACK)
    g_array_index (recorded->history.eras, StrataEra, entry->era).unsampled_stack = strata_profile_add_stack (
        profile, function,
        strata_profile_add_frame (profile, &(StrataFrame){ STRATA_NONE, .function = strata_profile_intern (
                                                                            profile, STRATA_FRAME_NOT_SAMPLED) }));
  else if (note->code == STRATA_NOTE_THREAD_END && entry->era + 1 == recorded->history.eras->len)
    {
      recorded->has_ended = TRUE;
      recorded->history.life.end = MAX (recorded->history.life.end, time);
      recorded->unchanged_for = CLAMP (note->number, 0, self->longest);
    }
  else if (note->code == STRATA_NOTE_SWITCHES_BEGIN && (last == NULL || last->end <= time))
    g_array_append_vals (covered, &(StrataRange){ time, G_MAXINT64 }, 1);
  else if (note->code == STRATA_NOTE_SWITCHES_END && last != NULL)
    last->end = MAX (last->start, time);
}

static void
apply_notes (StrataRecordingReader *self)
{
  for (guint i = 0; i < self->notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (self->notes, StrataNoteRow, i);
      gint64 time = MAX (strata_recording_get_time (self, note->time), 0);
      const StrataThreadEntry *entry = strata_recording_get_entry (self, note->subject);
      StrataRecordedImage *image = strata_recording_get_image (self, note->subject);

      if (note->code > 0 && note->code < STRATA_NOTE_COMMAND && entry != NULL)
        apply_thread_note (self, entry, note, time);
      if (((note->code < STRATA_NOTE_COMMAND || note->code > STRATA_NOTE_OUTLIVES) && note->code != STRATA_NOTE_RANK)
          || image == NULL)
        continue;
      image->notes[note->code] = (StrataNoteValue){ time, CLAMP (note->number, -1, G_MAXINT64 / 8),
                                                    CLAMP (note->other_number, 0, G_MAXINT64 / 8) };
      if (note->code == STRATA_NOTE_COMMAND)
        image->command = note->text;
      else if (note->code == STRATA_NOTE_DEEP_BINDING)
        image->deep_binding = note->text;
      else if (note->code == STRATA_NOTE_TITLE && strata_recording_get_string (self, note->text) != NULL)
        g_array_append_val (image->titles, note->text);
    }
}

static void
read_mappings (StrataRecordingReader *self)
{
  g_autoptr (GArray) rows = strata_blocks_read_rows (self->blocks, STRATA_BLOCK_MAPPING);
  gsize n_inherited = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      const StrataMappingRow *row = &g_array_index (rows, StrataMappingRow, i);
      StrataRecordedImage *image = strata_recording_get_image (self, row->image);

      if (image != NULL && strata_recording_get_binary (self, row->binary)->row.id != 0)
        g_array_append_vals (image->code, row, 1);
      else if (image != NULL && row->binary == 0)
        g_array_append_vals (self->profile->regions,
                             &(StrataRegion){ image->process, STRATA_NONE, strata_recording_get_text (self, row->file),
                                              MAX (strata_recording_get_time (self, row->time), 0), row->address,
                                              row->size },
                             1);
    }
  STRATA_FOR_EACH_IMAGE (self, image)
    {
      const GArray *inherited =
          image->row.origin == STRATA_ORIGIN_FORK && image->parent != NULL ? image->parent->code : NULL;
      guint n = 0;

      while (inherited != NULL && n < inherited->len && n_inherited++ < MAX_INHERITED_MAPPINGS
             && g_array_index (inherited, StrataMappingRow, n).time <= image->row.time)
        n++;
      if (n > 0)
        g_array_prepend_vals (image->code, inherited->data, n);
      for (guint i = 0; i < image->code->len; i++)
        {
          const StrataMappingRow *row = &g_array_index (image->code, StrataMappingRow, i);

          g_array_append_vals (self->profile->mappings,
                               &(StrataMapping){ image->process,
                                                 strata_recording_get_binary (self, row->binary)->object, row->address,
                                                 row->size, row->offset },
                               1);
        }
    }
}

StrataBinaryTraits
strata_recorded_image_get_traits (const StrataRecordingReader *reader, const StrataRecordedImage *image,
                                  StrataBinaryTraits required)
{
  StrataBinaryTraits all = 0;

  for (guint i = 0; i < image->code->len; i++)
    {
      StrataBinaryTraits traits =
          strata_recording_get_binary (reader, g_array_index (image->code, StrataMappingRow, i).binary)->row.traits;

      all |= (traits & required) == required ? traits : 0;
    }
  return all;
}

static const char *
find_program_name (const StrataRecordingReader *self, const StrataRecordedImage *image)
{
  for (guint i = 0; i < image->code->len; i++)
    {
      const StrataRecordedBinary *binary =
          strata_recording_get_binary (self, g_array_index (image->code, StrataMappingRow, i).binary);

      if (binary->row.traits & STRATA_TRAIT_PROGRAM)
        return strata_profile_get_object (self->profile, binary->object)->name;
    }
  return NULL;
}

static const char *
get_main_thread_name (const StrataRecordingReader *self, const StrataRecordedImage *image)
{
  const StrataThreadEntry *entry =
      image->entries->len > 0 ? strata_recording_get_entry (self, g_array_index (image->entries, guint, 0)) : NULL;

  return entry != NULL ? strata_profile_get_thread (self->profile, entry->thread)->name : NULL;
}

static const char *
name_process (const StrataRecordingReader *self, const StrataRecordedImage *image)
{
  const char *command = strata_recording_get_text (self, image->command), *program = find_program_name (self, image);

  if (image->row.origin == STRATA_ORIGIN_FORK && image->parent != NULL)
    return strata_recorded_image_get_process (self, image->parent)->name;
  /* A program that was started with an empty name has an argument for its first word. A space can be part of its name
   * as well as end it. */
  if (program != NULL && (command == NULL || *command == '-' || *command == ' ' || strchr (program, ' ') != NULL))
    return program;
  if (command == NULL)
    return get_main_thread_name (self, image) != NULL ? get_main_thread_name (self, image) : _ ("Process");

  g_autofree char *word = g_strndup (command, strcspn (command, " \t\n"));
  g_autofree char *base = g_path_get_basename (word);
  if (g_str_has_suffix (base, ":") && base[1] != '\0')
    base[strlen (base) - 1] = '\0';
  return strata_profile_intern (self->profile, base);
}

/* A title often ends in what the process does at the moment. So it is cut to the words that never change. */
static const char *
find_title (const StrataRecordingReader *self, const StrataRecordedImage *image)
{
  const char *own_name = get_main_thread_name (self, image);
  const char *parent_name = image->parent != NULL ? get_main_thread_name (self, image->parent) : NULL;

  if (image->row.origin != STRATA_ORIGIN_FORK)
    return NULL;
  if (image->titles->len == 0)
    return own_name != NULL && parent_name != NULL && own_name != parent_name
                   && !g_str_has_prefix (strata_recorded_image_get_process (self, image)->name, own_name)
               ? own_name
               : NULL;

  const char *first = strata_recording_get_text (self, g_array_index (image->titles, gint64, 0));
  gsize length = strlen (first);
  for (guint i = 1; i < image->titles->len; i++)
    {
      const char *other = strata_recording_get_text (self, g_array_index (image->titles, gint64, i));
      gsize common = 0;

      while (common < length && first[common] == other[common])
        common++;
      while (common > 0 && (!strchr (" ", first[common]) || !strchr (" ", other[common])))
        common--;
      length = common;
    }

  /* One word would only be the program's name. */
  g_autofree char *title =
      g_strchomp (g_strndup (first, memchr (first, ' ', length) != NULL ? length : strlen (first)));
  if (g_utf8_strlen (title, -1) > LONGEST_TITLE)
    *g_utf8_offset_to_pointer (title, LONGEST_TITLE) = '\0';
  return *title != '\0' ? strata_profile_intern (self->profile, title) : NULL;
}

/* As gprofng names the folders of descendants. */
static const char *
name_lineage (StrataRecordingReader *self, StrataRecordedImage *image)
{
  StrataRecordedImage *parent = image->parent;
  const char *above = parent != NULL && parent->process != self->first_process
                          ? strata_recorded_image_get_process (self, parent)->experiment
                          : ".er";
  gboolean is_fork = image->row.origin == STRATA_ORIGIN_FORK;

  if (image->process == self->first_process)
    return self->name;
  if (parent == NULL || strlen (above) > LONGEST_LINEAGE)
    return strata_profile_intern_printf (self->profile, "_C%u.er", image->process - self->first_process);
  return strata_profile_intern_printf (self->profile, "%.*s_%c%u.er", (int) (strlen (above) - strlen (".er")), above,
                                       is_fork ? 'f' : 'x', is_fork ? ++parent->n_forks : ++parent->n_execs);
}

/* What a rank starts belongs to it too. */
static void
assign_rank (StrataRecordingReader *self, const StrataRecordedImage *image)
{
  StrataRun *run = strata_profile_get_run (self->profile, self->run_index);
  StrataProcess *process = strata_recorded_image_get_process (self, image);
  const StrataProcess *parent = image->parent != NULL ? strata_recorded_image_get_process (self, image->parent) : NULL;
  const StrataNoteValue *note = &image->notes[STRATA_NOTE_RANK];
  gboolean has_note = strata_note_is_set (note) && note->number >= 0 && note->number < STRATA_MAX_RANKS
                      && note->other_number <= STRATA_MAX_RANKS;
  gint64 rank = self->rank >= 0                        ? self->rank
                : parent != NULL && parent->is_in_rank ? parent->rank
                : has_note                             ? note->number
                                                       : -1;

  if (rank < 0)
    return;
  process->is_in_rank = TRUE;
  process->rank = rank;
  process->host = strata_recording_get_text (self, self->run.host);
  run->n_ranks = MAX (run->n_ranks, MAX (rank + 1, has_note && note->number == rank ? note->other_number : 0));
}

static const char *
make_label (const StrataRecordingReader *self, const StrataProcess *process, const char *name, gint64 id)
{
  g_autofree char *label = strata_process_dup_label_of (process, name, id);

  return strata_profile_intern (self->profile, label);
}

static void
add_names (StrataRecordingReader *self, StrataRecordedImage *image)
{
  StrataProfile *profile = self->profile;
  StrataProcess *process = strata_recorded_image_get_process (self, image);

  process->command = image->row.origin == STRATA_ORIGIN_FORK ? strata_profile_intern (profile, "(fork)")
                                                             : strata_recording_get_text (self, image->command);
  process->name = name_process (self, image);
  process->title = find_title (self, image);
  process->label = make_label (self, process, process->name, process->pid);
  process->experiment = name_lineage (self, image);
  for (guint i = 0; i < image->entries->len; i++)
    {
      StrataThread *thread = strata_profile_get_thread (
          profile, strata_recording_get_entry (self, g_array_index (image->entries, guint, i))->thread);
      g_autofree char *numbered = thread->name == NULL ? g_strdup_printf (_ ("Thread %u"), thread->number) : NULL;

      thread->label = make_label (self, process, thread->name != NULL ? thread->name : numbered, thread->tid);
    }
}

static void
mark_measured (StrataRecordingReader *self, StrataRecordedImage *image)
{
  StrataProcess *process = strata_recorded_image_get_process (self, image);
  const StrataProcess *parent = image->parent != NULL ? strata_recorded_image_get_process (self, image->parent) : NULL;
  gboolean is_traced = strata_note_is_set (&image->notes[STRATA_NOTE_TRACED]);
  /* An allocator in the program itself comes before any library. */
  gboolean has_own_allocator =
      strata_recorded_image_get_traits (self, image, STRATA_TRAIT_PROGRAM | STRATA_TRAIT_DEFINES_MALLOC) != 0;
  gint64 flags = self->run.flags;
  StrataKinds kinds = STRATA_CLOCK_KINDS;

  if (is_traced)
    kinds |= STRATA_WAIT_KINDS | (flags & STRATA_RUN_IO ? STRATA_IO_KINDS : 0)
             | ((flags & STRATA_RUN_HEAP) && !has_own_allocator ? STRATA_HEAP_KINDS : 0);
  for (guint i = 0; i < self->profile->metrics->len; i++)
    if (kinds & STRATA_KIND_BIT (strata_profile_get_metric (self->profile, i)->kind))
      strata_profile_set_measured (self->profile, image->process, i, TRUE);
  /* Linux counts traps as system time. */
  strata_recording_set_measured (self, image, "trap", FALSE);

  process->is_vfork = !is_traced && image->row.origin == STRATA_ORIGIN_FORK && parent != NULL
                      && parent->collector == &strata_launched_collector
                      && !strata_note_is_set (&image->notes[STRATA_NOTE_UNTRACED])
                      && !strata_note_is_set (&image->parent->notes[STRATA_NOTE_WITHDRAWN]);
  process->collector = flags & STRATA_RUN_ATTACHED      ? &strata_attached_collector
                       : !(flags & STRATA_RUN_PRELOADS) ? &strata_no_preload_collector
                       : is_traced || process->is_vfork ? &strata_launched_collector
                                                        : &strata_untraced_collector;
}

gboolean
strata_recording_read_processes (StrataRecordingReader *self)
{
  self->first_process = self->profile->processes->len;
  self->images = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_recorded_image_free);
  self->threads = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_recorded_thread_free);
  self->entries = g_array_new (FALSE, TRUE, sizeof (StrataThreadEntry));
  self->first_thread = self->profile->threads->len;
  self->entry_ids = g_array_new (FALSE, FALSE, sizeof (guint));
  read_rows (self);
  apply_notes (self);
  read_mappings (self);
  STRATA_FOR_EACH_IMAGE (self, image)
    {
      assign_rank (self, image);
      add_names (self, image);
      mark_measured (self, image);
    }
  return self->images->len > 0;
}
