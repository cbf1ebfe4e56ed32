// Large tables on huge pages, where the system has them. They take fewer page faults to fill, and
// fewer look-ups of addresses to read at random.
#pragma once

#include <cstddef>
#include <vector>

namespace pyprobe {

inline constexpr std::size_t kHugePage = std::size_t{1} << 21;

// Aligned to a cache line at least. Below half a huge page, it is ordinary memory.
void* allocate_pages(std::size_t bytes);
void free_pages(void* memory, std::size_t bytes);

template <typename T>
struct PageAllocator {
    using value_type = T;

    PageAllocator() = default;
    template <typename Other>
    explicit PageAllocator(const PageAllocator<Other>&) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_pages(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) { free_pages(memory, count * sizeof(T)); }
    bool operator==(const PageAllocator&) const = default;
};

template <typename T>
using PagedVector = std::vector<T, PageAllocator<T>>;

}  // namespace pyprobe
