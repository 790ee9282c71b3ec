// Files and directories that must not outlive the process, however it ends.
#include <semaphore.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <atomic>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <mutex>
#include <set>
#include <thread>

#include "rflab/core/error.hpp"
#include "rflab/io/file_descriptor.hpp"
#include "rflab/io/files.hpp"

namespace rflab {
namespace fs = std::filesystem;
namespace {

/// A temporary is created and committed only under `mutex`.
struct TemporaryRegistry {
  std::mutex mutex;
  std::set<Path> paths, cleaned_directories;
  std::function<void()> cleanup;  // of the SignalCleanup, if there is one
  sem_t signal_semaphore{};
  std::atomic<int> signal_number = 0;
};

TemporaryRegistry& get_temporaries() {
  static auto* const registry =
      new TemporaryRegistry;  // never destroyed: a signal may come at exit
  return *registry;
}

void remove_temporary(const Path& path) {
  std::error_code ignored;  // a destructor cannot report it
  fs::remove_all(path, ignored);
  const std::scoped_lock lock(get_temporaries().mutex);
  get_temporaries().paths.erase(path);
}

/// A temporary file is named PREFIX PID-SERIAL.part. The prefix identifies this boot of this host
/// and the PID namespace, within which a PID can be tested. Without /proc it is unique.
const std::string& get_part_file_prefix() {
  static const std::string prefix = [] {
    std::error_code error;
    std::string scope;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> scope;
    const Path pid_namespace = fs::read_symlink("/proc/self/ns/pid", error);
    if (scope.empty() || error) scope = std::format("{}", std::chrono::system_clock::now());
    return std::format("{}{:.12}-", TemporaryDirectory::prefix,
                       compute_checksum(scope + pid_namespace.string()));
  }();
  return prefix;
}

bool is_abandoned_part_file(const Path& file) {
  constexpr std::chrono::days max_age_on_other_host{30};
  const std::string name = file.filename(), &prefix = get_part_file_prefix();
  if (!name.starts_with(TemporaryDirectory::prefix) || !name.ends_with(".part")) return false;
  if (name.starts_with(prefix)) {
    pid_t id = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), id);
    return id > 0 && kill(id, 0) != 0 && errno == ESRCH;
  }
  std::error_code error;
  const auto modified = fs::last_write_time(file, error);
  return !error && modified < fs::file_time_type::clock::now() - max_age_on_other_host;
}

void remove_abandoned_part_files(const Path& directory) {
  std::error_code ignored;  // a directory may be writable but not readable, a file another user's
  for (const auto& entry : fs::directory_iterator(directory, ignored)) {
    if (is_abandoned_part_file(entry.path())) fs::remove(entry.path(), ignored);
  }
}

/// The file that a write to `path` creates or changes, even through a dangling link.
Path resolve_links(Path path) {
  std::error_code ignored;
  for (int links = 0; links < 40 && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::absolute(path);  // not canonical(), which throws if another process removes the file
}

/// Copies owner, group, ACL and mode, as far as the file system allows. Access never widens: if the
/// group or the ACL cannot be set, the group bits, which also mask the ACL, are cleared.
void copy_permissions(const Path& source, int descriptor, mode_t added_mode = 0) {
  struct stat status{};
  if (stat(source.c_str(), &status) != 0) {
    if (errno == ENOENT) return;
    check_error_number(errno, "stat");
  }
  const bool has_group = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                         fchown(descriptor, -1, status.st_gid) == 0;
  constexpr const char* acl_name = "system.posix_acl_access";
  const auto is_acl_absent = [] { return errno == ENODATA || errno == ENOTSUP || errno == ENOENT; };
  std::vector<char> acl(1U << 16U);  // the largest extended attribute
  const ssize_t size = getxattr(source.c_str(), acl_name, acl.data(), acl.size());
  const bool has_acl =
      size >= 0 ? fsetxattr(descriptor, acl_name, acl.data(), size, 0) == 0
                : is_acl_absent() && (fremovexattr(descriptor, acl_name) == 0 || is_acl_absent());
  // FAT and some network file systems have no modes.
  if (fchmod(descriptor, (status.st_mode & (has_group && has_acl ? 0777 : 0707)) | added_mode) !=
          0 &&
      errno != EPERM && errno != ENOTSUP && errno != ENOSYS) {
    check_error_number(errno, "fchmod");
  }
}

void with_write_errors(const Path& destination, const auto& work) try {
  work();
} catch (const std::system_error& error) {
  refuse("{}: cannot write it: {}", destination.string(), error.code().message());
}

void write_bytes(const Path& path, int flags, std::string_view bytes) {
  FileDescriptor file(path, O_WRONLY | flags);
  while (!bytes.empty()) {
    bytes.remove_prefix(check_system_call(
        TEMP_FAILURE_RETRY(write(file.get(), bytes.data(), bytes.size())), "write"));
  }
  file.close();
}

[[noreturn]] void clean_up_after_signal() {
  TemporaryRegistry& registry = get_temporaries();
  while (sem_wait(&registry.signal_semaphore) != 0) continue;  // EINTR
  registry.mutex.lock();  // never unlocked: no other thread may create or commit a temporary
  try {
    if (registry.cleanup) registry.cleanup();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): stderr may be the broken pipe
  }
  for (const Path& path : registry.paths) {
    // Renamed first, so that no thread adds files to a directory while it is being emptied.
    const Path renamed = Path(path).concat("-removed");
    std::error_code error;
    fs::rename(path, renamed, error);
    fs::remove_all(error ? path : renamed, error);
  }
  const int number = registry.signal_number;
  if (std::signal(number, SIG_DFL) != SIG_ERR) std::ignore = std::raise(number);
  _exit(128 + number);  // PID 1 of a container ignores a signal that has no handler
}

}  // namespace

