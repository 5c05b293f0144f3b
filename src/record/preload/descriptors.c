#include "record/preload/descriptors.h"

#include "record/channel/proc-text.h"
#include "record/preload/life.h"
#include "record/preload/send.h"

#include <errno.h>
#include <linux/fcntl.h>
#include <linux/limits.h>
#include <sys/socket.h>
#include <sys/stat.h>

/* Numbers that share an entry differ in these bits of its state. */
#define FD_SHIFT 40
/* Times of checks are kept in units of 1,024 ns. */
#define CHECK_SHIFT 10
#define CHECK_AFTER 50
#define USUAL_PATH 256
#define PROC_PATH_ROOM 40

static DescriptorEntry *
get_entry (int fd)
{
  return &process->descriptors[(unsigned) fd % N_DESCRIPTOR_ENTRIES];
}

Descriptor
peek_descriptor (int fd)
{
  Descriptor state = __atomic_load_n (&get_entry (fd)->state, __ATOMIC_ACQUIRE);

  return state >> FD_SHIFT == (unsigned) fd / N_DESCRIPTOR_ENTRIES ? state : 0;
}

void
forget_descriptors (unsigned first, unsigned last)
{
  for (uint64_t fd = first; fd <= last && fd - first < N_DESCRIPTOR_ENTRIES; fd++)
    if (get_entry ((int) fd)->state != 0 && (last - first >= N_DESCRIPTOR_ENTRIES || peek_descriptor ((int) fd) != 0))
      {
        uint64_t own = (get_entry ((int) fd)->state >> FD_SHIFT) * N_DESCRIPTOR_ENTRIES + fd % N_DESCRIPTOR_ENTRIES;

        if (own >= first && own <= last)
          get_entry ((int) fd)->state = 0;
      }
}

/* Writes the path of @fd's entry in @folder to the end of @room, and returns where it starts. */
static const char *
write_proc_path (const char *folder, unsigned fd, char room[PROC_PATH_ROOM])
{
  size_t length = measure_text (folder, PROC_PATH_ROOM);
  char *start = room + PROC_PATH_ROOM - 1;

  *start = '\0';
  do
    *--start = (char) ('0' + fd % 10);
  while ((fd /= 10) > 0);
  strata_copy_bytes (start - length, folder, length);
  return start - length;
}

/* Returns the length, which is @room if it does not fit, and 0 if the name is not known. */
static size_t
read_name (int fd, char *name, size_t room)
{
  char link[PROC_PATH_ROOM];
  long length;

  if (fd == AT_FDCWD)
    {
      length = SYSTEM_CALL (getcwd, name, room);
      return length > 0 ? (size_t) length - 1 : length == -ERANGE ? room : 0;
    }
  length = SYSTEM_CALL (readlinkat, AT_FDCWD, write_proc_path ("/proc/thread-self/fd/", fd, link), name, room);
  return length > 0 ? length : 0;
}

/* Returns the length, which is at least @room if it does not fit. */
static size_t
write_name (int fd, int directory, const char *path, char *name, size_t room)
{
  size_t length = fd >= 0 ? read_name (fd, name, room) : 0, path_length;

  if (length > 0 || path == NULL || path[0] == '\0')
    return length;
  if (path[0] != '/' && (length = read_name (directory, name, room)) > 0 && length < room)
    name[length++] = '/';
  path_length = measure_text (path, PATH_MAX);
  if (length + path_length < room)
    strata_copy_bytes (name + length, path, path_length);
  return length + path_length;
}

static void
send_name (const StrataDescriptorMessage *body, int directory, const char *path)
{
  for (size_t room = USUAL_PATH; room <= 4ul * PATH_MAX; room *= 8)
    {
      StrataMessage *message = begin_message (STRATA_MESSAGE_DESCRIPTOR, 0, sizeof *body, room, NULL);
      size_t length;

      if (message == NULL)
        return;
      length = write_name (body->fd, directory, path, get_text (message), room);
      if (length < room)
        {
          *(StrataDescriptorMessage *) get_body (message) = *body;
          get_text (message)[length] = '\0';
          send_message (message);
          return;
        }
      drop_message (message);
    }
}

static uint32_t
take_id (void)
{
  return __atomic_add_fetch (&channel->n_descriptors, 1, __ATOMIC_RELAXED);
}

