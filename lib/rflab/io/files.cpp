#include "rflab/io/files.hpp"

#include <openssl/evp.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/io/file_descriptor.hpp"

namespace rflab {
namespace {

void read_chunks(const Path& path, const auto& consume) try {
  const FileDescriptor file(path, O_RDONLY);
  std::vector<char> buffer(1U << 16U);
  while (const ssize_t size = check_system_call(
             TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size())), "read")) {
    consume(std::string_view(buffer.data(), size));
  }
} catch (const std::system_error& error) {
  refuse("{}: cannot read it: {}", path.string(), error.code().message());
}

/// The SHA-256 of the chunks that produce(consume) passes to `consume`.
std::string hash_chunks(const auto& produce) {
  const auto check_status = [](int status) {
    if (status != 1) throw Failure("OpenSSL could not compute a SHA-256 digest");
  };
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!state) throw std::bad_alloc();
  check_status(EVP_DigestInit(state.get(), EVP_sha256()));
  produce([&](std::string_view chunk) {
    check_status(EVP_DigestUpdate(state.get(), chunk.data(), chunk.size()));
  });
  std::array<unsigned char, 32> digest{};
  check_status(EVP_DigestFinal(state.get(), digest.data(), nullptr));
  return joined(digest, "", "{:02x}");
}

}  // namespace

std::string read_file(const Path& path) {
  std::string bytes;
  read_chunks(path, [&](std::string_view chunk) { bytes += chunk; });
  return bytes;
}

std::string compute_checksum(std::string_view bytes) {
  return hash_chunks([&](const auto& consume) { consume(bytes); });
}

std::string file_checksum(const Path& path) {
  return hash_chunks([&](const auto& consume) { read_chunks(path, consume); });
}

void require_readable(const Path& path) {
  if (access(path.c_str(), R_OK) != 0) {
    refuse("{}: {}", path.string(), errno == ENOENT ? "no such file" : std::strerror(errno));
  }
  require(is_regular_file(path), "{}: not an ordinary file", path.string());
  require(!is_empty(path), "{}: the file is empty", path.string());
}

std::string get_extension(const Path& path) {
  std::string ending = path.extension();
  for (char& letter : ending) letter = std::tolower(letter, std::locale::classic());
  return ending;
}

MappedFile::MappedFile(const Path& path) try {
  const FileDescriptor file(path, O_RDONLY);
  struct stat status{};
  check_system_call(fstat(file.get(), &status), "fstat");
  size_ = status.st_size;
  if (size_ == 0) return;
  data_ = static_cast<char*>(mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.get(), 0));
  if (data_ == MAP_FAILED) check_error_number(errno, "mmap");
} catch (const std::system_error& error) {
  refuse("cannot read it: {}", error.code().message());
}

MappedFile::~MappedFile() {
  if (size_ > 0) std::ignore = munmap(data_, size_);  // fails only for an invalid range
}

void MappedFile::release() const {
  std::ignore = madvise(data_, size_, MADV_DONTNEED);  // a hint: the pages may stay resident
}

}  // namespace rflab
