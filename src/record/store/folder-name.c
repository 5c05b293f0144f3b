#include "record/store/folder-name.h"

#include "base/input.h"
#include "format/observations.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char *
find_stem (const char *wanted, const char *program)
{
  char *stem = wanted != NULL ? g_strdup (wanted) : g_path_get_basename (program);
  gsize length = strlen (stem);

  while (length > 1 && stem[length - 1] == '/')
    stem[--length] = '\0';
  if (g_str_has_suffix (stem, ".er"))
    stem[length - strlen (".er")] = '\0';
  return stem;
}

/* Returns 0 or an errno, which is EEXIST if the name is taken. */
typedef int (*Claim) (const char *path, gconstpointer data);

static char *
claim_first_free (const char *wanted, const char *program, Claim claim, gconstpointer data, GError **error)
{
  g_autofree char *stem = find_stem (wanted, program);

  for (guint number = wanted != NULL ? 0 : 1;; number++)
    {
      g_autofree char *path = number > 0 ? g_strdup_printf ("%s.%u.er", stem, number) : g_strconcat (stem, ".er", NULL);
      int code = claim (path, data);

      if (code == 0)
        return g_steal_pointer (&path);
      if (code != EEXIST)
        {
          g_autofree char *shown = g_filename_display_name (path);

          g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), _ ("Cannot make “%s”: %s."), shown,
                       g_strerror (code));
          return NULL;
        }
    }
}

static int
make_folder (const char *path, gconstpointer unused)
{
  return mkdir (path, 0700) == 0 ? 0 : errno;
}

char *
strata_make_recording_folder (const char *wanted, const char *program, GError **error)
{
  return claim_first_free (wanted, program, make_folder, NULL, error);
}

/* The folder appears together with its file, so that no other rank can find it empty and take it for a stranger's.
 * Renaming is atomic on shared file systems too, and fails if another rank was first. */
static int
make_job_folder (const char *path, const char *contents, gboolean *is_first)
{
  g_autofree char *partial = g_strconcat (path, ".XXXXXX", NULL);

  if (g_mkdtemp (partial) == NULL)
    return errno;

  g_autofree char *file = g_build_filename (partial, STRATA_JOB_FILE, NULL);
  *is_first = g_file_set_contents_full (file, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL)
              && rename (partial, path) == 0;
  if (*is_first)
    return 0;

  int code = errno;
  unlink (file);
  rmdir (partial);
  return code == ENOTEMPTY || code == EEXIST || code == ENOTDIR ? 0 : code != 0 ? code : EIO;
}

typedef struct
{
  const char *contents; /* of the job's file */
  guint rank;
  gboolean *is_first;
} Member;

static char *
dup_rank_path (const char *job, guint rank)
{
  return g_strdup_printf ("%s/" STRATA_RANK_PREFIX "%u", job, rank);
}

/* If this rank is there already, the folder is that of an earlier run that only looks the same. */
static int
join_job (const char *path, gconstpointer data)
{
  const Member *member = data;
  g_autofree char *file = g_build_filename (path, STRATA_JOB_FILE, NULL);
  g_autofree char *own = dup_rank_path (path, member->rank);
  struct stat status;
  int code = lstat (path, &status) != 0 ? make_job_folder (path, member->contents, member->is_first) : 0;
  g_autoptr (GBytes) found = code == 0 ? strata_input_load (file, strlen (member->contents), NULL) : NULL;

  if (code != 0)
    return code;
  return found != NULL && g_strcmp0 (g_bytes_get_data (found, NULL), member->contents) == 0 ? make_folder (own, NULL)
                                                                                            : EEXIST;
}

char *
strata_make_rank_folder (const char *wanted, const char *program, const char *job, guint rank, char **job_path,
                         gboolean *is_first, GError **error)
{
  g_autofree char *contents = g_strconcat (STRATA_JOB_MAGIC, job, NULL);

  *is_first = FALSE;
  *job_path = claim_first_free (wanted, program, join_job, &(Member){ contents, rank, is_first }, error);
  return *job_path != NULL ? dup_rank_path (*job_path, rank) : NULL;
}

static char *
dup_mark_path (const char *job, guint rank)
{
  return g_strdup_printf ("%s/" STRATA_RANK_PREFIX "%u/" STRATA_NOT_STARTED_FILE, job, rank);
}

/* The folder stays, or this rank of the next run could take the place. */
void
strata_give_up_rank_folder (const char *job_path, guint rank, guint n_ranks)
{
  g_autofree char *own = dup_mark_path (job_path, rank);
  g_autofree char *file = g_build_filename (job_path, STRATA_JOB_FILE, NULL);

  if (!g_file_set_contents_full (own, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, NULL) || n_ranks == 0)
    return;
  for (guint i = n_ranks; i-- > 0;)
    {
      g_autofree char *mark = dup_mark_path (job_path, i);

      if (access (mark, F_OK) != 0)
        return;
    }
  for (guint i = 0; i < n_ranks; i++)
    {
      g_autofree char *mark = dup_mark_path (job_path, i);
      g_autofree char *folder = dup_rank_path (job_path, i);

      unlink (mark);
      rmdir (folder);
    }
  unlink (file);
  rmdir (job_path);
}
