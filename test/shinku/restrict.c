/* Runs a command on a stricter machine: restrict no-executable-memory|no-close-range COMMAND... */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))

/* The call fails if its third argument has any of the bits. */
static int refuse(int call, unsigned bits, int error) {
  struct sock_filter steps[] = {LOAD(nr),
                                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
                                LOAD(args[2]),
                                BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int main(int count, char** arguments) {
  if (count < 3) return 2;
  /* The first is what PR_SET_MDWE does, from Linux 6.3 on. */
  int failed = strcmp(arguments[1], "no-executable-memory") == 0 ? refuse(SYS_mprotect, PROT_EXEC, EACCES)
                                                                 : refuse(SYS_close_range, ~0U, ENOSYS);
  if (!failed) execv(arguments[2], arguments + 2);
  perror("restrict");
  return 1;
}
