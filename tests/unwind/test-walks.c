/* Walks the stacks of real programs under ptrace. The truth comes from watching them make their calls, an instruction
 * at a time, and from their registers. */
#include "record/arch/unwind-table.h"
#include "symbols/elf-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define BREAKPOINT 0xcc
#define NO_PTRACE 77

typedef struct
{
  const char *name;
  const char *needs;    /* a program */
  const char *command;  /* for a shell; it builds $OUT in the folder of the workloads */
  const char *argument; /* may be NULL */
  guint n_stops;        /* 0 for a program to step through */
} Build;

typedef struct
{
  guint64 start, end, offset;
  StrataElf *file;
  StrataUnwindTable *table;
} Mapping;

typedef struct
{
  StrataStackMemory memory; /* first, so that fetch_page() finds the rest */
  char page[4096];
  pid_t pid;
  int memory_fd;
  GArray *mappings; /* the program's own is the first */
  guint n_needed;   /* the program's callers that needed a frame pointer */
  guint n_refused;  /* those for which none was worked out */
} Tracee;

/* A call that has been seen, and has not returned. */
typedef struct
{
  guint64 return_address;
  guint64 caller_sp;
} Call;

static bool
fetch_page (StrataStackMemory *memory, uint64_t address)
{
  Tracee *tracee = (Tracee *) memory;
  gssize size = pread (tracee->memory_fd, tracee->page, sizeof tracee->page, (off_t) address);

  *memory = (StrataStackMemory){ address, MAX (size, 0), tracee->page, fetch_page };
  return size >= 8;
}

static guint64
peek (Tracee *tracee, guint64 address)
{
  guint64 word;

  g_assert_cmpint (pread (tracee->memory_fd, &word, 8, (off_t) address), ==, 8);
  return word;
}

static void
read_mappings (Tracee *tracee)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/maps", tracee->pid), *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (strstr (*line, " r-xp ") != NULL && strchr (*line, '/') != NULL)
      {
        Mapping mapping = { g_ascii_strtoull (*line, NULL, 16), g_ascii_strtoull (strchr (*line, '-') + 1, NULL, 16),
                            g_ascii_strtoull (strstr (*line, "xp ") + 3, NULL, 16),
                            strata_elf_open_path (strchr (*line, '/')) };

        mapping.table = strata_unwind_table_new (mapping.file->elf);
        g_array_append_val (tracee->mappings, mapping);
      }
}

static const Mapping *
find_mapping (const Tracee *tracee, guint64 address)
{
  for (guint i = 0; i < tracee->mappings->len; i++)
    {
      const Mapping *mapping = &g_array_index (tracee->mappings, Mapping, i);

      if (address >= mapping->start && address < mapping->end)
        return mapping;
    }
  g_error ("A walk came to %" G_GINT64_MODIFIER "x, where there is no code", address);
}

/* Returns the callers' registers, after checking that the walk reaches the outermost frame. */
static GArray *
walk (Tracee *tracee, const struct user_regs_struct *cpu)
{
  GArray *callers = g_array_new (FALSE, FALSE, sizeof (StrataRegisters));
  StrataRegisters registers = { cpu->rip, cpu->rsp, cpu->rbp, cpu->rbx };
  gboolean has_called = FALSE;

  tracee->memory = (StrataStackMemory){ .fetch = fetch_page };
  for (;;)
    {
      const Mapping *mapping = find_mapping (tracee, registers.pc);
      guint64 offset = registers.pc - mapping->start + mapping->offset, fp;
      StrataFrameRule rule = strata_unwind_table_get_rule (mapping->table, offset);

      if (rule.kind == STRATA_RULE_OUTERMOST)
        return callers;
      if (has_called && rule.kind != STRATA_RULE_SIGNAL)
        g_assert_true (strata_unwind_table_follows_call (mapping->table, offset + 1));

      gboolean has_fp = strata_unwind_table_find_frame_pointer (mapping->table, offset, registers.sp, &fp);
      if (has_fp && registers.fp != 0)
        g_assert_cmphex (fp, ==, registers.fp);
      if (has_called && rule.kind == STRATA_RULE_FROM_FP && mapping == (Mapping *) tracee->mappings->data)
        {
          tracee->n_needed++;
          tracee->n_refused += !has_fp;
        }

      if (!strata_frame_step (rule, &tracee->memory, &registers))
        g_error ("Stuck with a rule of kind %d at offset %" G_GINT64_MODIFIER "x of mapping %d, after %u frames",
                 rule.kind, offset, (int) (mapping - (Mapping *) tracee->mappings->data), callers->len);
      has_called = rule.kind != STRATA_RULE_SIGNAL;
      g_array_append_val (callers, registers);
      g_assert_cmpuint (callers->len, <, 100);
    }
}

