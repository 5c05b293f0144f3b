/* The names that a compiler at run time gave to its code, from a perf map or a jitdump file. An address can be used
 * again, so a lookup also takes a moment. */
#pragma once

#include "profile/profile.h"

/* The object of all such code, and the function of what has no name. */
#define STRATA_GENERATED_CODE "[generated code]"

typedef struct _StrataGeneratedCode StrataGeneratedCode;

typedef enum
{
  STRATA_MOMENT_IS_SIZE, /* how many bytes of the file had been written */
  STRATA_MOMENT_IS_TIME, /* CLOCK_MONOTONIC. A file without such times answers as of its end. */
} StrataMomentKind;

/* One without any names. */
StrataGeneratedCode *strata_generated_code_new (void);
/* Returns NULL if the file cannot be opened. Damage gives what is readable, and a warning. */
StrataGeneratedCode *strata_generated_code_read (const char *path, StrataMomentKind moments, StrataWarnings *warnings);
void strata_generated_code_free (StrataGeneratedCode *self);
/* A fork also has the code that @parent had at @moment. @parent may be NULL, and must outlive the lookups. */
void strata_generated_code_inherit (StrataGeneratedCode *self, const StrataGeneratedCode *parent, gint64 moment);

gboolean strata_generated_code_is_empty (const StrataGeneratedCode *self);
/* Whether the moment makes a difference to any address. */
gboolean strata_generated_code_varies (const StrataGeneratedCode *self);
/* The frame for the code that was at @address, or else for the first that came there. @self may be NULL. */
StrataFrame strata_generated_code_get_frame (const StrataGeneratedCode *self, StrataProfile *profile, guint32 object,
                                             guint64 address, gint64 moment);
