/* The executables and libraries that recorded processes have mapped. Each is known by its contents rather than its
 * path, and is held open, so that it can be unwound through after it has been deleted. */
#pragma once

#include "record/arch/unwind-table.h"
#include "record/channel/channel.h"
#include "record/store/archive.h"
#include "record/store/writer.h"
#include "record/tracking/mapped-file.h"
#include "record/tracking/name-map.h"

typedef struct
{
  guint32 id;
  StrataBinaryTraits traits;
  StrataUnwindTable *table; /* NULL for generated code */
  guint64 wrappers[2];      /* in Strata's library, the ranges of its two sections of wrappers */
  guint64 passing[2];
  gboolean is_generated;
  gboolean has_trampolines; /* it is Python's, whose only frames hold a return address and a word of padding */
  StrataNameMap *names;     /* of generated code, once that belongs to a process; else NULL */

  /* Private. */
  int fd;
  Elf *elf;
} StrataCodeFile;

typedef struct _StrataCodeFiles StrataCodeFiles;

StrataCodeFiles *strata_code_files_new (StrataWriter *writer, StrataArchive *archive, gboolean with_heap);
void strata_code_files_free (StrataCodeFiles *self);

/* The generated code of one program in process @pid, which began at about @start. The second of the two results is for
 * Python's trampolines. A fork has a @parent, whose map had @parent_size bytes at the time. */
void strata_code_files_add_generated (StrataCodeFiles *self, int pid, gint64 start, const StrataCodeFile *parent,
                                      gint64 parent_size, StrataCodeFile *files[2]);

/* These never return NULL, and the set owns the result. */

/* What process @pid has, or just had, mapped as @line says. */
StrataCodeFile *strata_code_files_get_mapped (StrataCodeFiles *self, int pid, const StrataMapsLine *line);
/* What the preloaded library announced. */
StrataCodeFile *strata_code_files_get_announced (StrataCodeFiles *self, int pid, const StrataObjectMessage *object,
                                                 const char *path);
