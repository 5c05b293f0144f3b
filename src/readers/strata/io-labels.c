#include "readers/strata/io-labels.h"

#define MAX_NAMES 3

/* The programs that read and that wrote one pipe. */
typedef struct
{
  const char *names[2][MAX_NAMES + 1];
} Users;

static const char *
get_shown_name (const StrataProfile *profile, guint32 index)
{
  const StrataProcess *process = strata_profile_get_process (profile, index);

  return process->title != NULL ? process->title : process->name;
}

static void
add_user (GHashTable *pipes, const char *pipe, StrataOperation operation, const char *name)
{
  Users *users = g_hash_table_lookup (pipes, pipe);
  guint at = 0;

  if (users == NULL)
    g_hash_table_insert (pipes, (gpointer) pipe, users = g_new0 (Users, 1));
  while (at < MAX_NAMES && users->names[operation][at] != NULL && !g_str_equal (users->names[operation][at], name))
    at++;
  users->names[operation][at] = name;
}

/* The other end may be outside the recording, or never have been used. */
static void
append_names (GString *label, const char *const *names)
{
  for (guint i = 0; i <= MAX_NAMES && names[i] != NULL; i++)
    g_string_append_printf (label, "%s%s", i > 0 ? ", " : "", i < MAX_NAMES ? names[i] : "…");
  if (names[0] == NULL)
    g_string_append (label, "?");
}

static void
label_pipes (StrataRecordingReader *self)
{
  StrataProfile *profile = self->profile;
  g_autoptr (GHashTable) pipes = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint i = 0; i < self->descriptor_types->len; i++)
    {
      const StrataDescriptor *descriptor = strata_profile_get_descriptor (profile, self->first_descriptor + i);
      const char *name = strata_profile_get_file (profile, descriptor->file)->name;

      for (StrataOperation operation = STRATA_OPERATION_READ; operation <= STRATA_OPERATION_WRITE; operation++)
        if ((self->descriptor_uses[i] & 1 << operation) && g_str_has_prefix (name, "pipe:"))
          add_user (pipes, name, operation, get_shown_name (profile, descriptor->process));
    }
  /* The calls of some programs are not traced, but their standard streams are known. */
  for (guint i = 0; i < self->notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (self->notes, StrataNoteRow, i);
      const StrataRecordedImage *image =
          note->code == STRATA_NOTE_STREAM_END ? strata_recording_get_image (self, note->subject) : NULL;
      const char *name = strata_recording_get_string (self, note->text);

      if (image != NULL && name != NULL && !strata_note_is_set (&image->notes[STRATA_NOTE_TRACED]))
        add_user (pipes, name, note->number != 0 ? STRATA_OPERATION_WRITE : STRATA_OPERATION_READ,
                  get_shown_name (profile, image->process));
    }
  for (guint i = 0; i < self->descriptor_types->len && g_hash_table_size (pipes) > 0; i++)
    {
      StrataFile *file =
          strata_profile_get_file (profile, strata_profile_get_descriptor (profile, self->first_descriptor + i)->file);
      const Users *users = file->label == NULL ? g_hash_table_lookup (pipes, file->name) : NULL;

      if (users == NULL)
        continue;

      g_autoptr (GString) label = g_string_new (NULL);
      append_names (label, users->names[STRATA_OPERATION_WRITE]);
      append_names (g_string_append (label, " → "), users->names[STRATA_OPERATION_READ]);
      file->label = strata_profile_intern (profile, label->str);
    }
}

/* An end that has no address goes by its program. The peer of a pair is only the process that made it. */
static const char *
describe_socket (StrataProfile *profile, const char *own, const char *peer, const char *own_program,
                 const char *peer_program)
{
  if (*own == '\0' && *peer == '\0')
    return peer_program != NULL ? strata_profile_intern_printf (profile, "%s → socket pair", own_program) : NULL;
  if (*peer == '\0' && (peer_program == NULL || peer_program == own_program))
    return strata_profile_intern (profile, own);
  return strata_profile_intern_printf (profile, "%s → %s", *own != '\0' ? own : own_program,
                                       *peer != '\0' ? peer : peer_program);
}

static void
label_sockets (StrataRecordingReader *self)
{
  StrataProfile *profile = self->profile;
  g_autoptr (GHashTable) programs = g_hash_table_new (NULL, NULL);

  STRATA_FOR_EACH_IMAGE (self, image)
    g_hash_table_insert (programs, GINT_TO_POINTER (image->row.pid),
                         (gpointer) get_shown_name (profile, image->process));
  for (guint i = 0; i < self->notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (self->notes, StrataNoteRow, i);
      guint32 index = note->code == STRATA_NOTE_SOCKET ? strata_recording_get_descriptor (self, note->subject) : 0;
      const char *text = index != 0 ? strata_recording_get_text (self, note->text) : NULL;

      if (text == NULL || strchr (text, '\n') == NULL)
        continue;

      const StrataDescriptor *descriptor = strata_profile_get_descriptor (profile, self->first_descriptor + index);
      StrataFile *file = strata_profile_get_file (profile, descriptor->file);
      g_auto (GStrv) ends = g_strsplit (text, "\n", 2);
      const char *peer_program = g_hash_table_lookup (programs, GINT_TO_POINTER (note->number));
      if (peer_program == NULL && note->number > 0)
        peer_program = strata_profile_intern_printf (profile, "pid %d", (int) note->number);

      const char *label =
          describe_socket (profile, ends[0], ends[1], get_shown_name (profile, descriptor->process), peer_program);
      /* A process that only closes its copy of a socket should not name it. */
      if (label != NULL && (file->label == NULL || self->descriptor_uses[index] != 0))
        file->label = label;
    }
}

void
strata_recording_label_files (StrataRecordingReader *self)
{
  label_pipes (self);
  label_sockets (self);
}
