/* Measures x86 instructions. The length follows from the encoding alone, so it is known even for instructions that are
 * newer than the disassembler. */
#pragma once

#include <glib.h>

/* 0 if the bytes start no instruction, one that only 32-bit code has, or one that ends beyond @size. */
guint strata_x86_measure_instruction (const guint8 *code, gsize size, gboolean is_64_bit);
