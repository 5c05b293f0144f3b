/* Turns DWARF's call frame information into rules. */
#pragma once

#include "record/arch/frame-rule.h"

#include <elfutils/libdw.h>
#include <glib.h>

/* The kind is UNKNOWN if @cfi is NULL, does not cover @address, or describes an entry of a PLT there. */
StrataFrameRule strata_cfi_find_rule (Dwarf_CFI *cfi, guint64 address);
