/* The names of the frames that stand for time in no function of the program. They have no object. */
#pragma once

/* These two start a stack whose outer frames are missing. */
#define STRATA_FRAME_TRUNCATED "<Truncated-stack>"
#define STRATA_FRAME_UNWIND_FAILED "<Stack-unwind-failed>"

/* The rest end a stack. */
/* CPU time of a thread that met no sample. */
#define STRATA_FRAME_NOT_SAMPLED "<Not sampled>"
/* Time in the recorder's library, outside the calls that it wraps. */
#define STRATA_FRAME_OVERHEAD "<Recording overhead>"
