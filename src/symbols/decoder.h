/* Decodes the x86 or AArch64 instructions of a binary, one at a time. It needs no symbols, and so names no targets. */
#pragma once

#include "symbols/binary-file.h"

/* The addresses that an instruction refers to; 0 where there is none. Zero-initialise it, and pass the same one for
 * consecutive instructions. */
typedef struct
{
  guint64 destination; /* of a direct call or jump */
  guint64 slot;        /* of the memory that it reads, if that is fixed */
  guint64 page;        /* AArch64 reaches a slot in two steps; the first leaves this address in page_register */
  guint page_register;
} StrataReferences;

typedef struct _StrataDecoder StrataDecoder;

gboolean strata_decoder_supports (const StrataBinaryFile *binary);
/* Returns NULL if the architecture is not supported, or the file is gone. Other threads cannot decode anything until
 * this thread frees the decoder. */
StrataDecoder *strata_decoder_new (const StrataBinaryFile *binary);
void strata_decoder_free (StrataDecoder *self);
/* Returns FALSE at the end of the file. */
gboolean strata_decoder_decode (StrataDecoder *self, guint64 offset, StrataInstruction *instruction,
                                StrataReferences *references);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataDecoder, strata_decoder_free)
