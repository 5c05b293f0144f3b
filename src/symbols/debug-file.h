/* Finds the separate file that holds a stripped binary's symbols and DWARF, where debuggers look for it. */
#pragma once

#include "symbols/binary-file.h"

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
