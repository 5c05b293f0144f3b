/* Reads the framing that the event, stack and class files share: blocks of packets, each with its size and type. */
#pragma once

#include "readers/gprofng/experiment.h"

typedef struct
{
  const StrataExperiment *experiment;
  const char *name;
  int fd;
  guint64 size;
} StrataPacketFile;

typedef struct
{
  guint64 n_broken;  /* blocks whose rest could not be read */
  guint64 n_unknown; /* packets of a type that does not belong */
  guint64 n_invalid; /* packets with impossible contents */
} StrataPacketDamage;

/* A cursor over the packets in a range of whole blocks. */
typedef struct
{
  const StrataPacketFile *file;
  guint64 next_read;
  guint64 stop;
  guint8 *buffer; /* has a word to spare at its end */
  gsize n_buffered;
  gsize position;
  gsize block_end;
  gboolean is_big_endian;
  StrataPacketDamage damage;

  /* The current packet, valid until the next. */
  const guint8 *bytes;
  guint size;
  guint type;
} StrataPackets;

void strata_packet_damage_add (StrataPacketDamage *self, const StrataPacketDamage *more);

/* Reports a file that cannot be opened as damage to @kinds. @loss is a sentence on what the user loses by that. */
gboolean strata_packet_file_open (StrataPacketFile *self, const StrataExperiment *experiment, const char *name,
                                  StrataKinds kinds, const char *loss);
/* Reports @damage, and a file that is cut. Returns whether there was any. */
gboolean strata_packet_file_close (StrataPacketFile *self, const StrataPacketDamage *damage, StrataKinds kinds,
                                   const char *loss);

void strata_packets_init (StrataPackets *self, const StrataPacketFile *file, guint64 start, guint64 stop);
void strata_packets_clear (StrataPackets *self);
/* Moves to the next packet that is not padding. Returns FALSE at the end. */
gboolean strata_packets_next (StrataPackets *self);

/* Moves on only if the very next packet of the block is of this type, and has at least @min_size, which is not 0.
 * Earlier packets stay valid. */
static inline gboolean
strata_packets_next_alike (StrataPackets *self, guint type, guint min_size)
{
  const guint8 *bytes = self->buffer + self->position;
  guint16 header[2];

  memcpy (header, bytes, sizeof header);

  guint size = self->is_big_endian ? GUINT16_FROM_BE (header[0]) : GUINT16_FROM_LE (header[0]);
  if (header[1] != (self->is_big_endian ? GUINT16_TO_BE (type) : GUINT16_TO_LE (type)) || size < min_size
      || size % 4 != 0 || self->position + size > self->block_end)
    return FALSE;
  self->bytes = bytes;
  self->size = size;
  self->type = type;
  self->position += size;
  return TRUE;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataPackets, strata_packets_clear)
