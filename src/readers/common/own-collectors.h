/* The ways of using strata record, with the advice for what each leaves out. */
#pragma once

#include "profile/records.h"

/* The advice in the table of kinds is written for this one. */
extern const StrataCollector strata_launched_collector;
extern const StrataCollector strata_untraced_collector;
extern const StrataCollector strata_no_preload_collector;
extern const StrataCollector strata_attached_collector;
