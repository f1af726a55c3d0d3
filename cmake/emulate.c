/* bin/shinku of a cross build: a program for the host, which runs the real one beside it under EMULATOR. Whatever
   starts Ruby by its path then works, though the kernel knows nothing of the other processor. A shell script would
   change the environment. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int count, char** arguments) {
  char program[PATH_MAX + sizeof SUFFIX] = "";
  if (readlink("/proc/self/exe", program, PATH_MAX) > 0) {
    strcat(program, SUFFIX);
    char* command[count + 4];
    memcpy(command, (char*[]){EMULATOR, "-0", arguments[0], program}, 4 * sizeof *command);
    memcpy(command + 4, arguments + 1, count * sizeof *command);
    execv(EMULATOR, command);
  }
  perror(EMULATOR);
  return 127;
}
