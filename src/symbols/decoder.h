/* Decodes the x86 or AArch64 instructions of a binary, one at a time. It needs no symbols, and so names no targets. */
#pragma once

#include "symbols/binary-file.h"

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
