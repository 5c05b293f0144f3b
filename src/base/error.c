#include "base/error.h"

GQuark
strata_error_quark (void)
{
  return g_quark_from_static_string ("strata-error");
}
