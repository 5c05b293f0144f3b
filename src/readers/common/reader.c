#include "readers/common/reader.h"

guint32
strata_load_add_run (StrataLoad *self, const char *path, const char *name)
{
  StrataProfile *profile = self->profile;
  StrataRun run = { strata_profile_intern (profile, name), strata_profile_intern_path (profile, path), self->group };

  g_array_append_val (profile->runs, run);
  return profile->runs->len - 1;
}
