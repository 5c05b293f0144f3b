/* The plain values that this folder reads from a binary. A raw name is spelled as in the symbol table. */
#pragma once

#include <glib.h>

/* Starts the code of every warning that a binary is missing, changed or unreadable. */
#define STRATA_BINARY_WARNING "binary-"

/* The name of a whole procedure linkage table, and the suffix of each stub's name. */
#define STRATA_STUB_SUFFIX "@plt"

/* The code of one function, as file offsets. */
typedef struct
{
  guint64 start;
  guint64 end;
  const char *name;    /* raw; NULL if the bounds come from .eh_frame or from the neighbours */
  gboolean is_stub;    /* it is in the procedure linkage table */
  gboolean lacks_size; /* its symbol has no size, so it reaches to whatever comes next */
} StrataSymbol;

/* A line of source. */
typedef struct
{
  const char *inlined; /* the raw name of the inlined function that it is in; NULL for the function of the symbol */
  const char *file;    /* a path to open, or NULL */
  guint line;          /* 0 if it is not known */
} StrataPosition;

/* A compilation unit. */
typedef struct
{
  const char *name;     /* the path of its main source file */
  const char *folder;   /* where the compiler ran */
  const char *producer; /* the compiler, and usually its options */
} StrataUnitInfo;

#define STRATA_LONGEST_INSTRUCTION 16

/* Where execution goes after an instruction. */
typedef enum
{
  STRATA_FLOW_CONTINUES, /* possibly to the next instruction, as after a conditional jump */
  STRATA_FLOW_CALLS,
  STRATA_FLOW_LEAVES,  /* never to the next instruction */
  STRATA_FLOW_PADDING, /* the instruction only fills the space between functions */
} StrataFlow;

typedef struct
{
  guint64 offset;
  guint64 address;
  guint size;
  guint8 bytes[STRATA_LONGEST_INSTRUCTION];
  char mnemonic[32]; /* "" for an instruction that the disassembler does not know, or for bytes that are none */
  char operands[160];
  gboolean is_well_formed; /* it has a valid x86 encoding, even if it has no mnemonic */
  StrataFlow flow;
  guint64 destination; /* the offset that it calls or jumps to directly, or 0 */
  /* The function that it calls or jumps into, or the import whose address it reads. Raw; NULL if there is none. */
  const char *target;
  guint64 target_offset; /* from the start of that function */
  gboolean target_is_import;
  gboolean is_branch; /* a call, jump or return */
  gboolean has_memory_operand;
} StrataInstruction;

/* The addresses that an instruction refers to; 0 where there is none. Zero-initialise it, and pass the same one for
 * consecutive instructions. */
typedef struct
{
  guint64 destination; /* of a direct call or jump */
  guint64 slot;        /* of the memory that it reads, if that is fixed */
  guint64 page;        /* AArch64 reaches a slot in two steps; the first leaves this address in page_register */
  guint page_register;
  gboolean has_page;
} StrataReferences;
