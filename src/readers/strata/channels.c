#include "readers/strata/channels.h"

#include "base/sort.h"
#include "readers/strata/event-rows.h"

#include <sys/stat.h>

/* What is known of one file, which for a socket is one end. */
typedef struct
{
  char **addresses; /* its own and its peer's; NULL if they are not known */
  gint64 peer_pid;
  guint32 peer;
  guint32 listener;
  gboolean is_inside;
  gboolean was_accepted;
  gboolean listens;
} File;

typedef struct
{
  const StrataRecordingReader *reader;
  StrataInterner ids; /* of the profile's files that this recording has: in a job, those of all ranks are many */
  File *files;        /* by those ids */
} Pairing;

static guint32
get_file (const StrataRecordingReader *reader, guint32 descriptor)
{
  return strata_profile_get_descriptor (reader->profile, reader->first_descriptor + descriptor)->file;
}

static guint32
get_id (const Pairing *self, guint32 descriptor)
{
  return strata_interner_find (&self->ids, get_file (self->reader, descriptor), 0);
}

static guint32
get_file_of_id (const Pairing *self, guint32 id)
{
  return id != STRATA_NONE ? (guint32) self->ids.pairs[id].a : STRATA_NONE;
}

static guint32
get_type (const StrataRecordingReader *reader, guint32 descriptor)
{
  return g_array_index (reader->descriptor_types, guint32, descriptor);
}

static void
join (Pairing *self, guint32 a, guint32 b)
{
  self->files[a].peer = b;
  self->files[b].peer = a;
  self->files[a].is_inside = self->files[b].is_inside = TRUE;
}

/* A server that listens on IPv6 sees its IPv4 clients in that form. */
static void
unmap_address (char *address)
{
  char *start = g_str_has_prefix (address, "[::ffff:") ? address + strlen ("[::ffff:") : NULL;
  char *bracket = start != NULL ? strchr (start, ']') : NULL;

  if (bracket == NULL)
    return;
  memmove (bracket, bracket + 1, strlen (bracket));
  memmove (address, start, strlen (start) + 1);
}

static gboolean
is_path (const char *address)
{
  return *address != '[' && (!g_ascii_isdigit (*address) || strchr (address, ':') == NULL);
}

/* The two ends of a connection between addresses name each other. */
static void
read_addresses (Pairing *self)
{
  const StrataRecordingReader *reader = self->reader;
  g_autoptr (GHashTable) unpaired = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < reader->notes->len; i++)
    {
      const StrataNoteRow *note = &g_array_index (reader->notes, StrataNoteRow, i);
      guint32 descriptor =
          note->code == STRATA_NOTE_SOCKET ? strata_recording_get_descriptor (reader, note->subject) : 0;
      const char *text = descriptor != 0 ? strata_recording_get_string (reader, note->text) : NULL;
      guint32 index = get_id (self, descriptor);
      File *file = &self->files[index];
      gpointer other;

      if (text == NULL || strchr (text, '\n') == NULL || file->addresses != NULL)
        continue;
      file->addresses = g_strsplit (text, "\n", 2);
      file->peer_pid = note->number;
      if (is_path (file->addresses[0]) || is_path (file->addresses[1]))
        continue;
      unmap_address (file->addresses[0]);
      unmap_address (file->addresses[1]);

      g_autofree char *reversed = g_strjoin ("\n", file->addresses[1], file->addresses[0], NULL);
      if (g_hash_table_lookup_extended (unpaired, reversed, NULL, &other) && g_hash_table_remove (unpaired, reversed))
        join (self, index, GPOINTER_TO_UINT (other));
      else
        g_hash_table_insert (unpaired, g_strjoinv ("\n", file->addresses), GUINT_TO_POINTER (index));
    }
}

static GQueue *
ensure_queue (GHashTable *queues, const char *path, gint64 pid)
{
  char *key = g_strdup_printf ("%" G_GINT64_FORMAT " %s", pid, path);
  GQueue *queue = g_hash_table_lookup (queues, key);

  if (queue == NULL)
    g_hash_table_insert (queues, key, queue = g_queue_new ());
  else
    g_free (key);
  return queue;
}

/* The client of a local socket has no address. But a server accepts connections in the order in which they were made,
 * and knows each one's process. */
static void
follow_calls (Pairing *self)
{
  const StrataRecordingReader *reader = self->reader;
  g_autoptr (GHashTable) connecting =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (StrataWakingCall));
  g_autofree guint32 *first_of_pair = g_new0 (guint32, reader->profile->threads->len - reader->first_thread + 1);

  for (guint i = 0; i < reader->waking_calls->len; i++)
    {
      StrataWakingCall call = g_array_index (reader->waking_calls, StrataWakingCall, i);

      call.start = call.io_kind & STRATA_IO_ACCEPT ? call.end : call.start;
      if (call.io_kind & (STRATA_IO_CONNECT | STRATA_IO_ACCEPT | STRATA_IO_PAIR))
        g_array_append_val (calls, call);
    }
  strata_sort_by_time (calls);
  for (guint i = 0; i < calls->len; i++)
    {
      const StrataWakingCall *call = &g_array_index (calls, StrataWakingCall, i);
      guint32 index = get_id (self, call->descriptor), *first = &first_of_pair[call->thread - reader->first_thread];
      File *file = &self->files[index];
      gint64 pid = strata_recording_get_entry_of (reader, call->thread)->image->row.pid;
      gpointer client;

      file->was_accepted |= (call->io_kind & STRATA_IO_ACCEPT) != 0;
      if (call->io_kind & STRATA_IO_PAIR)
        {
          if (*first != 0)
            join (self, index, get_id (self, *first));
          *first = *first != 0 ? 0 : call->descriptor;
        }
      else if (file->addresses == NULL || file->peer != STRATA_NONE)
        continue;
      else if (!file->was_accepted && is_path (file->addresses[1]))
        g_queue_push_tail (ensure_queue (connecting, file->addresses[1], pid), GUINT_TO_POINTER (index + 1));
      else if (file->was_accepted
               && (client = g_queue_pop_head (ensure_queue (connecting, file->addresses[0], file->peer_pid))) != NULL)
        join (self, index, GPOINTER_TO_UINT (client) - 1);
    }
}

