/* The two forms of file in a gprofng experiment: packets in blocks, and text that looks like XML. */
#pragma once

#include "output/pending-folder.h"

#define STRATA_GPROFNG_BLOCK_SIZE 65536

/* The folder of one process image. */
typedef struct
{
  StrataPendingFolder *folder;
  const char *name; /* "_f1.er", or "." for the first process */
} StrataGprofngFolder;

/* Like strata_pending_folder_append(). */
void strata_gprofng_folder_append (const StrataGprofngFolder *self, const char *file, gconstpointer bytes, gsize size,
                                   gsize n_zeros);

typedef struct
{
  const StrataGprofngFolder *folder;
  const char *file;
  gsize n_used;
  guint64 block[STRATA_GPROFNG_BLOCK_SIZE / sizeof (guint64)];
} StrataGprofngPackets;

StrataGprofngPackets *strata_gprofng_packets_new (const StrataGprofngFolder *folder, const char *file);
/* Returns a packet to fill in before the next call. Its first four bytes are set, and the rest are 0. */
gpointer strata_gprofng_packets_add (StrataGprofngPackets *self, guint16 type, gsize size);
/* Writes what is left and frees it. The file exists even without packets. */
void strata_gprofng_packets_close (StrataGprofngPackets *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataGprofngPackets, strata_gprofng_packets_close)

/* Appends any bytes in gprofng's own escaping. */
void strata_gprofng_append_text (GString *xml, const char *text);
/* These append a space and key="value". The first appends nothing if @value is NULL. */
void strata_gprofng_append_attribute (GString *xml, const char *key, const char *value);
void strata_gprofng_append_time (GString *xml, const char *key, gint64 ns);
