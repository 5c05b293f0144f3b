/* Parses the files of /proc that both the recorder and the preloaded library read. Uses no library at all. */
#pragma once

#include "format/observations.h"

#include <stdbool.h>
#include <stddef.h>

/* Returns what follows @prefix in @text, or NULL if @text does not start with it. */
static inline const char *
strata_skip_prefix (const char *text, const char *prefix)
{
  while (*prefix != '\0')
    if (*text++ != *prefix++)
      return NULL;
  return text;
}

/* Reads a decimal number after any blanks, and moves *@text past it. */
static inline int64_t
strata_proc_number (const char **text)
{
  uint64_t number = 0;
  bool is_negative;

  while (**text == ' ' || **text == '\t')
    ++*text;
  is_negative = **text == '-';
  for (*text += is_negative; **text >= '0' && **text <= '9'; ++*text)
    number = 10 * number + (**text - '0');
  return (int64_t) (is_negative ? -number : number);
}

/* What follows @label at the start of a line; "" if no line has it. */
static inline const char *
strata_proc_find (const char *text, const char *label)
{
  const char *found;

  while ((found = strata_skip_prefix (text, label)) == NULL)
    {
      while (*text != '\n' && *text != '\0')
        text++;
      if (*text++ == '\0')
        return "";
    }
  return found;
}

static inline int64_t
strata_proc_value (const char *text, const char *label)
{
  text = strata_proc_find (text, label);
  return strata_proc_number (&text);
}

static inline void
strata_proc_parse_io (const char *text, StrataCounters *counters)
{
  counters->read_bytes = strata_proc_value (text, "rchar:");
  counters->written_bytes = strata_proc_value (text, "wchar:");
  counters->input_blocks = strata_proc_value (text, "read_bytes:") / 512;
  counters->output_blocks = strata_proc_value (text, "write_bytes:") / 512;
}

/* Returns how often the thread has been given a CPU. */
static inline int64_t
strata_proc_parse_schedstat (const char *text, StrataCounters *counters)
{
  counters->cpu = strata_proc_number (&text);
  counters->queued = strata_proc_number (&text);
  return strata_proc_number (&text);
}

/* From timens_offsets: by how many ns the monotonic clocks of a time namespace are ahead. */
static inline int64_t
strata_proc_parse_clock_offset (const char *text)
{
  text = strata_proc_find (text, "monotonic");

  int64_t seconds = strata_proc_number (&text);
  return seconds * 1000000000 + strata_proc_number (&text);
}
