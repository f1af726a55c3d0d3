#include "heap/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

#include "heap/world.h"

namespace shinku::heap {

namespace {

// The first two numbers of a file. What is missing, "max" or negative reads as infinity.
std::pair<double, double> read_numbers(const std::string& path) {
  double first = -1;
  double second = -1;
  if (FILE* file = std::fopen(path.c_str(), "re")) {
    [[maybe_unused]] int count = std::fscanf(file, "%lf %lf", &first, &second);
    std::fclose(file);
  }
  return {first < 0 ? INFINITY : first, second < 0 ? INFINITY : second};
}

// The least that `read` finds in the process's control groups and those above them. The controller is that of
// cgroup v1, or empty for v2.
double least_in_groups(const std::string& controller, double (*read)(const std::string& folder)) {
  double least = INFINITY;
  FILE* groups = std::fopen("/proc/self/cgroup", "re");
  if (!groups) return least;
  for (char buffer[4096]; std::fgets(buffer, sizeof buffer, groups);) {
    std::string line = buffer;
    size_t names = line.find(':') + 1;
    size_t path = line.find(':', names) + 1;
    if (("," + line.substr(names, path - names - 1) + ",").find("," + controller + ",") == std::string::npos) continue;
    for (std::string group = line.substr(path, line.size() - path - 1);; group.resize(group.rfind('/'))) {
      least = std::min(least, read("/sys/fs/cgroup/" + controller + group + "/"));
      if (!group.starts_with('/')) break;
    }
  }
  std::fclose(groups);
  return least;
}

double processor_quota() {
  auto of_version_2 = [](const std::string& folder) {
    auto [quota, period] = read_numbers(folder + "cpu.max");
    return std::isinf(quota) ? quota : quota / period;
  };
  auto of_version_1 = [](const std::string& folder) {
    double quota = read_numbers(folder + "cpu.cfs_quota_us").first;
    return std::isinf(quota) ? quota : quota / read_numbers(folder + "cpu.cfs_period_us").first;
  };
  return std::min(least_in_groups("", of_version_2), least_in_groups("cpu", of_version_1));
}

}  // namespace

size_t processor_count() {
  static const size_t count = [] {
    cpu_set_t allowed;
    double count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return static_cast<size_t>(std::clamp(std::ceil(processor_quota()), 1.0, count));
  }();
  return count;
}

size_t memory_limit() {
  static const size_t bytes = [] {
    struct sysinfo machine {};
    sysinfo(&machine);
    auto of_version_2 = [](const std::string& folder) { return read_numbers(folder + "memory.max").first; };
    auto of_version_1 = [](const std::string& folder) { return read_numbers(folder + "memory.limit_in_bytes").first; };
    return static_cast<size_t>(std::min({static_cast<double>((machine.totalram + machine.totalswap) * machine.mem_unit),
                                         least_in_groups("", of_version_2), least_in_groups("memory", of_version_1)}));
  }();
  return bytes;
}

size_t memory_target() {
  static const size_t bytes = [] {
    auto of_version_2 = [](const std::string& folder) { return read_numbers(folder + "memory.high").first; };
    return static_cast<size_t>(std::min(static_cast<double>(memory_limit()), least_in_groups("", of_version_2)));
  }();
  return bytes;
}

size_t resident_bytes() {
  size_t pages = 0;
  size_t of_files = 0;
  if (FILE* file = std::fopen("/proc/self/statm", "re")) {
    [[maybe_unused]] int count = std::fscanf(file, "%*u %zu %zu", &pages, &of_files);
    std::fclose(file);
  }
  return (pages - of_files) * getpagesize();
}

bool may_refuse_memory() {
  constexpr int strict_accounting = 2;
  static const bool is_strict = read_numbers("/proc/sys/vm/overcommit_memory").first == strict_accounting;
  return is_strict || address_space_limit() != SIZE_MAX;
}

size_t address_space_limit() {
  rlimit whole{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &whole);
  getrlimit(RLIMIT_DATA, &data);
  return std::min(whole.rlim_cur, data.rlim_cur);
}

}  // namespace shinku::heap