/* A port stands for all of a machine's addresses. */
static const char *
get_place (const char *address)
{
  return is_path (address) || strchr (address, ':') == NULL ? address : strrchr (address, ':');
}

/* A socket with an address and no peer either listens, or takes datagrams from anyone. */
static void
find_listeners (Pairing *self)
{
  g_autoptr (GHashTable) bound = g_hash_table_new (g_str_hash, g_str_equal);
  guint n_files = self->ids.len;

  for (File *file = self->files; file < self->files + n_files; file++)
    if (file->addresses != NULL && !file->was_accepted && *file->addresses[0] != '\0' && *file->addresses[1] == '\0')
      g_hash_table_insert (bound, (gpointer) get_place (file->addresses[0]), file);
  for (File *file = self->files; file < self->files + n_files; file++)
    {
      const char *to = file->addresses != NULL && !file->was_accepted ? file->addresses[1] : "";
      File *target = g_hash_table_lookup (bound, get_place (to));

      if (target == NULL
          || !(file->is_inside || is_path (to) || g_str_has_prefix (to, "127.") || g_str_has_prefix (to, "[::1]")))
        continue;
      file->listener = target - self->files;
      target->listens |= file->is_inside;
      file->peer = file->peer != STRATA_NONE ? file->peer : file->listener;
    }
}

static StrataWaitReason
find_reason (const StrataRecordingReader *reader, guint32 descriptor, const File *file)
{
  static const struct
  {
    const char *name;
    StrataWaitReason reason;
  } anonymous[] = { { "anon_inode:[eventfd]", STRATA_AWAITS_EVENTFD },
                    { "anon_inode:[timerfd]", STRATA_AWAITS_TIMER },
                    { "anon_inode:[signalfd]", STRATA_AWAITS_SIGNAL },
                    { "anon_inode:[pidfd]", STRATA_AWAITS_CHILD },
                    { "pidfd:", STRATA_AWAITS_CHILD } };
  const char *name = strata_profile_get_file (reader->profile, get_file (reader, descriptor))->name;
  guint32 type = get_type (reader, descriptor);

  for (guint i = 0; i < G_N_ELEMENTS (anonymous); i++)
    if (g_str_has_prefix (name, anonymous[i].name))
      return anonymous[i].reason;
  if (S_ISSOCK (type))
    return file->listens ? STRATA_AWAITS_CONNECTION : STRATA_AWAITS_SOCKET;
  return S_ISFIFO (type) ? STRATA_AWAITS_PIPE : S_ISCHR (type) ? STRATA_AWAITS_DEVICE : STRATA_AWAITS_UNKNOWN;
}

StrataChannelEnd *
strata_recording_list_channel_ends (const StrataRecordingReader *self)
{
  guint n_files = self->profile->files->len, n_descriptors = self->descriptor_types->len;
  StrataChannelEnd *ends = g_new0 (StrataChannelEnd, n_descriptors + 1);
  Pairing pairing = { self };

  for (guint i = 0; i < n_descriptors; i++)
    strata_interner_add (&pairing.ids, get_file (self, i), 0);

  g_autofree File *files = pairing.files = g_new0 (File, pairing.ids.len + 1);
  for (guint i = 0; i < pairing.ids.len; i++)
    files[i].peer = files[i].listener = STRATA_NONE;
  if (n_descriptors > 0)
    {
      read_addresses (&pairing);
      follow_calls (&pairing);
      find_listeners (&pairing);
    }
  for (guint i = 0; i < n_descriptors; i++)
    {
      guint32 index = get_file (self, i), event_id = g_array_index (self->event_ids, guint32, i);
      const File *file = &files[get_id (&pairing, i)];

      ends[i] =
          (StrataChannelEnd){ index, get_file_of_id (&pairing, file->peer), get_file_of_id (&pairing, file->listener),
                              find_reason (self, i, file), file->is_inside };
      if (ends[i].reason == STRATA_AWAITS_PIPE)
        ends[i].peer = index;
      else if (ends[i].reason == STRATA_AWAITS_EVENTFD)
        ends[i].own = ends[i].peer = event_id != 0 ? n_files + event_id : STRATA_NONE;
    }
  for (guint i = 0; i < pairing.ids.len; i++)
    g_strfreev (files[i].addresses);
  strata_interner_clear (&pairing.ids);
  return ends;
}
