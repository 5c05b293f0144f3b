/* The functions of a Linux kernel, as a copy of its kallsyms lists them. Immutable. */
#pragma once

#include <glib.h>

#define STRATA_RUNNING_KERNEL_SYMBOLS "/proc/kallsyms"

typedef struct _StrataKernelSymbols StrataKernelSymbols;

typedef struct
{
  guint64 address;
  const char *name;
  const char *module; /* such as "[ext4]"; NULL in the kernel itself */
} StrataKernelSymbol;

/* Returns NULL if the file cannot be read, or hides its addresses. */
StrataKernelSymbols *strata_kernel_symbols_read (const char *path);
void strata_kernel_symbols_free (StrataKernelSymbols *self);

/* Returns 0 if the kernel itself has no such symbol. */
guint64 strata_kernel_symbols_get_address (const StrataKernelSymbols *self, const char *name);
/* The function that @address is in, or NULL. */
const StrataKernelSymbol *strata_kernel_symbols_find (const StrataKernelSymbols *self, guint64 address);

/* In hexadecimal, or NULL. */
char *strata_running_kernel_dup_build_id (void);
/* The ELF image that it maps into every process, or NULL. */
const char *strata_running_kernel_get_vdso (gsize *size);
