#include "analysis/stacks/stack-field.h"

StrataField
strata_stack_field (const StrataProfile *profile, const StrataSettings *settings, guint32 process)
{
  static const StrataField by_mode[] = { STRATA_FIELD_STACK, STRATA_FIELD_EXPERT_STACK, STRATA_FIELD_MACHINE_STACK };

  if (process >= profile->processes->len || !strata_profile_get_process (profile, process)->has_java)
    return STRATA_FIELD_STACK;
  return by_mode[strata_settings_get (settings, STRATA_SETTING_MODE)];
}
