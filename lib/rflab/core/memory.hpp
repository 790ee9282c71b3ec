#pragma once

#include <span>

namespace rflab {

/// For fresh memory that is about to be filled. In small pages that takes longer than most of what
/// is computed into it.
void prefer_huge_pages(std::span<const std::byte> memory);

template <class Container>
void prefer_huge_pages_for(const Container& array) {
  prefer_huge_pages(std::as_bytes(std::span(array.data(), array.size())));
}

}  // namespace rflab
