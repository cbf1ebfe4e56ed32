#include "support/pages.hpp"

#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace pyprobe {

namespace {

constexpr std::size_t kCacheLine = 64;

std::size_t alignment_of(std::size_t bytes) {
    return bytes < kHugePage / 2 ? kCacheLine : kHugePage;
}

}  // namespace

void* allocate_pages(std::size_t bytes) {
    const std::size_t alignment = alignment_of(bytes);
    const std::size_t size = (bytes + alignment - 1) / alignment * alignment;
    void* memory = ::operator new(size, std::align_val_t{alignment});
#if defined(MADV_HUGEPAGE)
    // Only advice: where it is refused, the memory has ordinary pages.
    if (alignment == kHugePage) madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

void free_pages(void* memory, std::size_t bytes) {
    ::operator delete(memory, std::align_val_t{alignment_of(bytes)});
}

}  // namespace pyprobe
