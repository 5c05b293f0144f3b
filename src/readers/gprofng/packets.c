#include "readers/gprofng/packets.h"

#include "base/input.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

/* Small enough to stay in the cache between being read and being decoded. */
#define BUFFER_SIZE (128 * 1024)
/* The collector leaves space unwritten in steps of this. */
#define SUB_BLOCK_SIZE 16384

void
strata_packet_damage_add (StrataPacketDamage *self, const StrataPacketDamage *more)
{
  self->n_broken += more->n_broken;
  self->n_unknown += more->n_unknown;
  self->n_invalid += more->n_invalid;
}

gboolean
strata_packet_file_open (StrataPacketFile *self, const StrataExperiment *experiment, const char *name,
                         StrataKinds kinds, const char *loss)
{
  g_autofree char *path = strata_experiment_dup_path (experiment, name);
  g_autoptr (GError) error = NULL;

  *self = (StrataPacketFile){ experiment, name };
  self->fd = strata_input_open (path, &self->size, &error);
  if (self->fd < 0)
    strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, kinds, "file-missing", name, "%s. %s", error->message,
                            loss);
  return self->fd >= 0;
}

static void
warn_of_count (const StrataPacketFile *self, StrataSeverity severity, StrataKinds kinds, const char *code,
               const char *what, guint64 count, const char *loss)
{
  if (count > 0)
    strata_experiment_warn (self->experiment, severity, kinds, code, self->name, "%s: %" G_GUINT64_FORMAT ". %s", what,
                            count, loss);
}

gboolean
strata_packet_file_close (StrataPacketFile *self, const StrataPacketDamage *damage, StrataKinds kinds, const char *loss)
{
  /* A file that still grows can be caught in the middle of a block or a packet. */
  gboolean is_growing = !strata_experiment_is_closed (self->experiment) && self->size % 4096 == 0;
  gboolean is_cut = self->size % self->experiment->log->block_size != 0;

  close (self->fd);
  if (is_cut)
    strata_experiment_warn (self->experiment, is_growing ? STRATA_SEVERITY_WARNING : STRATA_SEVERITY_DAMAGE, kinds,
                            "file-cut", self->name, _ ("The file is cut off in the middle of a block. %s"), loss);
  warn_of_count (self, STRATA_SEVERITY_DAMAGE, kinds, "file-garbled", _ ("Garbled blocks that were skipped in part"),
                 damage->n_broken, loss);
  warn_of_count (self, STRATA_SEVERITY_DAMAGE, kinds, "packets-dropped",
                 _ ("Garbled records that were dropped, for a time outside the run or another impossible value"),
                 damage->n_invalid, loss);
  warn_of_count (self, STRATA_SEVERITY_WARNING, kinds, "packets-unknown",
                 _ ("Records of an unknown type that were skipped"), damage->n_unknown, loss);
  return is_cut || damage->n_broken > 0 || damage->n_invalid > 0 || damage->n_unknown > 0;
}

static gsize
get_buffer_size (const StrataPackets *self)
{
  return MAX (BUFFER_SIZE, self->file->experiment->log->block_size);
}

void
strata_packets_init (StrataPackets *self, const StrataPacketFile *file, guint64 start, guint64 stop)
{
  g_assert_cmpuint (start % file->experiment->log->block_size, ==, 0);
  *self = (StrataPackets){ file, start, MIN (stop, file->size), .is_big_endian = file->experiment->log->is_big_endian };
  self->buffer = g_malloc (get_buffer_size (self) + sizeof (guint64));
  memset (self->buffer, 0, sizeof (guint64));
}

void
strata_packets_clear (StrataPackets *self)
{
  g_clear_pointer (&self->buffer, g_free);
}

static gboolean
enter_next_block (StrataPackets *self)
{
  self->position = self->block_end;
  if (self->position == self->n_buffered)
    {
      gsize wanted = MIN (get_buffer_size (self), self->stop - self->next_read);
      StrataLoad *load = self->file->experiment->recording->load;

      if (wanted == 0 || g_cancellable_is_cancelled (load->cancellable))
        return FALSE;
      self->n_buffered = strata_input_read (self->file->fd, self->next_read, self->buffer, wanted);
      self->damage.n_broken += self->n_buffered < wanted;
      self->next_read += wanted;
      self->position = 0;
      memset (self->buffer + self->n_buffered, 0, sizeof (guint64));
      strata_progress_advance (load->progress, wanted);
    }
  self->block_end = MIN (self->position + self->file->experiment->log->block_size, self->n_buffered);
  return TRUE;
}

static gboolean
is_blank (const guint8 *bytes, gsize size)
{
  return size == 0 || (bytes[0] == 0 && memcmp (bytes, bytes + 1, size - 1) == 0);
}

gboolean
strata_packets_next (StrataPackets *self)
{
  const StrataExperiment *experiment = self->file->experiment;

  while (self->position + 4 <= self->block_end || enter_next_block (self))
    {
      const guint8 *bytes = self->buffer + self->position;
      gsize room = self->block_end - self->position;
      gsize size = strata_log_load (experiment->log, bytes, 2);
      guint type = strata_log_load (experiment->log, bytes + 2, 2);

      if (size == 0)
        {
          size = MIN (room, SUB_BLOCK_SIZE - self->position % SUB_BLOCK_SIZE);
          self->damage.n_broken += strata_experiment_is_closed (experiment) && !is_blank (bytes, size);
        }
      else if (size % 4 != 0 || size > room)
        {
          /* A block that is not whole is reported as a cut. */
          self->damage.n_broken += size % 4 != 0 || self->block_end % experiment->log->block_size == 0;
          size = room;
        }
      else if (type != 0 && type != 0xffff)
        {
          self->bytes = bytes;
          self->size = size;
          self->type = type;
          self->position += size;
          return TRUE;
        }
      else if (strata_experiment_is_closed (experiment))
        self->damage.n_unknown += !is_blank (bytes + 4, size - 4) && (self->position + size) % SUB_BLOCK_SIZE != 0;
      self->position += size;
    }
  return FALSE;
}
