#include "model/saved-view-names.h"

typedef struct
{
  const char *old;
  const char *new; /* NULL if it stays */
} Case;

static void
check (const Case *cases, guint n_cases, char *(*upgrade) (const char *) )
{
  for (guint i = 0; i < n_cases; i++)
    {
      g_autofree char *upgraded = upgrade (cases[i].old);

      g_assert_cmpstr (upgraded, ==, cases[i].new != NULL ? cases[i].new : cases[i].old);
    }
}

static void
test_names_and_patterns (void)
{
  static const Case cases[] = {
    { "<static>@0xc230 (<sort>)", "sort+0xc230" },
    { "<static>@0xc230 (<my (old) sort>) [my (old) sort #2]:12", "my (old) sort+0xc230 [my (old) sort #2]:12" },
    { "<static>@0x7ffd5a3f26e0 ([vdso])", "[vdso]+0x6e0" },
    { "<static>*", "*+0x*" },
    { "<static>@0x* (<libc.so.6>)", "libc.so.6+0x*" },
    { "*(<libc.so.6>)", "libc.so.6+0x*" },
    { "read [libstrata-record.so]:25", "read [libc.so.6]" },
    { "read [<libgp-iotrace.so>]", "read [<libc.so.6>]" },
    { "buffered_close [libstrata-record-heap.so]", "_IO_file_close [libc.so.6]" },
    { "leave_thread [libstrata-record.so]" },
    { "solve_:7" },
    { "parse.cold" },
    { "std::*" },
    { "" },
  };

  check (cases, G_N_ELEMENTS (cases), strata_saved_view_upgrade_name);
}

static void
test_expressions (void)
{
  static const Case cases[] = {
    { "IN_FUNCTION('<static>@0xc230 (<it\\'s>)') && AT_LINE('a.c', 3)",
      "IN_FUNCTION('it\\'s+0xc230') && AT_LINE('a.c', 3)" },
    { "!under_path (\"main\", '<static>@0x10 (<a>)')", "!UNDER_PATH('main', 'a+0x10')" },
    { "HAS_CALLS('save', 'write [libgp-iotrace.so]', 'write [libc.so.6]')", "HAS_CALLS('save', 'write [libc.so.6]')" },
    { "UNDER_PATH('save', '<static>@0x0 (<libgp-iotrace.so>)', 'write')", "UNDER_PATH('save', 'write')" },
    { "ENDS_WITH('<static>@0x0 (<libgp-heap.so>)')", "RAN_IN('libgp-heap.so')" },
    { "IN_FUNCTION('@plt')", "(FNAME(\".*@plt\") SOME IN STACK)" },
    { "IN_OBJECT('libstrata-record.so')", "RAN_THROUGH('libstrata-record.so')" },
    { "OBJECT == 'libc.so.6' || OBJECT != 'libgp-sync.so'", "RAN_IN('libc.so.6') || !RAN_IN('libgp-sync.so')" },
    { "FNAME(\"<static>.*\") SOME IN STACK", "FNAME('.*\\\\+0x[0-9a-f]*') SOME IN STACK" },
    { "LEAF IN FNAME(\"<static>@0xc230 \\(<sort>\\)\")", "LEAF IN FNAME('sort\\\\+0xc230')" },
    { "(FNAME(\"parse\\.cold\") SOME IN STACK) && SIZE > 1KiB", "(IN_FUNCTION('parse.cold')) && SIZE > 1KiB" },
    { "FILE == '<static>@0xc230 (<sort>)'" },
    { "FILE == \"IN_OBJECT('libstrata-record.so')\"" },
    { "IN_FUNCTION( 'solve_' ) && IN_OBJECT('libc.so.6') && OBJECT == 'app' && STACKID == 7" },
    { "IN_FUNCTION('<static>@0xc230 (<sort>)') && 'never closed" },
    { "IN_FUNCTION(" },
    { "" },
  };

  check (cases, G_N_ELEMENTS (cases), strata_saved_view_upgrade_names);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/saved-names/names-and-patterns", test_names_and_patterns);
  g_test_add_func ("/saved-names/expressions", test_expressions);
  return g_test_run ();
}
