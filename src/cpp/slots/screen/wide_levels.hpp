// The AVX-512 twin of Levels, for the spins of a batch: a byte for each position of a screen.
#pragma once

#include "slots/screen/avx512.hpp"
#include "slots/screen/column_filter.hpp"

#if PYPROBE_HAS_AVX2
namespace pyprobe::slots::avx512 {

class WideLevels {
  public:
    // One permutation must look up each byte of the factors, which are then added up.
    static bool suit(const SpinTables& tables) {
        return tables.cell_combine == Combine::kSum && tables.cell_steps.size() <= kLanes &&
               std::ranges::max(tables.cell_steps) <= UINT16_MAX;
    }

    explicit WideLevels(const std::vector<Word>& steps)
        : highest_(bytes_of([&](std::size_t) { return steps.size() - 1; })) {
        for (std::size_t level = 0; level < steps.size(); ++level) {
            const Word factor = steps[level] > 1 ? steps[level] : 0;
            low_bytes_[level] = static_cast<std::uint8_t>(factor);
            high_bytes_[level] = static_cast<std::uint8_t>(factor >> 8);
        }
    }

    void clear() { levels_.fill({}); }

    PYPROBE_AVX512 void raise(std::size_t spin, Word cells) {
        const __m512i levels = load(&levels_[spin]);
        const Word rising = _mm512_mask_cmplt_epu8_mask(cells, levels, load(&highest_));
        store(&levels_[spin], _mm512_mask_add_epi8(levels, rising, levels, _mm512_set1_epi8(1)));
    }

    PYPROBE_AVX512 Word multiplier(std::size_t spin, Word cells) const {
        const auto sums_by_reel = [&](const Bytes& bytes) PYPROBE_AVX512 {
            return _mm512_sad_epu8(
                _mm512_maskz_permutexvar_epi8(cells, load(&levels_[spin]), load(&bytes)),
                __m512i{});
        };
        const Sets sums = as_sets(sums_by_reel(low_bytes_) + (sums_by_reel(high_bytes_) << 8));
        Word sum = 0;
        for (std::size_t reel = 0; reel < 8; ++reel) sum += sums.words[reel];
        return std::max<Word>(sum, 1);
    }

  private:
    PerSpin<Bytes> levels_{};
    Bytes highest_;
    Bytes low_bytes_{};
    Bytes high_bytes_{};
};

}  // namespace pyprobe::slots::avx512
#endif
