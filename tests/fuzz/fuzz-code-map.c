/* An input is a perf map or a jitdump. */
#include "symbols/generated-code.h"
#include "target.h"

#include <sys/mman.h>
#include <unistd.h>

/* The seeds have their code here. */
#define FIRST_ADDRESS 0x1000
#define LAST_ADDRESS 0x1400

static void
read_and_look_up (const char *path, StrataMomentKind moments)
{
  g_autoptr (StrataProfile) profile = strata_profile_new ();
  StrataGeneratedCode *code = strata_generated_code_read (path, moments, profile->warnings);

  g_assert_nonnull (code);
  for (guint64 address = FIRST_ADDRESS; address < LAST_ADDRESS; address += 24)
    {
      StrataFrame early = strata_generated_code_get_frame (code, profile, 0, address, (gint64) address % 256);
      StrataFrame late = strata_generated_code_get_frame (code, profile, 0, address, G_MAXINT64);

      g_assert_true (*early.function != '\0' && g_utf8_validate (early.function, -1, NULL));
      g_assert_true (strata_generated_code_varies (code) || early.function == late.function);
    }
  strata_generated_code_free (code);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  int fd = memfd_create ("code-map", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  gssize written = write (fd, data, size);

  g_assert_cmpint (written, ==, size);
  read_and_look_up (path, STRATA_MOMENT_IS_SIZE);
  read_and_look_up (path, STRATA_MOMENT_IS_TIME);
  close (fd);
  return 0;
}
