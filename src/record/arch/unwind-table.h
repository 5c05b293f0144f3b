/* Tells how to step from any place in one binary to its caller. It reads the file on demand, and remembers its answers.
 * One thread at a time may use a table. */
#pragma once

#include "record/arch/frame-rule.h"

#include <glib.h>
#include <libelf.h>

typedef struct _StrataUnwindTable StrataUnwindTable;

/* @elf must outlive the table. It may be NULL or damaged, or lack section headers. */
StrataUnwindTable *strata_unwind_table_new (Elf *elf);
void strata_unwind_table_free (StrataUnwindTable *self);

/* @file_offset is that of a StrataRegisters.pc: the start of an instruction, or the last byte of a call or a system
 * call. The kind is never UNKNOWN. For code of any other machine than x86-64 it is DEAD_END. */
StrataFrameRule strata_unwind_table_get_rule (StrataUnwindTable *self, guint64 file_offset);
/* Works out the frame pointer from the stack pointer, for the same @file_offset. Returns FALSE if the function has no
 * frame pointer there, or if the size of its frame varies. */
gboolean strata_unwind_table_find_frame_pointer (StrataUnwindTable *self, guint64 file_offset, guint64 sp, guint64 *fp);
/* Whether a call ends just before @file_offset, which is that of a return address itself: a caller's pc plus one. */
gboolean strata_unwind_table_follows_call (StrataUnwindTable *self, guint64 file_offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataUnwindTable, strata_unwind_table_free)
