// Loaded into an engine's process, this puts its monotonic clock ahead by the seconds in the file that
// CLOCK_FILE names. Go reads its clock in another way, and so only the native libraries see the jump.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static volatile int *ahead;

__attribute__((constructor)) static void start(void) {
  ahead = mmap(NULL, sizeof *ahead, PROT_READ, MAP_SHARED, open(getenv("CLOCK_FILE"), O_RDONLY | O_CLOEXEC), 0);
  unsetenv("LD_PRELOAD");
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  static int (*real)(clockid_t, struct timespec *);
  if (!real) real = dlsym(RTLD_NEXT, "clock_gettime");
  int failed = real(clock, time);
  if (clock == CLOCK_MONOTONIC && ahead) time->tv_sec += *ahead;
  return failed;
}
