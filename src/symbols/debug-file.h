/* Finds the separate file that holds a stripped binary's symbols and DWARF, where debuggers look for it. */
#pragma once

#include "symbols/binary-file.h"
#include "symbols/debug-link.h"

/* The outcome of the search. Zero-initialise it. One thread at a time may use it. */
typedef struct
{
  gboolean was_sought;
  gboolean is_missing; /* the binary has no DWARF, and no file was found */
  StrataHeldFile *held;
} StrataDebugFile;

/* The first call searches this machine. Returns NULL if no file is found, or if @binary has its own DWARF. */
const StrataHeldFile *strata_debug_file_get (StrataDebugFile *self, const StrataBinaryFile *binary);
/* Searches this machine, and then asks the servers in DEBUGINFOD_URLS. Returns FALSE if cancelled. */
gboolean strata_debug_file_download (StrataDebugFile *self, const StrataBinaryFile *binary, GCancellable *cancellable);
void strata_debug_file_clear (StrataDebugFile *self);

/* Searches for the file of dwz that @link means. @linking, which has the link, is @binary or its debug file. */
StrataElf *strata_debug_file_open_shared_part (const StrataBinaryFile *binary, const StrataDebugLink *link,
                                               const StrataHeldFile *linking);
