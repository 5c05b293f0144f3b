/* Replaces functions of the C library. WRAP starts the definition of one, and NEXT is the function that it replaces. */
#pragma once

#include "record/preload/state.h"

#include <errno.h>

typedef struct
{
  const char *name;
  void *pointer;
} Wrapped;

#define WRAPPER __attribute__ ((section (STRATA_WRAPPER_SECTION)))
/* For a function whose frame is left out of stacks. */
#define PASSING __attribute__ ((section (STRATA_PASSING_SECTION)))
#define IMPORT(type, name, parameters)                                                                                 \
  static type (*next_##name) parameters;                                                                               \
  static Wrapped wrapped_##name __attribute__ ((used, section ("wrapped"))) = { #name, &next_##name }
#define WRAP_IN(section_name, type, name, parameters)                                                                  \
  IMPORT (type, name, parameters);                                                                                     \
  EXPORT type wrap_##name parameters __asm__(#name) __attribute__ ((section (section_name), noinline));                \
  type wrap_##name parameters
#define WRAP(type, name, parameters) WRAP_IN (STRATA_WRAPPER_SECTION, type, name, parameters)
/* For a function that runs the program's own code. Its frame is left out of stacks. */
#define WRAP_PASSING(type, name, parameters) WRAP_IN (STRATA_PASSING_SECTION, type, name, parameters)
/* A function that this C library lacks fails with ENOSYS. */
#define NEXT(name) (next_##name != NULL ? next_##name : (find_wrapped (&wrapped_##name), next_##name))

/* Leaves the pointer NULL if the search for it has itself called the function. */
void find_wrapped (Wrapped *wrapped);
/* NULL if no library after this one has it. */
void *find_next (const char *name);
