/* Finds the functions of GCC's OpenMP runtime. A library that was loaded by dlopen(), such as a module of Python, often
 * brings its own copy, which RTLD_NEXT does not see. */
#pragma once

#include "record/preload/state.h"

/* clang-format off */
#define FOR_EACH_OPENMP_CALL(CALL) \
  CALL (GOMP_parallel) \
  CALL (GOMP_parallel_sections) \
  CALL (GOMP_parallel_loop_static) \
  CALL (GOMP_parallel_loop_dynamic) \
  CALL (GOMP_parallel_loop_guided) \
  CALL (GOMP_parallel_loop_nonmonotonic_dynamic) \
  CALL (GOMP_parallel_loop_nonmonotonic_guided) \
  CALL (GOMP_parallel_loop_runtime) \
  CALL (GOMP_parallel_loop_nonmonotonic_runtime) \
  CALL (GOMP_parallel_loop_maybe_nonmonotonic_runtime) \
  CALL (GOMP_barrier) \
  CALL (GOMP_loop_end) \
  CALL (GOMP_sections_end)
/* clang-format on */

#define OPENMP_CALL_ID(name) ID_##name,
typedef enum
{
  FOR_EACH_OPENMP_CALL (OPENMP_CALL_ID) N_OPENMP_CALLS
} OpenMPCall;

/* The function that the code at @caller would have called without this library. */
void *find_openmp_call (OpenMPCall call, const void *caller);
/* For when a library may have been unloaded. */
void forget_openmp_calls (void);
