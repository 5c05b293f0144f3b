/* Reads the calling context tree of meta.db, and the modules, files and functions that it refers to. */
#pragma once

#include "readers/hpctoolkit/v4-meta-buffer.h"

/* Damage is noted in @meta. */
void hpc_meta_read_contexts (HpcMeta *meta, GCancellable *cancellable);
