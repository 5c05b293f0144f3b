#include "analysis/code/views.h"

#include <glib/gi18n-lib.h>

#define CODE_VIEW(id, title, ...)                                                                                      \
  &(const StrataView) { id, title, STRATA_SECTION_CODE, STRATA_ALL_KINDS, __VA_ARGS__ }

#define SAMPLED_KINDS (STRATA_KIND_BIT (STRATA_KIND_CLOCK) | STRATA_KIND_BIT (STRATA_KIND_COUNTER))
#define SETTING(name) (1u << STRATA_SETTING_##name)
#define LISTING_SETTINGS                                                                                               \
  (SETTING (PATH_MAP) | SETTING (SOURCE_DIR) | SETTING (SCOPE) | SETTING (HOT_THRESHOLD) | SETTING (HIDE_REMARKS))

/* Without a binary there are no instructions to show. */
static gboolean
has_binary (const StrataProfile *profile)
{
  for (guint i = 0; i < profile->objects->len; i++)
    if (strata_profile_get_object (profile, i)->path != NULL)
      return profile->stacks.len > 1;
  return FALSE;
}

static gboolean
has_sampled_binary (const StrataProfile *profile)
{
  return has_binary (profile)
         && (strata_profile_find_events (profile, STRATA_KIND_CLOCK) != NULL
             || strata_profile_find_events (profile, STRATA_KIND_COUNTER) != NULL);
}

const StrataView *const strata_code_views[] = {
  CODE_VIEW ("functions", N_ ("Functions"), strata_compute_functions),
  CODE_VIEW ("calltree", N_ ("Call Tree"), strata_compute_calltree),
  CODE_VIEW ("bottom-up", N_ ("Bottom-Up"), strata_compute_bottom_up),
  CODE_VIEW ("callers", N_ ("Callers"), strata_compute_callers, .takes_selection = TRUE),
  CODE_VIEW ("callees", N_ ("Callees"), strata_compute_callees, .takes_selection = TRUE),
  CODE_VIEW ("flat", N_ ("Flat"), strata_compute_flat),
  CODE_VIEW ("lines", N_ ("Lines"), strata_compute_lines),
  CODE_VIEW ("source", N_ ("Source"), strata_compute_source, .takes_selection = TRUE, .settings = LISTING_SETTINGS),
  CODE_VIEW ("disassembly", N_ ("Disassembly"), strata_compute_disassembly, has_binary, .takes_selection = TRUE,
             .settings = LISTING_SETTINGS | SETTING (HEX) | SETTING (INTERLEAVE)),
  CODE_VIEW ("pcs", N_ ("Instructions"), strata_compute_pcs),
  CODE_VIEW ("objects", N_ ("Load Objects"), strata_compute_objects),
  &(const StrataView){ "opcodes", N_ ("Instruction Mix"), STRATA_SECTION_BREAKDOWN, SAMPLED_KINDS,
                       strata_compute_opcodes, has_sampled_binary, .takes_selection = TRUE, .on_cpu_only = TRUE },
  NULL,
};
