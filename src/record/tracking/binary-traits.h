/* Finds out what a binary means for a recording: whether it is static, has an allocator, and so on. */
#pragma once

#include "format/observations.h"

#include <glib.h>
#include <libelf.h>

/* @name is its base name. Libraries are searched for allocators only @with_heap, since that takes a while. */
StrataBinaryTraits strata_binary_find_traits (Elf *elf, const char *name, gboolean with_heap);
/* The range of a section in the file; empty if there is none. */
void strata_binary_find_section (Elf *elf, const char *name, guint64 range[2]);
