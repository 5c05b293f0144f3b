/* The inside of StrataPaths, for the code views. */
#pragma once

#include "analysis/stacks/paths.h"
#include "analysis/stacks/wrappers.h"
#include "symbols/source-names.h"

typedef enum
{
  STRATA_FUNCTION_SYMBOL,     /* code in a binary, from start up to end */
  STRATA_FUNCTION_INLINED,    /* every inlined copy in one object */
  STRATA_FUNCTION_NAMED,      /* named by the reader */
  STRATA_FUNCTION_OBJECT,     /* all of a hidden library */
  STRATA_FUNCTION_ARTIFICIAL, /* no code at all */
  STRATA_FUNCTION_COLD_PART,  /* like f.cold; it is never a node's function, but filters can name it */
} StrataFunctionKind;

typedef struct
{
  StrataFunctionKind kind;
  guint32 object;
  const char *raw_name; /* NULL for code without a symbol */
  guint64 start;
  guint64 end;
  guint32 first_subframe;
  gboolean is_stub;
  gboolean is_folded;
  gboolean is_fortran;
  gboolean is_wrapped;       /* a recorder's wrapper stands for it in some stack */
  guint32 owner;             /* the function of a cold part */
  const char *const *merged; /* the symbols of all the functions that share its code, or NULL */
  char *name;                /* made on first use */
} StrataFunction;

/* One level of a frame: the frame's own function, or one of the calls that are inlined at its address. */
typedef struct
{
  guint32 frame;
  guint32 function; /* STRATA_NONE for a loop or statement, which is part of whatever function is above it */
  StrataScope scope;
  gboolean has_position;
  const char *file;
  guint line;
  guint32 cold_part;            /* the cold part that it is in, or 0 */
  const StrataWrapper *wrapper; /* if the frame is a recorder's stand-in for the function; else NULL */
} StrataSubframe;

typedef struct
{
  guint32 parent;
  guint32 subframe;
  guint32 function;
  guint32 depth;
} StrataNode;

struct _StrataPaths
{
  StrataProfile *profile; /* owns this */
  StrataNameFormat name_format;
  gboolean library_suffix;
  gboolean follows_gprofng; /* functions are symbols, under the names that gprofng gives them */
  StrataBinary **binaries;  /* by object; NULL where there is none or no frame needs it */
  GHashTable *wrappers;     /* frame → StrataWrapper; empty under gprofng's rules */
  GArray *functions;
  GArray *subframes;
  GArray *nodes;
  GPtrArray *unused_patterns; /* the patterns for hiding and folding that match nothing */
  guint32 *stack_nodes;
  guint32 stackless_node; /* where the views put events that have no stack, so that their rows add up */

  GMutex lock;           /* for filling in a subframe's position */
  GHashTable *namesakes; /* any name → GArray of functions */
  GHashTable *aliases;   /* the same for names that are never shown; used only if namesakes has no match */
};

/* NULL unless the function is machine code in a file that can be read. */
StrataBinary *strata_paths_get_binary (const StrataPaths *self, guint32 function);

static inline const StrataNode *
strata_paths_node (const StrataPaths *self, guint32 node)
{
  return &g_array_index (self->nodes, StrataNode, node);
}

static inline StrataSubframe *
strata_paths_subframe (const StrataPaths *self, guint32 subframe)
{
  return &g_array_index (self->subframes, StrataSubframe, subframe);
}

static inline StrataFunction *
strata_paths_function (const StrataPaths *self, guint32 function)
{
  return &g_array_index (self->functions, StrataFunction, function);
}

/* NULL unless the node's frame is an instruction of its function, in a file that can be read. */
StrataBinary *strata_paths_get_node_binary (const StrataPaths *self, guint32 node);
/* Whether a recorder's wrapper stands for the node's function. The position within the function is then not known. */
gboolean strata_paths_is_wrapper (const StrataPaths *self, guint32 node);

/* The file offset of the node's frame. */
static inline guint64
strata_paths_get_offset (const StrataPaths *self, guint32 node)
{
  g_assert (strata_paths_get_frame (self, node) != STRATA_NONE);

  return strata_profile_get_frame (self->profile, strata_paths_get_frame (self, node))->offset;
}

/* The subframe, with its file and line looked up. */
const StrataSubframe *strata_paths_locate_subframe (StrataPaths *self, guint32 subframe);
/* The offset of the first byte of the node's instruction. Decodes its function on first use. */
guint64 strata_paths_find_instruction (StrataPaths *self, guint32 node);
/* Looks up what the source calls @function, whose code is at @offset. */
void strata_paths_find_source_names (const StrataPaths *self, StrataFunction *function, StrataBinary *binary,
                                     guint64 offset);
/* The function's name, and the node's offset in it: "parse + 0x0000001C". */
char *strata_paths_dup_instruction_name (StrataPaths *self, guint32 node);
/* The name of @function, which need not be one of the paths' own. It has no library suffix. */
char *strata_paths_spell (const StrataPaths *self, const StrataFunction *function, StrataNameFormat format);
/* The name in @format, without the library suffix. */
char *strata_paths_dup_name_as (const StrataPaths *self, guint32 function, StrataNameFormat format);
/* "main:12" is the name "main" and line 12. The line is 0 if there is none. */
char *strata_location_dup_name (const char *location, guint *line);
/* The functions of a location, and its line or 0. */
GArray *strata_paths_parse_location (StrataPaths *self, const char *location, guint *line);
/* The source file that a function starts in, or NULL. */
const char *strata_paths_get_function_file (StrataPaths *self, guint32 function);
/* Gives each new name the next number, starting at 1. NULL is 0. The table @numbers does not own the names. */
guint32 strata_number_name (GHashTable *numbers, const char *name);
