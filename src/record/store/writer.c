#include "record/store/writer.h"

#include "base/sort.h"
#include "format/block.h"
#include "record/store/free-space.h"
#include "record/store/wall-clock.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

/* With this many blocks unwritten, the recorder waits for the disk, and the program in turn for the recorder. */
#define MAX_BACKLOG 64
/* What may still have to be written once recording is told to stop. */
#define ROOM_TO_FINISH (1 << 20)
#define MAX_STRING 16384

typedef struct
{
  StrataBlockKind kind; /* 0 ends the thread */
  guint n_columns;
  guint n_rows;
  GString *text;
  gint64 values[];
} Batch;

struct _StrataWriter
{
  char *folder;
  int observations;
  int definitions;
  Batch *batches[STRATA_N_BLOCK_KINDS];
  GArray *closing_notes; /* StrataNoteRow */
  GHashTable *strings;

  GThread *thread;
  GMutex mutex;
  GCond changed;
  GQueue backlog; /* a batch stays in it until it is written */
  GError *error;  /* set once, atomically */

  /* The thread's own. */
  guint32 n_blocks;
  gboolean is_broken;
};

static void
set_error (StrataWriter *self, GError *error)
{
  if (!g_atomic_pointer_compare_and_exchange (&self->error, NULL, error))
    g_error_free (error);
}

static GError *
describe_failure (const char *folder, int code)
{
  g_autofree char *shown = g_filename_display_name (folder);

  return g_error_new (G_FILE_ERROR, g_file_error_from_errno (code), _ ("Cannot write to “%s”: %s."), shown,
                      g_strerror (code));
}

static void
append (StrataWriter *self, int fd, const GByteArray *block)
{
  for (gsize done = 0; done < block->len && !self->is_broken;)
    {
      gssize count = TEMP_FAILURE_RETRY (write (fd, block->data + done, block->len - done));

      self->is_broken = count <= 0;
      if (self->is_broken)
        set_error (self, describe_failure (self->folder, count < 0 ? errno : ENOSPC));
      done += count;
    }
}

static void
check_room (StrataWriter *self)
{
  if (g_atomic_pointer_get (&self->error) != NULL || strata_has_room (self->observations, ROOM_TO_FINISH))
    return;

  g_autofree char *shown = g_filename_display_name (self->folder);
  set_error (self, g_error_new (G_FILE_ERROR, G_FILE_ERROR_NOSPC,
                                _ ("Recording stopped, because the disk that holds “%s” is nearly full."), shown));
}

static void
write_batch (StrataWriter *self, StrataBlockEncoder *encoder, const Batch *batch)
{
  const gint64 *rows[STRATA_MAX_BLOCK_ROWS];
  StrataSortEntry order[STRATA_MAX_BLOCK_ROWS];
  gboolean is_event = batch->kind >= STRATA_FIRST_EVENT_BLOCK, is_sorted = TRUE;

  /* The events of one thread resemble each other, so they compress better together. */
  for (guint i = 0; i < batch->n_rows; i++)
    {
      order[i] = (StrataSortEntry){ is_event ? batch->values[(gsize) i * batch->n_columns] : 0, i };
      is_sorted &= i == 0 || order[i - 1].key <= order[i].key;
    }
  if (!is_sorted)
    strata_sort_entries (order, batch->n_rows);
  for (guint i = 0; i < batch->n_rows; i++)
    rows[i] = batch->values + order[i].item * batch->n_columns;

  const GByteArray *block =
      strata_block_encode (encoder, batch->kind, self->n_blocks++, rows, batch->n_rows, batch->text);
  append (self, self->observations, block);
  if (!is_event)
    append (self, self->definitions, block);
  check_room (self);
}

static gpointer
write_backlog (gpointer data)
{
  g_autoptr (StrataBlockEncoder) encoder = strata_block_encoder_new ();
  StrataWriter *self = data;

  for (gboolean is_last = FALSE; !is_last;)
    {
      Batch *batch;

      g_mutex_lock (&self->mutex);
      while ((batch = g_queue_peek_head (&self->backlog)) == NULL)
        g_cond_wait (&self->changed, &self->mutex);
      g_mutex_unlock (&self->mutex);

      is_last = batch->kind == 0;
      if (!is_last && !self->is_broken)
        write_batch (self, encoder, batch);
      if (batch->text != NULL)
        g_string_free (batch->text, TRUE);

      g_mutex_lock (&self->mutex);
      g_free (g_queue_pop_head (&self->backlog));
      g_cond_broadcast (&self->changed);
      g_mutex_unlock (&self->mutex);
    }
  return NULL;
}

static int
create_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return open (path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
}

StrataWriter *
strata_writer_new (const char *folder, GError **error)
{
  int definitions = create_file (folder, STRATA_DEFINITIONS_FILE);
  int observations = definitions >= 0 ? create_file (folder, STRATA_OBSERVATIONS_FILE) : -1;
  sigset_t all, old;
  StrataWriter *self;

  if (observations < 0)
    {
      g_propagate_error (error, describe_failure (folder, errno));
      if (definitions >= 0)
        close (definitions);
      return NULL;
    }
  /* This tells a reader that the files still grow. */
  flock (observations, LOCK_EX);
  self = g_new0 (StrataWriter, 1);
  self->folder = g_strdup (folder);
  self->observations = observations;
  self->definitions = definitions;
  self->closing_notes = g_array_new (FALSE, FALSE, sizeof (StrataNoteRow));
  self->strings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &old);
  self->thread = g_thread_new ("writer", write_backlog, self);
  pthread_sigmask (SIG_SETMASK, &old, NULL);
  return self;
}

