/* Runs enter() of libraries: loader HOW FILE... Each is first moved to one path, or copied into memory. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  for (int i = 2; i < argc; i++)
    {
      int memory = strcmp (argv[1], "memory") == 0 ? memfd_create ("plugin", 0) : -1;
      char path[64] = "./plugin.so";
      void *plugin;

      if (memory >= 0)
        {
          sendfile (memory, open (argv[i], O_RDONLY), NULL, 1 << 30);
          snprintf (path, sizeof path, "/proc/self/fd/%d", memory);
        }
      else
        rename (argv[i], path);
      plugin = dlopen (path, RTLD_NOW | (strcmp (argv[1], "deep") == 0 ? RTLD_DEEPBIND : 0));
      if (plugin == NULL)
        return 1;
      close (memory);
      ((void (*) (void)) dlsym (plugin, "enter")) ();
      dlclose (plugin);
    }
  return 0;
}