AtomicFileWriter::AtomicFileWriter(Path destination, Durability durability)
    : destination_(std::move(destination)),
      target_(resolve_links(destination_)),
      durability_(durability) {
  const fs::file_status status = fs::status(target_);
  require(!exists(status) || is_regular_file(status), "{}: cannot write it: it is {}",
          destination_.string(), is_directory(status) ? "a folder" : "not an ordinary file");
  TemporaryRegistry& registry = get_temporaries();
  const std::scoped_lock lock(registry.mutex);
  if (registry.cleaned_directories.insert(target_.parent_path()).second)
    remove_abandoned_part_files(target_.parent_path());
  static unsigned serial = 0;
  with_write_errors(destination_, [&] {
    do {
      temporary_ = target_.parent_path() /
                   std::format("{}{}-{}.part", get_part_file_prefix(), getpid(), serial++);
    } while (fs::exists(temporary_));
    // A replacement is private until it has the target's permissions. They are copied now too,
    // since the target may be gone by commit().
    FileDescriptor file(temporary_, O_WRONLY | O_CREAT | O_EXCL, exists(status) ? 0600 : 0666);
    copy_permissions(target_, file.get(), S_IRUSR | S_IWUSR);
    file.close();
  });
  registry.paths.insert(temporary_);
}

AtomicFileWriter::~AtomicFileWriter() { remove_temporary(temporary_); }

void AtomicFileWriter::write(std::string_view bytes) const {
  with_write_errors(destination_, [&] { write_bytes(temporary_, O_TRUNC, bytes); });
}

void AtomicFileWriter::append(std::string_view bytes) const {
  with_write_errors(destination_, [&] { write_bytes(temporary_, O_APPEND, bytes); });
  start_writeback();
}

void AtomicFileWriter::start_writeback() const {
  constexpr std::uintmax_t min_file_bytes = 8U << 20U;
  with_write_errors(destination_, [&] {
    if (durability_ == Durability::unflushed || file_size(temporary_) < min_file_bytes) return;
    const FileDescriptor file(temporary_, O_WRONLY);
    // A hint. The fsync in commit() reports a failed transfer.
    std::ignore = sync_file_range(file.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
  });
}

void AtomicFileWriter::commit() const {
  with_write_errors(destination_, [&] {
    FileDescriptor file(temporary_, O_WRONLY);
    copy_permissions(target_, file.get());
    // EINVAL: the file system has no fsync.
    if (durability_ == Durability::flushed && fsync(file.get()) != 0 && errno != EINVAL)
      check_error_number(errno, "fsync");
    file.close();
    const std::scoped_lock lock(get_temporaries().mutex);
    fs::rename(temporary_, target_);
  });
}

void write_file(const Path& path, std::string_view bytes, Durability durability) {
  const AtomicFileWriter file(path, durability);
  file.write(bytes);
  file.commit();
}

TemporaryDirectory::TemporaryDirectory(const Path& parent) {
  std::string name = fs::absolute(parent / std::format("{}XXXXXX", prefix));
  const std::scoped_lock lock(get_temporaries().mutex);
  if (!mkdtemp(name.data())) refuse("{}: cannot write there: {}", parent.string(), strerror(errno));
  get_temporaries().paths.insert(path_ = name);
}

TemporaryDirectory::~TemporaryDirectory() { remove_temporary(path_); }

SignalCleanup::SignalCleanup(std::function<void()> action) {
  const std::scoped_lock lock(get_temporaries().mutex);
  get_temporaries().cleanup = std::move(action);
}

SignalCleanup::~SignalCleanup() {
  const std::scoped_lock lock(get_temporaries().mutex);
  get_temporaries().cleanup = nullptr;
}

void remove_temporaries_on_signals() {
  check_system_call(sem_init(&get_temporaries().signal_semaphore, 0, 0), "sem_init");
  std::thread(clean_up_after_signal).detach();
  // Few calls are async-signal-safe, so the handler only wakes that thread.
  struct sigaction action{};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int number) {
    int none = 0;
    if (get_temporaries().signal_number.compare_exchange_strong(none, number))
      std::ignore = sem_post(&get_temporaries().signal_semaphore);  // one post cannot overflow
  };
  // Batch schedulers send the last three at a job's time limit.
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU, SIGUSR1, SIGUSR2}) {
    struct sigaction inherited{};
    check_system_call(sigaction(number, nullptr, &inherited), "sigaction");
    if (inherited.sa_handler != SIG_IGN)  // as under nohup
      check_system_call(sigaction(number, &action, nullptr), "sigaction");
  }
}

void block_if_signalled() {
  while (get_temporaries().signal_number != 0) std::this_thread::sleep_for(std::chrono::hours(1));
}

}  // namespace rflab
