/* A file of an experiment that only grows. It is buffered, and holds no descriptor between flushes, so that
 * thousands of processes can be recorded at once. */
#pragma once

#include <glib.h>

/* A recording holds commands, file names and copies of programs, so it is its owner's alone. */
#define STRATA_RECORDING_FILE_MODE 0600
#define STRATA_RECORDING_FOLDER_MODE 0700

typedef struct
{
  char *path;
  GString *buffer;
  guint64 flushed;
  gboolean in_blocks;
  gboolean is_wanted; /* but not made yet */
  GError **error;     /* shared by all files of a recording: after the first failure, nothing more is written */
} StrataOutFile;

void strata_out_file_init (StrataOutFile *self, const char *folder, const char *name, gboolean in_blocks,
                           GError **error);
/* Goes on after what is in the file already. */
void strata_out_file_resume (StrataOutFile *self);
void strata_out_file_clear (StrataOutFile *self);
/* Returns @size zeroed bytes, but for the packet's size and type, valid until the next call. */
gpointer strata_out_file_add_packet (StrataOutFile *self, guint type, gsize size);
/* Makes the file, empty, if it is wanted. */
void strata_out_file_make (StrataOutFile *self);
/* Writes all of the buffer or, if the disk is full, none of it. */
void strata_out_file_flush (StrataOutFile *self);
