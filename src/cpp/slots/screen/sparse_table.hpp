#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>

namespace pyprobe::slots {

// A table of zeros whose untouched pages take no memory. It is false if there is no room for it.
class SparseTable {
  public:
    static constexpr unsigned kMostBits = 25;

    SparseTable() = default;
    explicit SparseTable(std::size_t size)
        : entries_(static_cast<std::uint16_t*>(std::calloc(size, sizeof(std::uint16_t)))) {}

    explicit operator bool() const { return entries_ != nullptr; }
    std::uint16_t* data() const { return entries_.get(); }

  private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };

    std::unique_ptr<std::uint16_t, Free> entries_;
};

}  // namespace pyprobe::slots
