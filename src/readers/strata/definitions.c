#include "readers/strata/definitions.h"

#include "format/wrapper-names.h"
#include "profile/frame-names.h"
#include "readers/common/io-events.h"

#include <glib/gi18n-lib.h>

#define MAX_STACK_DEPTH 4096

/* Not translated: scripts and saved filters name them. */
static const char *const marker_names[STRATA_N_MARKERS] = {
  [STRATA_MARKER_UNKNOWN] = "<Unknown>",
  [STRATA_MARKER_TRUNCATED] = STRATA_FRAME_TRUNCATED,
  [STRATA_MARKER_UNWIND_FAILED] = STRATA_FRAME_UNWIND_FAILED,
  [STRATA_MARKER_OVERHEAD] = STRATA_FRAME_OVERHEAD,
};

static const StrataCollectorLibrary own_library = { strata_wrapper_names, .counts_with_call = TRUE };

void
strata_recording_read_strings (StrataRecordingReader *self)
{
  g_autoptr (StrataBlockDecoder) decoder = strata_block_decoder_new ();

  self->strings = g_ptr_array_new ();
  for (guint block = 0; block < strata_blocks_count (self->blocks, STRATA_BLOCK_STRING); block++)
    {
      guint n_rows = strata_blocks_decode (self->blocks, STRATA_BLOCK_STRING, block, decoder);
      gsize left = 0;
      const char *text = n_rows > 0 ? strata_block_decoder_get_text (decoder, &left) : NULL;

      for (guint i = 0; i < n_rows; i++)
        {
          StrataStringRow row;

          strata_blocks_get_row (decoder, STRATA_BLOCK_STRING, i, &row);
          if (!strata_recording_admit_id (self, (guint64) row.length <= left ? row.id : 0))
            break;

          g_autofree char *bytes = g_strndup (text, row.length);
          g_ptr_array_set_size (self->strings, MAX ((int) self->strings->len, (int) row.id + 1));
          self->strings->pdata[row.id] = (gpointer) strata_profile_intern_path (self->profile, bytes);
          text += row.length;
          left -= row.length;
        }
    }
}

static guint32
add_object (StrataRecordingReader *self, const StrataBinaryRow *row, const char *archive)
{
  const char *path = strata_recording_get_string (self, row->path),
             *copy = strata_recording_get_string (self, row->copy);
  /* Each rank numbers its binaries in its own order. */
  guint version = self->rank >= 0 && copy != NULL ? g_str_hash (copy) | 1 : row->id;
  StrataMappedFile file = { path, strata_recording_get_string (self, row->build_id), .version = version,
                            .file_size = row->size, .modified = row->modified };
  guint32 object;

  if (path == NULL || (row->traits & STRATA_TRAIT_NO_FILE))
    return strata_objects_add_group (self->objects, path != NULL ? path : marker_names[STRATA_MARKER_UNKNOWN]);
  object = strata_objects_find_file (self->objects, &file);
  if (object != STRATA_NONE)
    return object;

  g_autofree char *archived =
      copy != NULL && strchr (copy, '/') == NULL ? g_build_filename (archive, copy, NULL) : NULL;
  g_autofree char *base = g_path_get_basename (path);
  /* A program is often moved together with its recording. */
  g_autofree char *beside = g_build_filename (self->whole, "..", base, NULL);
  g_autofree char *moved = g_canonicalize_filename (beside, NULL);
  object = strata_objects_add_file (self->objects, &file, &(StrataFileCandidates){ archived, moved },
                                    row->traits & STRATA_TRAIT_RECORDER ? &own_library : NULL);
  strata_profile_get_object (self->profile, object)->is_program = (row->traits & STRATA_TRAIT_PROGRAM) != 0;
  return object;
}

/* A map that still grows may end in the middle of an entry, which is no damage. */
static StrataGeneratedCode *
read_names (const StrataRecordingReader *self, const StrataBinaryRow *row)
{
  const char *copy = strata_recording_get_string (self, row->copy);

  if (!(row->traits & STRATA_TRAIT_NO_FILE) || copy == NULL || strchr (copy, '/') != NULL)
    return NULL;

  g_autoptr (StrataWarnings) ignored = strata_warnings_new ();
  g_autofree char *path = g_build_filename (self->folder, copy, NULL);
  StrataGeneratedCode *names = strata_generated_code_read (
      path, STRATA_MOMENT_IS_SIZE, strata_blocks_is_growing (self->blocks) ? ignored : self->profile->warnings);

  if (names != NULL && row->parent == 0 && strata_generated_code_is_empty (names))
    strata_warnings_add (
        self->profile->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "code-map-empty",
        _ ("Some generated code has no names, because its process wrote none. Java writes them when it "
           "exits, so let it end within the recording, and not by SIGKILL."));
  return names != NULL ? names : strata_generated_code_new ();
}

static void
clear_binary (gpointer binary)
{
  strata_generated_code_free (((StrataRecordedBinary *) binary)->names);
}

