/* What a user must know to trust the numbers. Any thread may add to a list and read it. */
#pragma once

#include "profile/kinds.h"

typedef enum
{
  STRATA_SEVERITY_NOTE,    /* worth knowing, and normal for a good run: raises no alarm */
  STRATA_SEVERITY_WARNING, /* numbers or names may mislead */
  STRATA_SEVERITY_LOSS,    /* events happened that the recording lacks, so totals are too low */
  STRATA_SEVERITY_DAMAGE,  /* part of the input could not be read */
} StrataSeverity;

typedef struct
{
  StrataSeverity severity;
  StrataKinds kinds; /* the data that it concerns */
  const char *code;  /* static and stable, for scripts */
  char *message;
} StrataWarning;

/* The code of the note that states the error between the clocks of a job's hosts. */
#define STRATA_CLOCKS_ALIGNED "clocks-aligned"

typedef struct _StrataWarnings StrataWarnings;

StrataWarnings *strata_warnings_new (void);
void strata_warnings_free (StrataWarnings *self);
/* Ignores a message that is already there. After 20 with one code and severity, a single line stands for the rest. */
void strata_warnings_add (StrataWarnings *self, StrataSeverity severity, StrataKinds kinds, const char *code,
                          const char *format, ...) G_GNUC_PRINTF (5, 6);
void strata_warnings_add_copy (StrataWarnings *self, const StrataWarning *warning);
void strata_warnings_add_all (StrataWarnings *self, StrataWarnings *others);
void strata_warnings_add_those_with_code (StrataWarnings *self, StrataWarnings *others, const char *code);
/* Whether it has one with the same message. */
gboolean strata_warnings_contain (StrataWarnings *self, const StrataWarning *warning);
guint strata_warnings_get_length (StrataWarnings *self);
/* Stays valid as long as the list. */
const StrataWarning *strata_warnings_get (StrataWarnings *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataWarnings, strata_warnings_free)
