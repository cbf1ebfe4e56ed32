// Memory that is taken in pieces and given back all at once.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "support/pages.hpp"
#include "support/words.hpp"

namespace pyprobe::slots::merge {

class Slabs {
  public:
    // The words are not cleared, and last until clear().
    Word* take(std::size_t words) {
        if (words > left_) add_slab(words);
        left_ -= words;
        return std::exchange(next_, next_ + words);
    }

    void clear() { *this = {}; }

  private:
    // Slabs double from here, so that a small game touches no huge page.
    static constexpr std::size_t kLeastBytes = std::size_t{1} << 14;

    struct Free {
        std::size_t bytes;
        void operator()(Word* slab) const { free_pages(slab, bytes); }
    };

    void add_slab(std::size_t words) {
        std::size_t bytes = slabs_.empty() ? kLeastBytes : 2 * slabs_.back().get_deleter().bytes;
        if (bytes >= kHugePage / 2) bytes = kHugePage;
        bytes = std::max(bytes, words * sizeof(Word));
        std::unique_ptr<Word, Free> slab(static_cast<Word*>(allocate_pages(bytes)), {bytes});
        next_ = slabs_.emplace_back(std::move(slab)).get();
        left_ = bytes / sizeof(Word);
    }

    std::vector<std::unique_ptr<Word, Free>> slabs_;
    Word* next_ = nullptr;
    std::size_t left_ = 0;
};

}  // namespace pyprobe::slots::merge
