// The outputs of one stream that `fair_word` accepts, a batch at a time.
#pragma once

#include <vector>

#include "slots/screen/column_filter.hpp"
#include "support/random.hpp"

namespace pyprobe::slots::simulation {

// With AVX-512 it draws eight stretches of the stream side by side, and so runs ahead of the words
// that are taken. Nothing else may then draw from that stream.
class FairWords {
  public:
    // `uneven` is 2⁶⁴ mod product.
    FairWords(Word product, Word uneven, Simd simd)
        : product_(product), uneven_(uneven), simd_(simd) {}

    // For another stream.
    void restart() { next_ = end_ = taken_ = 0; }

    // At most a batch of words. A whole batch can be read there, until the next call.
    const Word* take(Random& random, std::size_t wanted);

  private:
    void draw_ahead(Random& random);

    Word product_;
    Word uneven_;
    Simd simd_;
    std::size_t taken_ = 0;
    PerSpin<Word> batch_{};
    std::vector<Word> ahead_;
    std::size_t next_ = 0;  // Those of `ahead_` from here up to `end_` are still to be taken.
    std::size_t end_ = 0;
};

}  // namespace pyprobe::slots::simulation
