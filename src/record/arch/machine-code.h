/* Reads the x86-64 code of an ELF file, a page at a time. Addresses are those that the linker gave. */
#pragma once

#include <gelf.h>
#include <glib.h>

typedef struct _StrataMachineCode StrataMachineCode;

/* @elf must outlive the result. */
StrataMachineCode *strata_machine_code_new (Elf *elf);
void strata_machine_code_free (StrataMachineCode *self);

/* Returns FALSE if @file_offset is in no executable segment. */
gboolean strata_machine_code_get_address (const StrataMachineCode *self, guint64 file_offset, guint64 *address);
/* Returns how many bytes it read, which is less than @size where the code ends. */
gsize strata_machine_code_read (StrataMachineCode *self, guint64 address, guint8 *bytes, gsize size);
/* Whether the code at @address starts with @pattern: bytes as in "0f 05", with ".." for any byte. */
gboolean strata_machine_code_matches (StrataMachineCode *self, guint64 address, const char *pattern);
/* Whether the bytes that end just before @address are a call. */
gboolean strata_machine_code_follows_call (StrataMachineCode *self, guint64 address);
