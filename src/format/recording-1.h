/* What recording format 1 adds to gprofng's format: see docs/recording-format.md. None of these numbers and names
 * may change. */
#pragma once

#define STRATA_TSV_VERSION 1
#define STRATA_TSV_FILE "strata.tsv"

/* The REASON of a clock packet. */
typedef enum
{
  STRATA_REASON_NONE,
  STRATA_REASON_MUTEX,
  STRATA_REASON_CONDITION,
  STRATA_REASON_JOIN,
  STRATA_REASON_DISK,
  STRATA_REASON_PIPE,
  STRATA_REASON_TIMER,
  STRATA_REASON_CHILD,
  STRATA_N_REASONS
} StrataReason;

/* The IOFLAGS of an I/O packet. */
typedef enum
{
  STRATA_IO_FLAG_BUFFERED = 1 << 0,
  STRATA_IO_FLAG_SYNC = 1 << 1,
} StrataIoFlags;
