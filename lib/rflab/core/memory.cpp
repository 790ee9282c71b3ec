#include "rflab/core/memory.hpp"

#include <sys/mman.h>

#include <memory>
#include <tuple>

namespace rflab {

void prefer_huge_pages(std::span<const std::byte> memory) {
  constexpr std::size_t page = 1U << 21U;
  void* start = const_cast<std::byte*>(memory.data());
  std::size_t room = memory.size();
  if (std::align(page, page, start, room) != nullptr)
    std::ignore = madvise(start, room / page * page, MADV_HUGEPAGE);  // a hint
}

}  // namespace rflab
