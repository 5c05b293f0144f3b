#include "profile/runtimes.h"

gboolean
strata_object_is_system (const StrataObject *object)
{
  static const char *const runtimes[] = { "libc.so",    "libc-",      "ld-linux",   "ld-2.",     "ld-musl",
                                          "libpthread", "libdl.so",   "librt.so",   "libgcc_s.", "libstdc++.",
                                          "libc++.",    "libc++abi.", "linux-vdso", "[vdso]" };

  for (guint i = 0; !object->is_program && i < G_N_ELEMENTS (runtimes); i++)
    if (g_str_has_prefix (object->name, runtimes[i]))
      return TRUE;
  return object->is_collector || object->is_kernel;
}

gboolean
strata_object_is_openmp (const StrataObject *object)
{
  return !object->is_program
         && (g_str_has_prefix (object->name, "libgomp") || g_str_has_prefix (object->name, "libomp.")
             || g_str_has_prefix (object->name, "libomp-") || g_str_has_prefix (object->name, "libiomp"));
}
