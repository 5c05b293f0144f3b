/* The inside of StrataPaths, for the code views. */
#pragma once

#include "analysis/stacks/paths.h"
#include "analysis/stacks/wrappers.h"
#include "symbols/source-names.h"

typedef enum
{
  STRATA_FUNCTION_SYMBOL,     /* code in a binary, from start up to end */
  STRATA_FUNCTION_INLINED,    /* every inlined copy in one object */
  STRATA_FUNCTION_NAMED,      /* by the reader */
  STRATA_FUNCTION_OBJECT,     /* all of a hidden library */
  STRATA_FUNCTION_ARTIFICIAL, /* no code at all */
  STRATA_FUNCTION_COLD_PART,  /* like f.cold: no site has it for its function, but filters can name it */
} StrataFunctionKind;

typedef struct
{
  StrataFunctionKind kind;
  guint32 object;
  const char *raw_name; /* NULL for code without a symbol */
  guint64 start;
  guint64 end;
  guint32 first_site;
  gboolean is_stub;
  gboolean is_folded;
  gboolean is_fortran;
  gboolean is_wrapped;       /* a recorder's wrapper stands for it in some stack */
  guint32 whole;             /* the function of a cold part */
  const char *const *merged; /* the symbols of all the functions that share its code, or NULL */
  char *name;                /* made on first use */
} StrataFunction;

/* A frame, or one of the inlined calls at it. */
typedef struct
{
  guint32 frame;
  guint32 function; /* STRATA_NONE for a loop or statement, which is part of whatever function is above it */
  StrataScope scope;
  gboolean has_position;
  const char *file;
  guint line;
  guint32 cold_part;            /* the part of the function that it is in, or 0, which is never one */
  const StrataWrapper *wrapper; /* if the frame is a recorder's stand-in for the function; else NULL */
} StrataSite;

typedef struct
{
  guint32 parent;
  guint32 site;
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
  GArray *sites;
  GArray *nodes;
  GPtrArray *idle_patterns; /* those of libraries and folding that match nothing */
  guint32 *stack_nodes;
  guint32 stackless_node; /* where the views put events that have no stack, so that their rows add up */

  GMutex lock;           /* for filling in a site's position */
  GHashTable *namesakes; /* any name → GArray of functions */
  GHashTable *aliases;   /* the same for names that are never shown, which count only if there is no namesake */
};

/* NULL unless the function is machine code in a file that can be read. */
StrataBinary *strata_paths_get_binary (const StrataPaths *self, guint32 function);

static inline const StrataNode *
strata_paths_node (const StrataPaths *self, guint32 node)
{
  return &g_array_index (self->nodes, StrataNode, node);
}

static inline StrataSite *
strata_paths_site (const StrataPaths *self, guint32 site)
{
  return &g_array_index (self->sites, StrataSite, site);
}

static inline StrataFunction *
strata_paths_function (const StrataPaths *self, guint32 function)
{
  return &g_array_index (self->functions, StrataFunction, function);
}

/* NULL unless the node's frame is an instruction of its function, in a file that can be read. */
StrataBinary *strata_paths_get_node_binary (const StrataPaths *self, guint32 node);
/* Whether a recorder's wrapper stands for the node's function, so that the place within that is not known. */
gboolean strata_paths_is_wrapper (const StrataPaths *self, guint32 node);

/* The node must have a frame. */
static inline guint64
strata_paths_get_offset (const StrataPaths *self, guint32 node)
{
  return strata_profile_get_frame (self->profile, strata_paths_get_frame (self, node))->offset;
}

/* What a frame becomes under the settings. */
typedef struct
{
  guint32 first_site;
  guint32 n_sites;
  gboolean api_only;
} StrataExpansion;

/* Fills in the functions, sites and binaries. Returns an expansion for each frame, then one for the lack of any. */
StrataExpansion *strata_paths_resolve_frames (StrataPaths *self, const StrataSettings *settings);
/* The site, with its file and line looked up. */
const StrataSite *strata_paths_locate_site (StrataPaths *self, guint32 site);
/* The offset of the first byte of the node's instruction. Decodes its function on first use. */
guint64 strata_paths_find_instruction (StrataPaths *self, guint32 node);
/* Looks up what the source calls @function, whose code is at @offset. */
void strata_paths_find_source_names (const StrataPaths *self, StrataFunction *function, StrataBinary *binary,
                                     guint64 offset);
/* The function's name, and the node's place in it: "parse + 0x0000001C". */
char *strata_paths_dup_instruction_name (StrataPaths *self, guint32 node);
/* For any function, be it one of the paths' or not. Without the library suffix. */
char *strata_paths_spell (const StrataPaths *self, const StrataFunction *function, StrataNameFormat format);
/* Its name, and that of each function that shares its code. */
GPtrArray *strata_paths_list_spellings (const StrataPaths *self, guint32 function, StrataNameFormat format);
/* Without the library suffix. */
char *strata_paths_dup_name_as (const StrataPaths *self, guint32 function, StrataNameFormat format);
/* "main:12" is the name "main" and line 12. The line is 0 if there is none. */
char *strata_location_dup_name (const char *location, guint *line);
/* The functions of a location, and its line or 0. */
GArray *strata_paths_parse_location (StrataPaths *self, const char *location, guint *line);
/* The source file that a function starts in, or NULL. */
const char *strata_paths_get_function_file (StrataPaths *self, guint32 function);
/* Numbers names from 1 as they come, in a table that does not own them. NULL is 0. */
guint32 strata_number_name (GHashTable *numbers, const char *name);
