/* Reads one of a database's binary files through a buffered window. Every read is checked against the file's length. */
#pragma once

#include "base/error.h"

typedef struct
{
  char *path;
  int fd;
  guint64 size;
  gsize readahead; /* the least that one read fetches; lower it before scattered reads */
  guint8 *window;
  guint64 window_start;
  gsize window_size;
} HpcFile;

/* A range of a file that is read later. */
typedef struct
{
  const char *path; /* NULL if there is none */
  guint64 offset;
  guint64 count; /* of records */
} HpcExtent;

HpcFile *hpc_file_open (const char *path, GError **error);
void hpc_file_close (HpcFile *self);
/* Whether @count records of @stride bytes from @offset lie within the file. */
gboolean hpc_file_holds (const HpcFile *self, guint64 offset, guint64 count, guint64 stride);
/* Valid until the next call. NULL if the bytes are not all there. */
const guint8 *hpc_file_peek (HpcFile *self, guint64 offset, gsize size);
/* Asks the system to start fetching a few bytes, so that many scattered reads wait for the disk together. */
void hpc_file_prefetch (const HpcFile *self, guint64 offset);
gboolean hpc_file_has_text (HpcFile *self, guint64 offset, const char *text);

/* Both set @error to a sentence about the file at @path, and return FALSE. */
gboolean hpc_fail_cut (const char *path, GError **error);
gboolean hpc_fail_damaged (const char *path, const char *cause, GError **error);
/* Sets @error to say that the format is an unreleased one from @years, and returns FALSE. */
gboolean hpc_fail_development_format (const char *years, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HpcFile, hpc_file_close)

#define HPC_DEFINE_LOAD(name, Type, Bits, FROM)                                                                        \
  static inline Type hpc_##name (const guint8 *bytes)                                                                  \
  {                                                                                                                    \
    Bits bits;                                                                                                         \
    Type value;                                                                                                        \
                                                                                                                       \
    memcpy (&bits, bytes, sizeof bits);                                                                                \
    bits = FROM (bits);                                                                                                \
    memcpy (&value, &bits, sizeof value);                                                                              \
    return value;                                                                                                      \
  }
HPC_DEFINE_LOAD (le16, guint16, guint16, GUINT16_FROM_LE)
HPC_DEFINE_LOAD (le32, guint32, guint32, GUINT32_FROM_LE)
HPC_DEFINE_LOAD (le64, guint64, guint64, GUINT64_FROM_LE)
HPC_DEFINE_LOAD (le_double, double, guint64, GUINT64_FROM_LE)
HPC_DEFINE_LOAD (be32, guint32, guint32, GUINT32_FROM_BE)
HPC_DEFINE_LOAD (be64, guint64, guint64, GUINT64_FROM_BE)
HPC_DEFINE_LOAD (be_float, float, guint32, GUINT32_FROM_BE)
HPC_DEFINE_LOAD (be_double, double, guint64, GUINT64_FROM_BE)
