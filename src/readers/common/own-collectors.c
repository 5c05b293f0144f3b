#include "readers/common/own-collectors.h"

#include <glib/gi18n-lib.h>

#define FOR_CALLS(advice) [STRATA_KIND_IO] = advice, [STRATA_KIND_WAIT] = advice

#define NEEDS_LIBRARY N_ ("Strata traces calls only in a program that its library can be preloaded into.")
#define NEEDS_PRELOAD N_ ("Record again without “--no-preload”.")
#define NEEDS_LAUNCH                                                                                                   \
  N_ ("“--pid” records only thread states and stacks. Start the program with “strata record” instead.")

const StrataCollector strata_launched_collector = { 0 };

const StrataCollector strata_untraced_collector = { { FOR_CALLS (NEEDS_LIBRARY), [STRATA_KIND_HEAP] = NEEDS_LIBRARY } };

const StrataCollector strata_no_preload_collector = {
  { FOR_CALLS (NEEDS_PRELOAD), [STRATA_KIND_HEAP] = N_ ("Record again with “--heap”, and without “--no-preload”.") },
};

const StrataCollector strata_attached_collector = {
  { FOR_CALLS (NEEDS_LAUNCH),
    [STRATA_KIND_HEAP] =
        N_ ("“--pid” records only thread states and stacks. Start the program with “strata record --heap” instead.") },
};