static void
read_binaries (StrataRecordingReader *self)
{
  g_autoptr (GArray) rows = strata_blocks_read_rows (self->blocks, STRATA_BLOCK_BINARY);
  g_autofree char *archive = g_build_filename (self->whole, STRATA_ARCHIVE_FOLDER, NULL);

  self->binaries = g_array_new (FALSE, TRUE, sizeof (StrataRecordedBinary));
  g_array_set_clear_func (self->binaries, clear_binary);
  for (guint i = 0; i < rows->len && !g_cancellable_is_cancelled (self->load->cancellable); i++)
    {
      const StrataBinaryRow *row = &g_array_index (rows, StrataBinaryRow, i);

      if (!strata_recording_admit_id (self, row->id))
        continue;
      g_array_set_size (self->binaries, MAX (self->binaries->len, row->id + 1));
      clear_binary (&g_array_index (self->binaries, StrataRecordedBinary, row->id));
      g_array_index (self->binaries, StrataRecordedBinary, row->id) =
          (StrataRecordedBinary){ *row, add_object (self, row, archive), read_names (self, row) };
    }
  for (guint i = 0; i < self->binaries->len; i++)
    {
      const StrataRecordedBinary *binary = &g_array_index (self->binaries, StrataRecordedBinary, i);

      if (binary->names != NULL)
        strata_generated_code_inherit (binary->names, strata_recording_get_binary (self, binary->row.parent)->names,
                                       binary->row.size);
    }
}

static guint32
add_frame (StrataRecordingReader *self, const StrataStackRow *row)
{
  const StrataRecordedBinary *binary = strata_recording_get_binary (self, row->binary);
  StrataFrame frame = { binary->object, .offset = row->offset };

  if (binary->row.id == 0)
    {
      gboolean is_marker = row->binary == 0 && (guint64) row->offset < STRATA_N_MARKERS;

      frame =
          (StrataFrame){ STRATA_NONE,
                         .function = strata_profile_intern (self->profile, marker_names[is_marker ? row->offset : 0]) };
    }
  else if (binary->names != NULL)
    frame = strata_generated_code_get_frame (binary->names, self->profile, frame.object, row->offset, row->map_size);
  else if (strata_profile_get_object (self->profile, frame.object)->recorded_path == NULL)
    frame = (StrataFrame){ frame.object, .function = strata_profile_get_object (self->profile, frame.object)->name };
  return strata_profile_add_frame (self->profile, &frame);
}

void
strata_recording_read_code (StrataRecordingReader *self)
{
  g_autoptr (GArray) rows = strata_blocks_read_rows (self->blocks, STRATA_BLOCK_STACK);
  g_autoptr (GArray) depths = g_array_new (FALSE, TRUE, sizeof (guint16));

  read_binaries (self);
  self->stacks = g_array_new (FALSE, TRUE, sizeof (guint32));
  for (guint i = 0; i < rows->len; i++)
    {
      const StrataStackRow *row = &g_array_index (rows, StrataStackRow, i);
      guint depth = (guint64) row->caller < depths->len ? g_array_index (depths, guint16, row->caller) + 1 : 1;

      if (!strata_recording_admit_id (self, depth <= MAX_STACK_DEPTH ? row->id : 0))
        continue;
      g_array_set_size (self->stacks, MAX (self->stacks->len, row->id + 1));
      g_array_set_size (depths, self->stacks->len);
      g_array_index (depths, guint16, row->id) = depth;
      g_array_index (self->stacks, guint32, row->id) = strata_profile_add_stack (
          self->profile, strata_recording_get_stack (self, row->caller), add_frame (self, row));
    }
}

static guint32
add_descriptor (StrataRecordingReader *self, guint32 process, const StrataDescriptorRow *row)
{
  StrataProfile *profile = self->profile;
  const char *name = strata_recording_get_string (self, row->name);
  gint32 fd = (gint32) CLAMP (row->fd, -1, G_MAXINT32);
  g_autofree char *nameless = name == NULL && fd >= 0
                                  ? g_strdup_printf ("<fd %d of process %" G_GINT64_FORMAT ": open not recorded>", fd,
                                                     strata_profile_get_process (profile, process)->pid)
                                  : NULL;
  guint32 file = strata_profile_add_file (profile, name != NULL       ? name
                                                   : nameless != NULL ? nameless
                                                                      : STRATA_OTHER_FILE);
  StrataDescriptor descriptor = {
    file, process, fd, profile->descriptors->len - self->first_descriptor + 1, STRATA_NOT_RECORDED, STRATA_NOT_RECORDED
  };
  guint32 type = row->type, event_id = CLAMP (row->event_id, 0, G_MAXINT32);

  if (row->file_system != 0)
    strata_profile_get_file (profile, file)->file_system = strata_recording_get_text (self, row->file_system);
  g_array_append_val (profile->descriptors, descriptor);
  g_array_append_val (self->descriptor_types, type);
  g_array_append_val (self->event_ids, event_id);
  return profile->descriptors->len - 1;
}

void
strata_recording_read_descriptors (StrataRecordingReader *self)
{
  g_autoptr (GArray) rows = strata_blocks_read_rows (self->blocks, STRATA_BLOCK_DESCRIPTOR);

  self->first_descriptor = self->profile->descriptors->len;
  self->descriptors = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->descriptor_types = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->event_ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  if (strata_blocks_count (self->blocks, STRATA_BLOCK_IO) == 0)
    return;
  add_descriptor (self, self->first_process, &(StrataDescriptorRow){ .fd = -1 });
  for (guint i = 0; i < rows->len; i++)
    {
      const StrataDescriptorRow *row = &g_array_index (rows, StrataDescriptorRow, i);
      const StrataRecordedImage *image = strata_recording_get_image (self, row->image);

      self->n_impossible += image == NULL;
      if (image == NULL || !strata_recording_admit_id (self, row->id))
        continue;
      g_array_set_size (self->descriptors, MAX (self->descriptors->len, row->id + 1));
      g_array_index (self->descriptors, guint32, row->id) =
          add_descriptor (self, image->process, row) - self->first_descriptor;
    }
  self->descriptor_uses = g_new0 (guint8, self->descriptor_types->len);
}
