/* Appends rows to a recording. A thread of its own compresses and writes them, so a slow disk delays no observation. */
#pragma once

#include "format/observations.h"

#include <glib.h>

typedef struct _StrataWriter StrataWriter;

StrataWriter *strata_writer_new (const char *folder, GError **error);
/* Writes what is left, marks the recording as ended unless @end is 0, and frees the writer. Gives its first error. */
gboolean strata_writer_finish (StrataWriter *self, gint64 end, GError **error);

const char *strata_writer_get_folder (const StrataWriter *self);

/* Room for one row, which the caller must fill in whole before it calls the writer again. */
gpointer strata_writer_add_row (StrataWriter *self, StrataBlockKind kind);
#define STRATA_WRITE_ROW(writer, kind, Row, ...)                                                                       \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    Row added_row = { __VA_ARGS__ };                                                                                   \
    *(Row *) strata_writer_add_row (writer, STRATA_BLOCK_##kind) = added_row;                                          \
  }                                                                                                                    \
  G_STMT_END
/* Returns the id of @text, which is 0 for NULL and "". */
guint32 strata_writer_add_string (StrataWriter *self, const char *text);
/* @note.text is ignored. @text may be NULL. */
void strata_writer_add_note (StrataWriter *self, StrataNoteRow note, const char *text);

/* Has all rows so far written soon. */
void strata_writer_flush (StrataWriter *self);
/* The same, but waits until they are. */
void strata_writer_sync (StrataWriter *self);
/* Why recording must stop, or NULL. If the disk is only nearly full, the last rows can still be written. */
const GError *strata_writer_get_error (StrataWriter *self);
