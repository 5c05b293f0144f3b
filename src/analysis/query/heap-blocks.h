/* Reads a batch of heap events as blocks. */
#pragma once

#include "analysis/query/scan.h"
#include "profile/heap-size.h"

/* The columns are valid as long as the batch. */
StrataBlocks strata_batch_get_blocks (StrataBatch *batch);
