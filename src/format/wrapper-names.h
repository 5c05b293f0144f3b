/* The symbols of the wrappers in the libraries of gprofng's collector and of Strata's recorder, where they differ from
 * the name of the function that is wrapped. Recorded stacks and saved views of version 1 hold these symbols. */
#pragma once

#include "profile/records.h"

static const StrataWrapperName strata_wrapper_names[] = {
  /* gprofng's wrappers for several versions of a function share one like gprofng_fopen or __collector_fopen_symver. */
  { "gprofng_", "" },
  { "__collector_", "_symver" },
  /* Strata puts these into the C library's tables of stream operations. */
  { "buffered_read", .function = "_IO_file_read" },
  { "buffered_write", .function = "_IO_file_write" },
  { "buffered_close", .function = "_IO_file_close" },
  { "buffered_pipe_close", .function = "_IO_proc_close" },
  { "wait_in_system_call", .function = "syscall" },
  { "wake_in_system_call", .function = "syscall" },
  { NULL },
};
