/* Opens the call frame information in .debug_frame without the rest of the DWARF, which can be a thousand times larger.
 */
#pragma once

#include "symbols/elf-file.h"

#include <elfutils/libdw.h>

typedef struct
{
  StrataElf *image;
  Dwarf *dwarf;
  Dwarf_CFI *cfi; /* NULL if the file has none that can be read */
} StrataDebugFrame;

void strata_debug_frame_init (StrataDebugFrame *self, StrataElf *file);
void strata_debug_frame_clear (StrataDebugFrame *self);
