/* The options go to the runtime directly: Java announces those from the environment on standard error, and Node would
 * leave a log file behind. */
#include "record/preload/runtimes.h"

#include "record/channel/proc-text.h"
#include "record/preload/life.h"
#include "record/preload/wrap.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

/* The first that take the options below. */
#define OLDEST_JAVA 17
#define OLDEST_V8 9
#define MOST_JAVA_ARGUMENTS 8192

typedef int (*Main) (int argc, char **argv, char **environment);

extern void set_v8_flags (const char *flags) __asm__("_ZN2v82V818SetFlagsFromStringEPKc") __attribute__ ((weak));
extern const char *get_v8_version (void) __asm__("_ZN2v82V810GetVersionEv") __attribute__ ((weak));

static Main node_main;
static char own_map[32];

const char *
spare_own_map (const char *path, const char *mode)
{
  const char *rest = *own_map != '\0' && path != NULL && *mode == 'w' ? strata_skip_prefix (path, own_map) : NULL;

  return rest != NULL && *rest == '\0' ? "ae" : mode;
}

/* A runtime that cannot make its map complains or dies, so it is asked for one only if this works. */
static bool
make_map (void)
{
  char path[sizeof own_map] = "/tmp/perf-", *end = path + sizeof "/tmp/perf-" - 1;
  long fd;

  for (int32_t rest = process->pid; rest > 0; rest /= 10)
    end++;
  strata_copy_bytes (end, ".map", sizeof ".map");
  for (int32_t rest = process->pid; rest > 0; rest /= 10)
    *--end = (char) ('0' + rest % 10);
  SYSTEM_CALL (unlinkat, AT_FDCWD, path, 0);
  fd = SYSTEM_CALL (openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, STRATA_OWN_MAP_MODE);
  if (fd < 0)
    return false;
  SYSTEM_CALL (close, fd);
  strata_copy_bytes (own_map, path, sizeof own_map);
  return true;
}

/* Whether a word in @text starts with one of @starts, which ends with NULL. There, a space stands for the end of an
 * option's name, and a dash also for an underscore. */
static bool
has_option (const char *text, const char *const *starts)
{
  for (const char *word = text; *word != '\0'; word++)
    for (const char *const *start = starts; *start != NULL && (word == text || word[-1] <= '"'); start++)
      {
        const char *at = word, *wanted = *start;

        for (; *wanted > ' ' && (*at == *wanted || (*at == '_' && *wanted == '-')); wanted++)
          at++;
        if (*wanted == '\0' || (*wanted == ' ' && (*at <= '"' || *at == '=')))
          return true;
      }
  return false;
}

/* @start is the name of a variable and "=". */
static const char *
get_variable (const char *start)
{
  for (char **variable = environ; *variable != NULL; variable++)
    if (strata_skip_prefix (*variable, start) != NULL)
      return strata_skip_prefix (*variable, start);
  return "";
}

static bool
may_take_value (const char *argument)
{
  const char *at = argument;

  while (*at != '\0' && *at != '=')
    at++;
  return *argument == '-' && *at == '\0';
}

/* The options end at the script. An argument that follows an option may be its value, so the search goes on there. */
static bool
node_has_option (char **argv, const char *const *starts)
{
  for (int i = 1; argv[i] != NULL && (*argv[i] == '-' || (i > 1 && may_take_value (argv[i - 1]))); i++)
    if (*argv[i] == '-' && has_option (argv[i], starts))
      return true;
  return has_option (get_variable ("NODE_OPTIONS="), starts);
}

static bool
java_has_option (char **argv, const char *const *starts)
{
  for (int i = 1; argv[i] != NULL; i++)
    if (has_option (argv[i] + (strata_skip_prefix (argv[i], "-J") != NULL ? 2 : 0), starts))
      return true;
  return has_option (get_variable ("JAVA_TOOL_OPTIONS="), starts)
         || has_option (get_variable ("_JAVA_OPTIONS="), starts);
}

/* Programs that embed Node may bring compiled code that holds only for V8's usual flags. */
static bool
is_plain_node (const char *path)
{
  const char *name = path, *rest;

  for (; *path != '\0'; path++)
    name = *path == '/' ? path + 1 : name;
  rest = strata_skip_prefix (name, "node");
  return rest != NULL && (*rest == '\0' || strata_skip_prefix (rest, "js") != NULL);
}