const char *
strata_writer_get_folder (const StrataWriter *self)
{
  return self->folder;
}

static void
enqueue (StrataWriter *self, Batch *batch, guint max_backlog)
{
  g_mutex_lock (&self->mutex);
  if (batch != NULL)
    g_queue_push_tail (&self->backlog, batch);
  g_cond_broadcast (&self->changed);
  while (self->backlog.length > max_backlog)
    g_cond_wait (&self->changed, &self->mutex);
  g_mutex_unlock (&self->mutex);
}

/* A reader of a growing recording must meet each definition before its first use. */
static void
flush_kind (StrataWriter *self, StrataBlockKind kind)
{
  for (guint earlier = 0; earlier <= kind; earlier++)
    if (self->batches[earlier] != NULL && (earlier < STRATA_FIRST_EVENT_BLOCK || earlier == kind))
      enqueue (self, g_steal_pointer (&self->batches[earlier]), MAX_BACKLOG);
}

gpointer
strata_writer_add_row (StrataWriter *self, StrataBlockKind kind)
{
  Batch *batch = self->batches[kind];

  if (batch == NULL || batch->n_rows == STRATA_MAX_BLOCK_ROWS
      || (batch->text != NULL && batch->text->len > STRATA_MAX_BLOCK_TEXT))
    {
      guint n_columns = strata_block_count_columns (kind);

      if (batch != NULL)
        flush_kind (self, kind);
      batch = self->batches[kind] = g_malloc (sizeof *batch + sizeof (gint64) * n_columns * STRATA_MAX_BLOCK_ROWS);
      *batch = (Batch){ kind, n_columns, 0, kind == STRATA_BLOCK_STRING ? g_string_new (NULL) : NULL };
    }
  return batch->values + (gsize) batch->n_rows++ * batch->n_columns;
}

guint32
strata_writer_add_string (StrataWriter *self, const char *text)
{
  guint32 id;

  if (text == NULL || *text == '\0')
    return 0;
  id = GPOINTER_TO_UINT (g_hash_table_lookup (self->strings, text));
  if (id != 0)
    return id;

  gssize length = (gssize) strnlen (text, MAX_STRING);
  id = g_hash_table_size (self->strings) + 1;
  g_hash_table_insert (self->strings, g_strdup (text), GUINT_TO_POINTER (id));
  STRATA_WRITE_ROW (self, STRING, StrataStringRow, id, length);
  g_string_append_len (self->batches[STRATA_BLOCK_STRING]->text, text, length);
  return id;
}

/* Such a note says that the events before it are complete, or what they add up to. */
static gboolean
is_closing (StrataNoteCode code)
{
  return code == STRATA_NOTE_THREAD_END || code == STRATA_NOTE_POLLED || code == STRATA_NOTE_RUN_CPU
         || (code >= STRATA_NOTE_CPU_SO_FAR && code <= STRATA_NOTE_CPU_REAPED);
}

void
strata_writer_add_note (StrataWriter *self, StrataNoteRow note, const char *text)
{
  note.text = strata_writer_add_string (self, text);
  if (is_closing (note.code))
    g_array_append_val (self->closing_notes, note);
  else
    *(StrataNoteRow *) strata_writer_add_row (self, STRATA_BLOCK_NOTE) = note;
}

void
strata_writer_flush (StrataWriter *self)
{
  for (guint kind = STRATA_FIRST_EVENT_BLOCK; kind < STRATA_N_BLOCK_KINDS; kind++)
    flush_kind (self, kind);
  for (guint i = 0; i < self->closing_notes->len; i++)
    *(StrataNoteRow *) strata_writer_add_row (self, STRATA_BLOCK_NOTE) =
        g_array_index (self->closing_notes, StrataNoteRow, i);
  g_array_set_size (self->closing_notes, 0);
  flush_kind (self, STRATA_BLOCK_NOTE);
}

void
strata_writer_sync (StrataWriter *self)
{
  strata_writer_flush (self);
  enqueue (self, NULL, 0);
}

const GError *
strata_writer_get_error (StrataWriter *self)
{
  return g_atomic_pointer_get (&self->error);
}

gboolean
strata_writer_finish (StrataWriter *self, gint64 end, GError **error)
{
  gboolean is_whole;

  strata_writer_flush (self);
  if (end != 0)
    STRATA_WRITE_ROW (self, END, StrataEndRow, end, strata_measure_wall_offset ());
  strata_writer_flush (self);
  enqueue (self, g_new0 (Batch, 1), 0);
  g_thread_join (self->thread);
  if ((close (self->definitions) | close (self->observations)) != 0)
    set_error (self, describe_failure (self->folder, errno));
  is_whole = self->error == NULL;
  if (!is_whole)
    g_propagate_error (error, self->error);
  g_array_unref (self->closing_notes);
  g_hash_table_unref (self->strings);
  g_free (self->folder);
  g_free (self);
  return is_whole;
}
