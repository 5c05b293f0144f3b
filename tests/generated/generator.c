/* Generates code and names it, in the steps that its arguments give. At the end it prints the CPU time of each name.
 *
 *   map, dump, late   names go to a perf map, to a jitdump, or to a map that is written at exit
 *   none              or nowhere
 *   load NAME SLOT    puts a function into a slot, with a frame pointer
 *   bare NAME SLOT    the same without a frame of any kind; "run" calls it directly
 *   move SLOT SLOT    moves one
 *   run SLOT MS       has it compute, called from the generated function "dispatch"
 *   call SLOT BYTES   has "dispatch" call it, and it a function that writes to the file "output"
 *   brief NAME BYTES  does both in a mapping of its own, and unmaps that
 *   fork              waits for a child, which takes the remaining steps
 *   rewrite, replace  begins the map anew, in the same file or in another
 *   pause MS          sleeps */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SLOT_SIZE 64L
#define N_SLOTS 16
#define DISPATCH (N_SLOTS - 1)
#define MOST_NAMES 32
#define TURN 5000000

typedef void (*Entry) (long amount, void *callee, void *last);

/* push %rbp; mov %rsp,%rbp; call *%rsi; pop %rbp; ret */
static const char dispatch[] = "\x55\x48\x89\xe5\xff\xd6\x5d\xc3";
/* The same frame around: test %rdx,%rdx; jz 1f; call *%rdx; jmp 2f; 1: dec %rdi; jnz 1b; 2: */
static const char framed[] = "\x55\x48\x89\xe5\x48\x85\xd2\x74\x04\xff\xd2\xeb\x05\x48\xff\xcf\x75\xfb\x5d\xc3";
/* 1: dec %rdi; jnz 1b; ret */
static const char bare[] = "\x48\xff\xcf\x75\xfb\xc3";

static struct
{
  const char *name;
  int64_t time;
} functions[MOST_NAMES];
static int n_functions, slots[N_SLOTS];
static char *code, map_path[32];
static const char *style;
static FILE *names;

