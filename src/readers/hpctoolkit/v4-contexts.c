#include "readers/hpctoolkit/v4-contexts.h"

#include <glib/gi18n-lib.h>

#define CONTEXT_SIZE 32

enum
{
  HAS_FUNCTION = 1 << 0,
  HAS_LINE = 1 << 1,
  HAS_ADDRESS = 1 << 2,
};

enum
{
  RELATION_NESTED,
  RELATION_CALLED,
  RELATION_INLINED,
};

#define TYPE_LOOP 1

/* Siblings that are still to be read. */
typedef struct
{
  guint32 parent;
  guint64 position;
  guint64 size;
} Siblings;

typedef struct
{
  HpcMeta *meta;
  StrataProfile *profile;
  HpcArray modules, files, functions;
  guint32 *objects;
  const char **file_names;
  StrataFrame *function_frames;
  GArray *pending; /* Siblings */
} Tree;

static HpcArray
get_table (HpcMeta *meta, HpcSection section, guint least_stride)
{
  const guint8 *header = hpc_meta_get_section (meta, section, 14);

  return hpc_meta_check_array (meta, (HpcArray){ hpc_le64 (header), hpc_le32 (header + 8), hpc_le16 (header + 12) },
                               least_stride);
}

/* The index of the element that @pointer points to. If there is none, it is that of a spare element after the last. */
static guint64
find_element (Tree *self, HpcArray table, const guint8 *pointer)
{
  guint64 position = hpc_le64 (pointer), skip = position - table.start;

  if (position >= table.start && skip < table.count * table.stride && skip % table.stride == 0)
    return skip / table.stride;
  if (position != 0)
    hpc_meta_fail (self->meta, _ ("it refers to a module, file or function that it does not have"));
  return table.count;
}

static const char *
name_address (Tree *self, guint32 object, guint64 offset)
{
  if (object == STRATA_NONE)
    return NULL;
  return strata_profile_intern_printf (self->profile, "%s@0x%" G_GINT64_MODIFIER "x",
                                       strata_profile_get_object (self->profile, object)->name, offset);
}

static void
read_tables (Tree *self)
{
  HpcMeta *meta = self->meta;

  self->objects = g_new (guint32, self->modules.count + 1);
  self->objects[self->modules.count] = STRATA_NONE;
  for (guint64 i = 0; i < self->modules.count; i++)
    {
      const char *path = hpc_meta_get_string (meta, hpc_meta_get_element (meta, self->modules, i) + 8);

      self->objects[i] = path != NULL ? hpc_database_add_object (meta->database, path) : STRATA_NONE;
    }

  self->file_names = g_new0 (const char *, self->files.count + 1);
  for (guint64 i = 0; i < self->files.count; i++)
    self->file_names[i] = strata_profile_intern (
        self->profile, hpc_meta_get_string (meta, hpc_meta_get_element (meta, self->files, i) + 8));

  self->function_frames = g_new0 (StrataFrame, self->functions.count + 1);
  self->function_frames[self->functions.count].object = STRATA_NONE;
  for (guint64 i = 0; i < self->functions.count; i++)
    {
      const guint8 *record = hpc_meta_get_element (meta, self->functions, i);
      StrataFrame *frame = &self->function_frames[i];
      const char *name = hpc_meta_get_string (meta, record);

      frame->object = self->objects[find_element (self, self->modules, record + 8)];
      frame->file = self->file_names[find_element (self, self->files, record + 24)];
      frame->line = hpc_le32 (record + 32);
      frame->function = name != NULL && *name != '\0' ? strata_profile_intern (self->profile, name)
                                                      : name_address (self, frame->object, hpc_le64 (record + 16));
    }
}

