#include "readers/foreign-formats.h"

#include "base/input.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

#define HEAD_SIZE 65536

/* The first pattern that matches the start of a file, byte for byte, names it. */
static const struct
{
  const char *pattern;
  const char *description;
} formats[] = {
  { "^(\\x5e\\x97\\xca\\xfd|\\xfd\\xca\\x97\\x5e)",
    N_ ("It is a capture by Sysprof, which has no export that Strata reads. Record with “perf record -g” or “strata "
        "record” instead.") },
  { "^PERFFILE", N_ ("It is in the first format of perf, from before Linux 3.4. Convert it with “perf script | "
                     "stackcollapse-perf.pl”.") },
  { "^(DTiJ|JiTD)",
    N_ ("It is a jitdump, which only names generated code. Put it beside its perf.data, and open that.") },
  { "^FLR\\x00", N_ ("It is a Java Flight Recording. Convert it with “jfrconv -o collapsed” from async-profiler.") },
  { "^gmon", N_ ("It is gprof's output, which has no call stacks. Record with “strata record” instead.") },
  { "^\\x17\\x08\\x44tracing", N_ ("It is a trace by trace-cmd. Record the same events with “perf record” instead.") },
  { "^\\x7fELF", N_ ("It is a program or a core dump. To record a program, run it with “strata record”.") },
  { "^\\s*[{[].{0,4096}speedscope\\.app",
    N_ ("It is a speedscope profile. Have the profiler write folded stacks instead, as “py-spy record -f raw” does.") },
  { "^\\s*\\{.{0,64}\"nodes\".{0,64}\"callFrame\"",
    N_ ("It is a CPU profile from V8. Record Node with “strata record” instead.") },
  { "^\\s*[{[].*\"(traceEvents|ph)\"\\s*:",
    N_ ("It is trace JSON, which Perfetto and Chrome show. Strata writes such files, but does not read them.") },
  { "^\\s*\\{\\s*\"meta\"\\s*:",
    N_ ("It is a profile for the Firefox Profiler. If it was imported from a perf.data, open that.") },
  { "^(# callgrind format|(version: [^\\n]*\\n)?(creator: callgrind|desc: I1 cache|events: ))",
    N_ ("It is from Callgrind or Cachegrind, and has no call stacks. KCachegrind shows it.") },
  { "^desc: [^\\n]*\\ncmd: [^\\n]*\\ntime_unit:",
    N_ ("It is a heap profile by Massif. Record with “strata record --heap” instead.") },
  { "^v [0-9a-f]+ [0-9a-f]+\\n[xX] ",
    N_ ("It is a heap profile by heaptrack. Convert it with “heaptrack_print --print-flamegraph”.") },
  { "^(% time +seconds|((\\[pid +\\d+\\]|\\d+) +)?([\\d:.]+ +)?[a-z_0-9]+\\([^\\n]*(\\) += |<unfinished))",
    N_ ("It is a log by strace. “strata record” records a program's I/O calls, with their stacks.") },
  { "^(#[^\\n]*\\n)*+[^\\n]{1,64} \\d+(/\\d+)? +(\\[\\d+\\] +)?\\d+\\.\\d+: ",
    N_ ("It is the text of “perf script”. Open the perf.data that it came from, or convert it with "
        "“stackcollapse-perf.pl”.") },
  { "^[\\x0a\\x48].*\\x32[\\x04-\\x0d](samples|count|bytes|nanoseconds|alloc_space)\\x32|^(\\x48[\\x80-\\xff]{8}.)?("
    "\\x0a|\\x5a)\\x04\\x08.\\x10|^\\x00{8}\\x03\\x00{15}|^heap profile: ",
    N_ ("It is a pprof profile. Convert it with “go tool pprof -raw FILE | stackcollapse-go.pl”.") },
};

const char *
strata_describe_foreign_file (const char *path)
{
  g_autofree char *head = g_malloc0 (HEAD_SIZE + 1);
  gssize length = strata_input_read_start (path, head, HEAD_SIZE), start = (gssize) strata_text_measure_bom (head);

  if (length < 0)
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (formats[i].pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);

      if (g_regex_match_full (regex, head + start, length - start, 0, 0, NULL, NULL))
        return _ (formats[i].description);
    }
  return NULL;
}
