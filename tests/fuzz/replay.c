/* Stands in for libFuzzer: runs a target once on each file that is named. */
#include "target.h"

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    {
      g_autofree char *contents = NULL;
      gsize size = 0;

      g_assert_true (g_file_get_contents (argv[i], &contents, &size, NULL));
      LLVMFuzzerTestOneInput ((const guint8 *) contents, size);
    }
  return 0;
}