static PASSING int
start_node (int argc, char **argv, char **environment)
{
  /* With these, the user has asked V8 for a log or a map, relies on its flags, or forbids it to generate code. */
  static const char *const own_options[] = { "--prof ",
                                             "--prof-",
                                             "--log ",
                                             "--log-all",
                                             "--log-api",
                                             "--log-code",
                                             "--log-deopt",
                                             "--log-feedback",
                                             "--log-function",
                                             "--log-handles",
                                             "--log-ic",
                                             "--log-internal",
                                             "--log-maps",
                                             "--log-source",
                                             "--log-suspect",
                                             "--log-timer",
                                             "--logfile",
                                             "--ll-prof",
                                             "--perf-",
                                             "--build-snapshot",
                                             "--snapshot-blob",
                                             "--v8-options",
                                             "--experimental-sea-",
                                             "--build-sea",
                                             "--jitless",
                                             "--lite-mode",
                                             NULL };
  const char *version = get_v8_version ();

  if (is_recording () && strata_proc_number (&version) >= OLDEST_V8 && !node_has_option (argv, own_options)
      && make_map ())
    set_v8_flags ("--perf-basic-prof --interpreted-frames-native-stack --no-logfile-per-isolate --logfile=+");
  return node_main (argc, argv, environment);
}

/* V8 can take flags only once the program's constructors have run. */
WRAP_PASSING (int, __libc_start_main,
              (Main main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end))
{
  if (set_v8_flags != NULL && get_v8_version != NULL && argc > 0 && is_plain_node (argv[0]))
    {
      node_main = main;
      main = start_node;
    }
  return NEXT (__libc_start_main) (main, argc, argv, init, fini, loader_fini, stack_end);
}

#define LAUNCH_PARAMETERS                                                                                              \
  (int argc, char **argv, int n_tool_arguments, const char **tool_arguments, int n_paths, const char **paths,          \
   const char *version, const char *short_version, const char *program, const char *launcher, unsigned char is_tool,   \
   unsigned char has_wildcards, unsigned char is_windowed, int policy)

EXPORT PASSING int JLI_Launch LAUNCH_PARAMETERS;

/* The launcher's library may have been loaded late, and for its loader alone. */
static void *
find_launch (void)
{
  void *launch = find_next ("JLI_Launch");
  void *library = launch == NULL ? dlopen ("libjli.so", RTLD_LAZY | RTLD_NOLOAD) : NULL;

  return library != NULL ? dlsym (library, "JLI_Launch") : launch;
}

/* Every launcher of a JDK calls this. Tools such as javac pass an option on to Java if it starts with "-J". */
int JLI_Launch LAUNCH_PARAMETERS
{
  static char options[][40] = { "-J-XX:+PreserveFramePointer", "-J-XX:+UnlockDiagnosticVMOptions",
                                "-J-XX:+DumpPerfMapAtExit" };
  static const char *const printing[] = { "-XX:+PrintFlags", "-XX:+PrintVMOptions", "-XX:+PrintCommandLineFlags",
                                          NULL };
  static const char *const own_map_options[] = { "-XX:+DumpPerfMapAtExit", "-XX:-DumpPerfMapAtExit", NULL };
  int (*launch) LAUNCH_PARAMETERS = find_launch ();
  const char *digits = version;
  char **all = argv;

  if (is_recording () && argc > 1 && argc < MOST_JAVA_ARGUMENTS && strata_proc_number (&digits) >= OLDEST_JAVA
      && !java_has_option (argv, printing))
    {
      int n_options = !java_has_option (argv, own_map_options) && make_map () ? sizeof options / sizeof *options : 1;

      all = __builtin_alloca ((argc + n_options + 1) * sizeof *all);
      all[0] = argv[0];
      for (int i = 0; i < n_options; i++)
        all[1 + i] = options[i] + (is_tool ? 0 : sizeof "-J" - 1);
      strata_copy_bytes (all + 1 + n_options, argv + 1, argc * sizeof *all);
      argc += n_options;
    }
  return launch (argc, all, n_tool_arguments, tool_arguments, n_paths, paths, version, short_version, program, launcher,
                 is_tool, has_wildcards, is_windowed, policy);
}
