/* The numbers in gprofng's packets that both its reader and the export need. */
#pragma once

/* An IOTYPE this much higher is the same call, failed. */
#define STRATA_N_IO_TYPES 5

/* Words of a stack that are markers rather than addresses. */
#define STRATA_WORD_LEAF_MARKER (~0ull)
#define STRATA_WORD_TRUNCATED (~1ull)
#define STRATA_WORD_UNWIND_FAILED (~2ull)
