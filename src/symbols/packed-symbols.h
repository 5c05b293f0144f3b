/* Unpacks .gnu_debugdata: a small ELF file, compressed with xz, in which Fedora and RHEL keep a stripped binary's
 * symbols. */
#pragma once

#include "symbols/binary-file.h"

/* @file is the open @binary, or NULL. Returns NULL if it has no such section that can be read. */
StrataElf *strata_packed_symbols_read (const StrataBinaryFile *binary, StrataElf *file);
