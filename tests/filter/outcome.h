#pragma once

#include "analysis/filter/filter.h"
#include "support/profiles.h"

/* A character for each of the profile's events, in the order that they were added: '1' if it passes, else '0'. */
char *test_filter_outcome (StrataProfile *profile, const char *expression);

#define ASSERT_PASSES(profile, expression, expected)                                                                   \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    g_autofree char *outcome = test_filter_outcome (profile, expression);                                              \
    g_assert_cmpstr (outcome, ==, expected);                                                                           \
  }                                                                                                                    \
  G_STMT_END