/* Returns what tells the file from others, or 0 if @fd is not open. */
static NOINLINE uint32_t
identify (int fd, StrataDescriptorMessage *body)
{
  struct statx status;
  long result = fd >= 0 ? examine_file (fd, "", &status) : -EBADF;

  if (result != 0)
    return result != -EBADF;
  body->type = status.stx_mode & S_IFMT;
  body->is_unlinked = status.stx_nlink == 0;
  return (uint32_t) strata_hash_add (status.stx_ino,
                                     (uint64_t) status.stx_dev_major << 52 ^ (uint64_t) status.stx_dev_minor << 36)
         | 1;
}

/* Returns 0 unless @fd is an eventfd. */
static NOINLINE uint64_t
read_event_id (int fd)
{
  char path[PROC_PATH_ROOM], text[160] = "";
  const char *id;

  if (read_name (fd, text, sizeof text) != sizeof "anon_inode:[eventfd]" - 1
      || strata_skip_prefix (text, "anon_inode:[eventfd]") == NULL)
    return 0;
  send_counters ((int64_t) read_file (write_proc_path ("/proc/thread-self/fdinfo/", fd, path), text, sizeof text));
  id = strata_proc_find (text, "eventfd-id:");
  return *id != '\0' ? strata_proc_number (&id) + 1 : 0;
}

Descriptor
add_descriptor (int fd, int directory, const char *path)
{
  StrataDescriptorMessage body = { .fd = fd };
  uint32_t identity = identify (fd, &body);
  DescriptorEntry *entry = get_entry (fd);
  Descriptor descriptor;

  if (identity == 0)
    return 0;
  body.id = take_id ();
  body.event_id = body.type == 0 ? read_event_id (fd) : 0;
  send_name (&body, directory, path);
  descriptor = (uint64_t) (fd / N_DESCRIPTOR_ENTRIES) << FD_SHIFT | body.id
               | (S_ISREG (body.type) || S_ISBLK (body.type) ? DESCRIPTOR_IS_SEEKABLE : 0)
               | (S_ISSOCK (body.type) ? DESCRIPTOR_LACKS_ADDRESSES : 0);
  entry->identity = identity;
  entry->checked = get_time () >> CHECK_SHIFT;
  __atomic_store_n (&entry->state, descriptor, __ATOMIC_RELEASE);
  return descriptor;
}

Descriptor
find_descriptor (int fd, int64_t now)
{
  Descriptor descriptor = peek_descriptor (fd);
  DescriptorEntry *entry = get_entry (fd);
  uint32_t time = now >> CHECK_SHIFT, identity;
  StrataDescriptorMessage unused;

  if (descriptor == 0)
    return add_descriptor (fd, AT_FDCWD, NULL);
  /* Another thread may have checked it after @now. */
  if (time - entry->checked + CHECK_AFTER < 2 * CHECK_AFTER)
    return descriptor;
  entry->checked = time;
  identity = identify (fd, &unused);
  return identity == entry->identity || identity == 0 ? descriptor : add_descriptor (fd, AT_FDCWD, NULL);
}

uint32_t
name_path (int directory, const char *path)
{
  StrataDescriptorMessage body = { take_id (), -1 };

  send_name (&body, directory, path);
  return body.id;
}

void
describe_socket (int fd, Descriptor descriptor)
{
  StrataMessage *message = begin_message (STRATA_MESSAGE_SOCKET, get_time (), sizeof (StrataSocketMessage), 0, NULL);
  StrataSocketMessage *body;
  struct ucred peer = { 0 };
  socklen_t length = sizeof peer;

  if (message == NULL)
    return;
  body = get_body (message);
  body->lengths[0] = body->lengths[1] = sizeof body->addresses[0];
  if (SYSTEM_CALL (getsockname, fd, body->addresses[0], &body->lengths[0]) != 0)
    body->lengths[0] = 0;
  if (SYSTEM_CALL (getpeername, fd, body->addresses[1], &body->lengths[1]) != 0)
    body->lengths[1] = 0;
  SYSTEM_CALL (getsockopt, fd, SOL_SOCKET, SO_PEERCRED, &peer, &length);
  body->descriptor = DESCRIPTOR_ID (descriptor);
  body->peer_pid = peer.pid;
  send_message (message);
  __atomic_compare_exchange_n (&get_entry (fd)->state, &descriptor, descriptor & ~DESCRIPTOR_LACKS_ADDRESSES, false,
                               __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}
