/* The command-line options that say what to look at, the same for every command and for the window: --filter,
 * --from, --to, --critical-path, --baseline, --archive-only, the list selectors and every setting. */
#pragma once

#include "analysis/query/query.h"

typedef struct _StrataOptions StrataOptions;

/* Zero-initialise it. */
typedef struct
{
  char *expression; /* "" for none */
  char *caution;    /* a sentence, if the filter may not do what it seems to */
  StrataRange range;
  StrataSettings *settings;
  const char *const *baselines; /* never NULL; they last as long as the options */
  gboolean archive_only;
} StrataOptionValues;

/* Adds them to @context. */
StrataOptions *strata_options_new (GOptionContext *context);
void strata_options_free (StrataOptions *self);
/* After the context has parsed the arguments. For @follow_gprofng see strata_settings_with_gprofng_rules(). */
gboolean strata_options_parse (const StrataOptions *self, gboolean follow_gprofng, StrataOptionValues *values,
                               GError **error);
void strata_option_values_clear (StrataOptionValues *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataOptions, strata_options_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataOptionValues, strata_option_values_clear)