static int64_t
now (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static int
is_dump (void)
{
  return strcmp (style, "dump") == 0;
}

static void
open_names (void)
{
  uint32_t header[10] = { 0x4a695444, 1, sizeof header, 62, 0, getpid () };
  char dump_path[32];

  snprintf (map_path, sizeof map_path, "/tmp/perf-%d.map", getpid ());
  snprintf (dump_path, sizeof dump_path, "jit-%d.dump", getpid ());
  names = strcmp (style, "late") == 0 || strcmp (style, "none") == 0 ? fmemopen (NULL, 4096, "w+")
                                                                     : fopen (is_dump () ? dump_path : map_path, "w+");
  if (names == NULL)
    abort ();
  if (is_dump ()
      && (fwrite (header, sizeof header, 1, names) != 1 || fflush (names) != 0
          || mmap (NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno (names), 0) == MAP_FAILED))
    abort ();
}

static void
put_record (uint32_t type, const uint64_t *words, size_t n_words, const char *text, size_t padding)
{
  size_t text_size = text != NULL ? strlen (text) + 1 : 0;
  uint64_t head[] = { (16 + 8 * n_words + text_size + padding) << 32 | type, now (CLOCK_MONOTONIC) };

  fwrite (head, sizeof head, 1, names);
  fwrite (words, 8, n_words, names);
  if (text != NULL)
    fwrite (text, 1, text_size, names);
  for (size_t i = 0; i < padding; i++)
    fputc (0, names);
}

static uint64_t
get_address (long slot)
{
  return (uintptr_t) code + slot * SLOT_SIZE;
}

/* In a jitdump, all of the function in slot N is on line 100 + N. @from is a slot, or -1. */
static void
announce (long slot, long from)
{
  uint64_t address = get_address (slot), ids = (uint64_t) getpid () << 32 | getpid (), number = slots[slot];

  if (!is_dump ())
    fprintf (names, "%lx %lx %s\n", address, SLOT_SIZE, functions[number].name);
  else if (from >= 0)
    put_record (1, (uint64_t[]){ ids, address, get_address (from), address, SLOT_SIZE, number }, 6, NULL, 0);
  else
    {
      put_record (2, (uint64_t[]){ address, 1, address, 100 + slot }, 4, "script.txt", 0);
      put_record (0, (uint64_t[]){ ids, address, address, SLOT_SIZE, number }, 5, functions[number].name, SLOT_SIZE);
    }
  fflush (names);
}

static void
load (const char *name, long slot, const char *bytes)
{
  memcpy (code + slot * SLOT_SIZE, bytes, strlen (bytes) + 1);
  slots[slot] = n_functions;
  functions[n_functions++].name = name;
  announce (slot, -1);
}

static void
write_output (long size)
{
  static const char zeros[4096];
  int fd = open ("output", O_WRONLY | O_CREAT | O_APPEND, 0600);

  if (write (fd, zeros, size) != size)
    abort ();
  close (fd);
}

static void
enter (long slot, long amount, void *last)
{
  ((Entry) (code + DISPATCH * SLOT_SIZE)) (amount, code + slot * SLOT_SIZE, last);
}

static void
map_code (void)
{
  code = mmap (NULL, N_SLOTS * SLOT_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  load ("dispatch", DISPATCH, dispatch);
}

static void
call_briefly (const char *name, long size)
{
  char *lasting = code;

  map_code ();
  load (name, 0, framed);
  enter (0, size, write_output);
  munmap (code, N_SLOTS * SLOT_SIZE);
  code = lasting;
}

static __attribute__ ((noinline)) void
run (long slot, long milliseconds)
{
  int64_t start = now (CLOCK_THREAD_CPUTIME_ID);

  while (now (CLOCK_THREAD_CPUTIME_ID) - start < milliseconds * 1000000)
    if (code[slot * SLOT_SIZE] == *bare)
      ((Entry) (code + slot * SLOT_SIZE)) (TURN, NULL, NULL);
    else
      enter (slot, TURN, NULL);
  functions[slots[slot]].time += now (CLOCK_THREAD_CPUTIME_ID) - start;
}

static void
finish (void)
{
  if (strcmp (style, "late") == 0)
    {
      FILE *map = fopen (map_path, "w");

      rewind (names);
      for (int byte; (byte = fgetc (names)) != EOF;)
        fputc (byte, map);
      fclose (map);
    }
  for (int i = 0; i < n_functions; i++)
    printf ("%d %ld %s\n", getpid (), functions[i].time, functions[i].name);
}

static long
number (const char *text)
{
  return strtol (text, NULL, 10);
}

/* Returns how many of @words the step has. */
static int
take_step (char **words)
{
  if (strcmp (*words, "fork") == 0)
    {
      if (fork () != 0)
        {
          wait (NULL);
          finish ();
          exit (0);
        }
      for (int i = 0; i < n_functions; i++)
        functions[i].time = 0;
      open_names ();
      return 1;
    }
  if (strcmp (*words, "rewrite") == 0 || strcmp (*words, "replace") == 0)
    {
      if (strcmp (*words, "replace") == 0)
        unlink (map_path);
      open_names ();
      return 1;
    }
  if (strcmp (*words, "pause") == 0)
    {
      usleep (1000 * number (words[1]));
      return 2;
    }

  long first = number (words[1]), second = number (words[2]);
  if (strcmp (*words, "run") == 0)
    run (first, second);
  else if (strcmp (*words, "call") == 0)
    enter (first, second, write_output);
  else if (strcmp (*words, "brief") == 0)
    call_briefly (words[1], second);
  else if (strcmp (*words, "move") == 0)
    {
      memcpy (code + second * SLOT_SIZE, code + first * SLOT_SIZE, SLOT_SIZE);
      slots[second] = slots[first];
      announce (second, first);
    }
  else
    load (words[1], second, strcmp (*words, "bare") == 0 ? bare : framed);
  return 3;
}

int
main (int argc, char **argv)
{
  style = argv[1];
  open_names ();
  map_code ();
  for (int i = 2; i < argc;)
    i += take_step (argv + i);
  finish ();
  return 0;
}
