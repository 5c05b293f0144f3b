/* Gives each event of a Java process its stack in each of the three view modes: user, expert and machine. */
#pragma once

#include "readers/gprofng/frameinfo.h"
#include "readers/gprofng/java.h"

typedef struct _StrataJavaStacks StrataJavaStacks;

StrataJavaStacks *strata_java_stacks_new (StrataExperiment *experiment, StrataJava *java, const StrataFrameInfo *raw);
void strata_java_stacks_free (StrataJavaStacks *self);

/* The chunk's STACK column holds the native stacks. @lists has each event's list of Java words, or STRATA_NONE. */
void strata_java_stacks_apply (StrataJavaStacks *self, StrataChunk *chunk, const guint32 *lists);
