/* Reads map.xml, the log of what a process mapped and unmapped, into an address space. */
#pragma once

#include "readers/common/address-space.h"
#include "readers/gprofng/java.h"

/* Returns the indexed address space, and sets the experiment's program. @java may be NULL. */
StrataAddressSpace *strata_map_file_read (StrataExperiment *experiment, StrataJava *java, gboolean *is_cut);
/* Warns of the addresses that were looked up and are in no mapping. @is_cut is what the read reported. */
void strata_map_file_warn (const StrataExperiment *experiment, const StrataAddressSpace *space, gboolean is_cut);
