/* Reads the names of Java methods from the file jclasses. */
#pragma once

#include "readers/gprofng/experiment.h"

typedef struct _StrataJava StrataJava;

StrataJava *strata_java_read (StrataExperiment *experiment);
void strata_java_free (StrataJava *self);

gboolean strata_java_has_method (const StrataJava *self, guint64 method);
/* A method at one of its bytecodes. */
StrataFrame strata_java_describe (StrataJava *self, guint64 method, gint32 bytecode);
/* The machine code that a method was compiled to at @address. */
StrataFrame strata_java_describe_compiled (StrataJava *self, guint64 method, guint64 address);
