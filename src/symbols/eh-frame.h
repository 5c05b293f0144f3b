/* Reads the bounds of functions from the unwind information in .eh_frame, which survives stripping. */
#pragma once

#include "symbols/elf-file.h"

/* In the addresses that the linker gave. */
typedef struct
{
  guint64 start;
  guint64 size;
} StrataAddressRange;

/* Returns a StrataAddressRange for each function, in any order. @file may be NULL. */
GArray *strata_eh_frame_read (StrataElf *file);
