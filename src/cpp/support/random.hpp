// xoshiro256++ (Blackman and Vigna, 2021), seeded through SplitMix64 as its authors advise.
#pragma once

#include <array>
#include <bit>

#include "support/words.hpp"

namespace pyprobe {

class Random {
  public:
    // Each stream of a seed starts from its own four outputs of one SplitMix64 sequence.
    Random(Word seed, Word stream) {
        Word counter = mix(seed + kGolden) + 4 * stream * kGolden;
        for (Word& word : state_) word = mix(counter += kGolden);
    }

    Word next() {
        auto& [a, b, c, d] = state_;
        const Word result = std::rotl(a + d, 23) + a;
        const Word shifted = b << 17;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = std::rotl(d, 45);
        return result;
    }

    // Uniform on [0, bound) without bias, by multiplying and rejecting (Lemire, 2019).
    Word below(Word bound) {
        DoubleWord product = multiply(next(), bound);
        if (product.low < bound) {
            const Word uneven = (0 - bound) % bound;
            while (product.low < uneven) product = multiply(next(), bound);
        }
        return product.high;
    }

  private:
    static constexpr Word kGolden = 0x9e3779b97f4a7c15;

    static Word mix(Word value) {
        value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
        value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
        return value ^ (value >> 31);
    }

    std::array<Word, 4> state_{};
};

}  // namespace pyprobe