/* Returns the thread that has come to a breakpoint, or 0 when the program has ended. */
static pid_t
run_to_breakpoint (Tracee *tracee, pid_t stopped, struct user_regs_struct *cpu)
{
  int status;

  ptrace (PTRACE_CONT, stopped, 0, 0);
  for (;;)
    {
      pid_t thread = waitpid (-1, &status, __WALL);

      g_assert_cmpint (thread, >, 0);
      if (!WIFSTOPPED (status) && thread == tracee->pid)
        {
          g_assert_cmpint (status, ==, 0);
          return 0;
        }
      if (!WIFSTOPPED (status))
        continue;
      if (status >> 8 == SIGTRAP)
        {
          g_assert_cmpint (ptrace (PTRACE_GETREGS, thread, 0, cpu), ==, 0);
          if (tracee->mappings->len == 0)
            read_mappings (tracee);
          return thread;
        }
      ptrace (PTRACE_CONT, thread, 0, (long) (WSTOPSIG (status) == SIGUSR1 ? SIGUSR1 : 0));
    }
}

static void
step_once (Tracee *tracee, struct user_regs_struct *cpu, GArray *calls)
{
  struct user_regs_struct before = *cpu;
  int status;

  ptrace (PTRACE_SINGLESTEP, tracee->pid, 0, 0);
  g_assert_cmpint (waitpid (tracee->pid, &status, 0), ==, tracee->pid);
  g_assert_cmpint (ptrace (PTRACE_GETREGS, tracee->pid, 0, cpu), ==, 0);

  Call call = { peek (tracee, cpu->rsp), before.rsp };
  /* A call pushes the address that follows it, and goes elsewhere. */
  if (cpu->rsp == before.rsp - 8 && call.return_address - before.rip - 2 < 8 && cpu->rip != call.return_address)
    g_array_prepend_val (calls, call);
  else if (calls->len > 0 && cpu->rsp >= g_array_index (calls, Call, 0).caller_sp)
    g_array_remove_index (calls, 0);
}

static void
check_every_instruction (Tracee *tracee, const Build *build)
{
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (Call));
  struct user_regs_struct cpu;
  guint n_steps = 0;

  g_assert_cmpint (run_to_breakpoint (tracee, tracee->pid, &cpu), ==, tracee->pid);
  for (; (peek (tracee, cpu.rip) & 0xff) != BREAKPOINT; n_steps++)
    {
      g_autoptr (GArray) callers = walk (tracee, &cpu);

      g_assert_cmpuint (callers->len, >, calls->len);
      for (guint i = 0; i < calls->len; i++)
        {
          g_assert_cmphex (g_array_index (callers, StrataRegisters, i).pc + 1, ==,
                           g_array_index (calls, Call, i).return_address);
          g_assert_cmphex (g_array_index (callers, StrataRegisters, i).sp, ==,
                           g_array_index (calls, Call, i).caller_sp);
        }
      step_once (tracee, &cpu, calls);
    }
  g_assert_cmpuint (n_steps, >, 500);
  if (strstr (build->command, "-fno-omit-frame-pointer") != NULL)
    {
      g_assert_cmpuint (tracee->n_needed, >, 500);
      g_assert_cmpint (tracee->n_refused > 0, ==, build->argument != NULL);
    }
  kill (tracee->pid, SIGKILL);
  waitpid (tracee->pid, NULL, 0);
}

static void
check_every_stop (Tracee *tracee, const Build *build)
{
  struct user_regs_struct cpu;
  guint n_stops = 0;

  for (pid_t thread = tracee->pid; (thread = run_to_breakpoint (tracee, thread, &cpu)) != 0; n_stops++)
    {
      g_autoptr (GArray) callers = walk (tracee, &cpu);
      gboolean has_return = g_strcmp0 (build->needs, "go") == 0 && callers->len >= 2;

      for (guint i = 0; i < callers->len; i++)
        has_return |= g_array_index (callers, StrataRegisters, i).pc + 1 == cpu.rax;
      g_assert_true (has_return);
    }
  g_assert_cmpuint (n_stops, ==, build->n_stops);
}

