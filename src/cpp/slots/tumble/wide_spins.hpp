// The spins of the wide player, a byte lane each, and the queue that keeps its registers full.
#pragma once

#include <utility>

#include "slots/screen/avx512.hpp"

#if PYPROBE_HAS_AVX2
namespace pyprobe::slots::tumble::wide {

using avx512::Bytes;
using avx512::bytes_of;
using avx512::kLanes;
using avx512::load;
using avx512::pick;
using avx512::store;

// Credits take four registers, of so many lanes each.
constexpr std::size_t kQuarter = kLanes / 4;

// Up to 64 spins. Each *plane* holds one byte of them all.
struct Spins {
    std::vector<Bytes> planes;
    alignas(kLanes) std::array<std::uint32_t, kLanes> won{};
};

// The first so many lanes, from 1 to 64.
inline Word first_lanes(std::size_t lanes) {
    return ~Word{0} >> (kLanes - lanes);
}

PYPROBE_AVX512 inline __m512i repeated(std::size_t byte) {
    return _mm512_set1_epi8(static_cast<char>(byte));
}

// Writes what these lanes have won side by side, and may write over the rest of 64 places.
PYPROBE_AVX512 inline void copy_wins(const Spins& spins, Word lanes, std::uint32_t* to) {
    for (std::size_t lane = 0; lane < kLanes; lane += kQuarter) {
        const auto some = static_cast<__mmask16>(lanes >> lane);
        store(to, _mm512_maskz_compress_epi32(some, load(&spins.won[lane])));
        to += slots::count(Word{some});
    }
}

// Spins that wait until there are 64.
class Queue {
  public:
    explicit Queue(std::size_t planes) : planes_(planes) {}

    bool empty() const { return size_ == 0; }

    // Takes in some lanes of `spins`. If that makes 64, it puts those in `spins` and returns true.
    PYPROBE_AVX512 bool gather(Spins& spins, Word lanes) {
        if (lanes == ~Word{0}) return true;
        // The new ones come after the old, and start again at lane 0 if they run past the last.
        const __m512i numbers = load(&avx512::kLaneNumbers);
        const __m512i sources = pick(_mm512_maskz_compress_epi8(lanes, numbers),
                                     _mm512_sub_epi8(numbers, repeated(size_)));
        const Word free = ~Word{0} << size_;
        Bytes* const waiting = planes_.data();
        Bytes* const coming = spins.planes.data();
        const std::size_t planes = planes_.size();
        copy_wins(spins, lanes, &won_[size_]);
        size_ += slots::count(lanes);
        if (size_ < kLanes) {
            for (std::size_t at = 0; at < planes; ++at) {
                store(&waiting[at], _mm512_mask_permutexvar_epi8(load(&waiting[at]), free, sources,
                                                                 load(&coming[at])));
            }
            return false;
        }
        for (std::size_t at = 0; at < planes; ++at) {
            const __m512i moved = pick(load(&coming[at]), sources);
            store(&coming[at], _mm512_mask_blend_epi8(free, load(&waiting[at]), moved));
            store(&waiting[at], moved);
        }
        for (std::size_t lane = 0; lane < kLanes; lane += kQuarter) {
            store(&spins.won[lane], load(&won_[lane]));
            store(&won_[lane], load(&won_[kLanes + lane]));
        }
        size_ -= kLanes;
        return true;
    }

    // Moves all that wait to `spins`, and returns their lanes. There must be some.
    Word release(Spins& spins) {
        std::ranges::copy(planes_, spins.planes.begin());
        std::copy_n(won_.begin(), kLanes, spins.won.begin());
        return first_lanes(std::exchange(size_, 0));
    }

  private:
    std::vector<Bytes> planes_;
    alignas(kLanes) std::array<std::uint32_t, 2 * kLanes> won_{};
    std::size_t size_ = 0;
};

}  // namespace pyprobe::slots::tumble::wide
#endif