/* @record is followed by as many words as its flags ask for. */
static StrataFrame
make_frame (Tree *self, const guint8 *record)
{
  guint flags = record[20], relation = record[21];
  gboolean is_call = relation != RELATION_NESTED;
  const guint8 *word = record + CONTEXT_SIZE;
  StrataFrame frame = { .object = STRATA_NONE };

  if (flags & HAS_FUNCTION)
    {
      if (is_call)
        frame = self->function_frames[find_element (self, self->functions, word)];
      word += 8;
    }
  if (flags & HAS_LINE)
    {
      if (frame.file == NULL)
        {
          frame.file = self->file_names[find_element (self, self->files, word)];
          frame.line = hpc_le32 (word + 8);
        }
      word += 16;
    }
  if ((flags & HAS_ADDRESS) && is_call && frame.function == NULL)
    {
      frame.object = self->objects[find_element (self, self->modules, word)];
      frame.function = name_address (self, frame.object, hpc_le64 (word + 8));
    }

  if (!is_call)
    frame.scope = record[22] == TYPE_LOOP ? STRATA_SCOPE_LOOP : STRATA_SCOPE_STATEMENT;
  else if (relation == RELATION_INLINED)
    {
      frame.scope = STRATA_SCOPE_INLINED;
      frame.function =
          strata_profile_intern_printf (self->profile, "[I] %s", frame.function != NULL ? frame.function : "<unknown>");
    }
  return frame;
}

/* An entry point and a context both start with their children's size and position, and their id. */
static void
add_context (Tree *self, guint32 parent, const guint8 *record, StrataFrame frame)
{
  guint32 context = hpc_database_add_context (self->meta->database, hpc_le32 (record + 16), parent, frame);
  Siblings children = { context, hpc_le64 (record + 8), hpc_le64 (record) };

  if (context == STRATA_NONE)
    hpc_meta_fail (self->meta, _ ("two contexts have the same id"));
  else if (children.size > 0)
    g_array_append_val (self->pending, children);
}

static void
read_siblings (Tree *self, Siblings siblings)
{
  HpcMeta *meta = self->meta;

  hpc_meta_check_array (meta, (HpcArray){ siblings.position, siblings.size, 1 }, 1);
  while (siblings.size > 0 && meta->damage == NULL)
    {
      const guint8 *record = hpc_meta_at (meta, siblings.position, CONTEXT_SIZE);
      guint flags = record[20], n_words = record[23], size = CONTEXT_SIZE + 8 * n_words;
      guint n_needed = (flags & HAS_FUNCTION ? 1 : 0) + (flags & HAS_LINE ? 2 : 0) + (flags & HAS_ADDRESS ? 2 : 0);

      if (size > siblings.size || n_words < n_needed)
        {
          hpc_meta_fail (meta, _ ("a context does not fit its place"));
          return;
        }
      add_context (self, siblings.parent, record, make_frame (self, record));
      siblings.position += size;
      siblings.size -= size;
    }
}

static void
read_entry_points (Tree *self)
{
  static const char *const usual_names[] = { "<partial unwind>", "<program root>", "<thread root>" };
  HpcMeta *meta = self->meta;
  const guint8 *header = hpc_meta_get_section (meta, HPC_SECTION_CONTEXTS, 11);
  HpcArray entries =
      hpc_meta_check_array (meta, (HpcArray){ hpc_le64 (header), hpc_le16 (header + 8), header[10] }, 32);

  for (guint64 i = 0; i < entries.count; i++)
    {
      const guint8 *entry = hpc_meta_get_element (meta, entries, i);
      guint kind = hpc_le16 (entry + 20);
      const char *name = kind < G_N_ELEMENTS (usual_names) ? usual_names[kind] : hpc_meta_get_string (meta, entry + 24);

      add_context (self, HPC_ROOT_CONTEXT, entry,
                   (StrataFrame){ .object = STRATA_NONE, .function = strata_profile_intern (self->profile, name) });
    }
}

void
hpc_meta_read_contexts (HpcMeta *meta, GCancellable *cancellable)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Siblings));
  Tree self = { meta,
                meta->database->profile,
                get_table (meta, HPC_SECTION_MODULES, 16),
                get_table (meta, HPC_SECTION_FILES, 16),
                get_table (meta, HPC_SECTION_FUNCTIONS, 36),
                .pending = pending };

  strata_interner_add (&meta->database->context_ids, 0, 0);
  read_tables (&self);
  read_entry_points (&self);
  while (pending->len > 0 && meta->damage == NULL && !g_cancellable_is_cancelled (cancellable))
    {
      Siblings siblings = g_array_index (pending, Siblings, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      read_siblings (&self, siblings);
    }
  g_free (self.objects);
  g_free (self.file_names);
  g_free (self.function_frames);
}