static void
compile (const Build *build, const char *program)
{
  g_autofree char *workloads = g_test_build_filename (G_TEST_DIST, "unwind", "workloads", NULL);
  g_auto (GStrv) variables = g_environ_setenv (g_get_environ (), "OUT", program, TRUE);
  const char *command[] = { "/bin/sh", "-ec", build->command, NULL };
  int status;

  g_assert_true (g_spawn_sync (workloads, (char **) command, variables, 0, NULL, NULL, NULL, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
}

/* Returns FALSE if the machine does not allow ptrace. */
static gboolean
start (Tracee *tracee, const char *program, const char *argument)
{
  int status;

  tracee->pid = fork ();
  if (tracee->pid == 0)
    {
      if (ptrace (PTRACE_TRACEME, 0, 0, 0) != 0)
        _exit (NO_PTRACE);
      execve (program, (char *[]){ (char *) program, (char *) argument, NULL }, (char *[]){ NULL });
      _exit (1);
    }
  g_assert_cmpint (waitpid (tracee->pid, &status, 0), ==, tracee->pid);
  if (WIFEXITED (status) && WEXITSTATUS (status) == NO_PTRACE)
    return FALSE;
  g_assert_cmpint (ptrace (PTRACE_SETOPTIONS, tracee->pid, 0, PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL), ==, 0);

  g_autofree char *path = g_strdup_printf ("/proc/%d/mem", tracee->pid);
  tracee->memory_fd = open (path, O_RDONLY | O_CLOEXEC);
  g_assert_cmpint (tracee->memory_fd, >=, 0);
  return TRUE;
}

static void
clear_mapping (gpointer data)
{
  strata_unwind_table_free (((Mapping *) data)->table);
  strata_elf_free (((Mapping *) data)->file);
}

static void
test_build (gconstpointer data)
{
  const Build *build = data;
  g_autofree char *tool = g_find_program_in_path (build->needs);

  if (tool == NULL)
    {
      g_test_skip_printf ("%s is not installed", build->needs);
      return;
    }

  g_autofree char *folder = g_dir_make_tmp ("strata-test-XXXXXX", NULL);
  g_autofree char *program = g_build_filename (folder, "program", NULL);
  g_autoptr (GArray) mappings = g_array_new (FALSE, FALSE, sizeof (Mapping));
  Tracee tracee = { .mappings = mappings };

  g_array_set_clear_func (mappings, clear_mapping);
  compile (build, program);
  if (start (&tracee, program, build->argument))
    {
      (build->n_stops > 0 ? check_every_stop : check_every_instruction) (&tracee, build);
      close (tracee.memory_fd);
    }
  else
    g_test_skip ("This machine does not allow ptrace");
  g_unlink (program);
  g_rmdir (folder);
}

#define FRAMES " frames.c -o $OUT -Wl,-z,lazy"
#define ENDS " ends.c -o $OUT -pthread"
#define GO "trap 'rm -r $OUT.cache' EXIT; GOCACHE=$OUT.cache go build -o $OUT "
#define IBT " -fcf-protection=full"
#define NO_CFI " -fno-asynchronous-unwind-tables"
#define KEEP_FP " -fno-omit-frame-pointer"
/* Zeroes e_shoff, and e_shnum with e_shstrndx. */
#define DROP_SECTIONS                                                                                                  \
  "; zero () { head -c $2 /dev/zero | dd of=$OUT bs=1 seek=$1 conv=notrunc status=none; }; zero 40 8; zero 60 4"

static const Build builds[] = {
  { "bfd", "gcc", "gcc -O2" FRAMES, "vary" },
  { "bfd-ibt", "gcc", "gcc -O2 -Wl,-z,ibtplt" IBT FRAMES },
  { "bfd-bare-stubs", "gcc", "gcc -O2 -Wl,--no-ld-generated-unwind-info" FRAMES },
  { "gold", "ld.gold", "gcc -O2 -fuse-ld=gold" FRAMES },
  { "lld", "ld.lld", "gcc -O2 -fuse-ld=lld" FRAMES },
  { "lld-ibt", "ld.lld", "gcc -O2 -fuse-ld=lld -Wl,-z,force-ibt,--no-fatal-warnings" IBT FRAMES " 2>&-" },
  { "lld-static", "ld.lld", "gcc -O2 -fuse-ld=lld -static" FRAMES },
  { "mold", "ld.mold", "gcc -O2 -fuse-ld=mold" FRAMES },
  { "static", "gcc", "gcc -O2 -static -Wl,--no-eh-frame-hdr" FRAMES },
  { "no-sections", "gcc", "gcc -O2" FRAMES DROP_SECTIONS },
  { "debug-frame", "gcc", "gcc -O2 -g" NO_CFI FRAMES, "vary" },
  { "debug-frame-zlib", "gcc", "gcc -O2 -g -gz=zlib" NO_CFI FRAMES, "vary" },
  { "debug-frame-zlib-gnu", "gcc", "gcc -O2 -g -gz=zlib-gnu" NO_CFI FRAMES, "vary" },
  { "musl", "musl-gcc", "musl-gcc -O2" FRAMES },
  { "frame-pointer-O0", "gcc", "gcc -O0" KEEP_FP FRAMES },
  { "frame-pointer-O2", "gcc", "gcc -O2 -s" KEEP_FP FRAMES },
  { "frame-pointer-probes", "gcc", "gcc -O2 -fstack-clash-protection" KEEP_FP FRAMES },
  { "frame-pointer-clang", "clang", "clang -O2 -fstack-clash-protection" KEEP_FP FRAMES },
  { "frame-pointer-varying", "gcc", "gcc -O2" KEEP_FP FRAMES, "vary" },
  { "ends", "gcc", "gcc -O2" ENDS, NULL, 5 },
  { "ends-static", "gcc", "gcc -O2 -static" ENDS, NULL, 5 },
  { "ends-musl", "musl-gcc", "musl-gcc -O2" ENDS, NULL, 4 },
  { "ends-musl-static", "musl-gcc", "musl-gcc -O2 -static" ENDS, NULL, 4 },
  { "ends-go", "go", GO "ends.go", NULL, 2 },
  { "ends-go-stripped", "go", GO "-ldflags='-s -w' ends.go", NULL, 2 },
};

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (builds); i++)
    {
      g_autofree char *path = g_strconcat ("/walks/", builds[i].name, NULL);

      g_test_add_data_func (path, &builds[i], test_build);
    }
  return g_test_run ();
}
