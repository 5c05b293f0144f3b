/* Finds the separate file that holds a stripped binary's symbols and DWARF, where debuggers look for it. */
#pragma once

#include "symbols/binary-file.h"

/* The outcome of the search. Zero-initialise it. One thread at a time may use it. */
typedef struct
{
  gboolean was_sought;
  StrataHeldFile *held;
} StrataDebugFile;

/* The first call searches, and can download. Returns NULL if no file is found, or if @binary has its own DWARF. */
const StrataHeldFile *strata_debug_file_get (StrataDebugFile *self, const StrataBinaryFile *binary);
void strata_debug_file_clear (StrataDebugFile *self);
