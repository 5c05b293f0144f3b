/* Reads the bounds of functions from the unwind information in .eh_frame, which survives stripping. */
#pragma once

#include "symbols/binary-file.h"

/* Returns a nameless StrataSymbol for each function, in any order. */
GArray *strata_eh_frame_read (const StrataBinaryFile *binary);
