#include "record/preload/shared-memory.h"

#include "record/preload/life.h"

#include <linux/fcntl.h>

#define N_MAPPINGS 32
/* Nothing tells the library when a mapping is replaced. */
#define TRUSTED_FOR_NS 1000000000
/* Reading the list of mappings may take this long at first, and from then on this part of the time. */
#define FIRST_ALLOWANCE_NS 5000000
#define ALLOWED_PART 200

typedef struct
{
  uint64_t start;
  uint64_t end;
  uint64_t key; /* of its start; 0 if it is private */
  int64_t read_at;
  uint64_t check; /* so that a half-written entry matches nothing */
} Mapping;

/* A line of /proc/self/maps, as far as it has been read. */
typedef struct
{
  enum
  {
    START,
    END,
    ACCESS,
    OFFSET,
    MAJOR,
    MINOR,
    INODE,
    NAME
  } field;
  uint64_t values[NAME + 1];
} Line;

static Mapping mappings[N_MAPPINGS];
static unsigned n_read;
static int64_t paid_off_at;

static uint64_t
compute_check (const Mapping *mapping)
{
  return strata_hash_add (strata_hash_add (mapping->start, mapping->end), mapping->key);
}

/* All fields are taken as hexadecimal, which keeps different inodes apart just as well. */
static void
add_character (Line *line, char character)
{
  if (line->field == NAME)
    return;
  if (character == ' ' || character == ':' || (character == '-' && line->field == START))
    line->field++;
  else if (line->field == ACCESS)
    line->values[ACCESS] = character == 's';
  else
    line->values[line->field] =
        line->values[line->field] * 16 + (character <= '9' ? character - '0' : character - 'a' + 10);
}

static NOINLINE Mapping
read_mapping (uint64_t address)
{
  long fd = SYSTEM_CALL (openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC), length, own_bytes = 0;
  Line line = { START };
  const uint64_t *values = line.values;
  bool is_past = false;
  char text[256] = "";

  if (fd < 0)
    return (Mapping){ 0 };
  while (!is_past && (length = SYSTEM_CALL (read, fd, text, sizeof text)) > 0)
    {
      own_bytes += length;
      for (long i = 0; i < length && !is_past; i++)
        if (text[i] != '\n')
          add_character (&line, text[i]);
        else if (!(is_past = line.values[END] > address))
          line = (Line){ START };
    }
  SYSTEM_CALL (close, fd);
  send_counters (own_bytes);
  if (!is_past || values[START] > address)
    return (Mapping){ 0 };
  return (Mapping){ values[START], values[END],
                    values[ACCESS]
                        ? strata_hash_add (values[MAJOR] << 52 ^ values[MINOR] << 36, values[INODE]) + values[OFFSET]
                        : 0 };
}

uint64_t
find_shared_key (uint64_t address, int64_t now)
{
  Mapping found = { 0 };
  unsigned index = 0;

  for (; index < N_MAPPINGS; index++)
    {
      found = *(volatile Mapping *) &mappings[index];
      if (address >= found.start && address < found.end && found.check == compute_check (&found))
        break;
    }
  if (index == N_MAPPINGS)
    found = (Mapping){ 0 };
  if ((index == N_MAPPINGS || now - found.read_at > TRUSTED_FOR_NS)
      && paid_off_at - now < (int64_t) FIRST_ALLOWANCE_NS * ALLOWED_PART)
    {
      int64_t used = read_clock (CLOCK_THREAD_CPUTIME_ID);

      found = read_mapping (address);
      found.read_at = now;
      found.check = compute_check (&found);
      mappings[index < N_MAPPINGS ? index : n_read++ % N_MAPPINGS] = found;
      paid_off_at =
          (paid_off_at > now ? paid_off_at : now) + (read_clock (CLOCK_THREAD_CPUTIME_ID) - used) * ALLOWED_PART;
    }
  return found.key != 0 ? found.key + (address - found.start) : 0;
}
