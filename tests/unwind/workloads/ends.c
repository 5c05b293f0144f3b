/* Stops at a breakpoint on each kind of stack. There, rax holds a return address that the stack must have. */
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <ucontext.h>

static void *volatile outer_return;

static __attribute__ ((noinline)) void
stop (void)
{
  __asm__ volatile("int3" ::"a"(outer_return) : "memory");
}

static __attribute__ ((noinline)) void
note_and_stop (void)
{
  outer_return = __builtin_return_address (0);
  stop ();
  outer_return = NULL;
}

static __attribute__ ((constructor)) void
construct (void)
{
  note_and_stop ();
}

static void
handle (int number)
{
  stop ();
}

static __attribute__ ((noinline)) void
note_and_raise (void)
{
  outer_return = __builtin_return_address (0);
  (void) raise (SIGUSR1);
  outer_return = NULL;
}

static void *
run_thread (void *unused)
{
  note_and_stop ();
  return NULL;
}

int
main (void)
{
  pthread_t thread;

  note_and_stop ();
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = handle }, NULL);
  note_and_raise ();
  pthread_create (&thread, NULL, run_thread, NULL);
  pthread_join (thread, NULL);
#ifdef __GLIBC__
  static char stack[65536];
  static ucontext_t home, away;

  getcontext (&away);
  away.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
  away.uc_link = &home;
  makecontext (&away, note_and_stop, 0);
  swapcontext (&home, &away);
#endif
  return 0;
}
