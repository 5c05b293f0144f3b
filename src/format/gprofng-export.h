/* How Strata knows a gprofng experiment that it exported. Its packets have the fields of recording format 1, and two
 * attributes in the log, which gprofng ignores, take the place of strata.tsv. Each is a list with a comma before every
 * item:
 *   unmeasured, of <experiment>: the ids of the metrics that the process did not measure.
 *   names, of the <profile> of I/O: the calls and file systems that packets refer to, counting from 1. */
#pragma once

/* How the text of <collector> starts. That of recording format 1 starts with "Strata". */
#define STRATA_EXPORT_COLLECTOR "Export from Strata"
/* The id of a <cwarn> that quotes a warning about events which the recording lacked. gprofng has no such message. */
#define STRATA_EXPORT_LOSS_MESSAGE 299
