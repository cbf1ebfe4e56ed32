// The counts of 64 halves, turned so that one comparison tests them all.
#pragma once

#include "slots/screen/avx512.hpp"
#include "slots/tumble/count_rules.hpp"

namespace pyprobe::slots::tumble {

// One counter's counts.
struct alignas(64) LaneCounts : std::array<std::uint8_t, 64> {};

#if defined(__SSE2__) || defined(_M_X64)
// Writes the counts of 16 halves to each counter's lanes, from `lane` on.
inline void transpose(const CellCounts* halves, LaneCounts* by_counter, std::size_t lane) {
    // Four perfect shuffles turn a square of 16 × 16 over.
    const auto shuffled = [](const std::array<CellCounts, 16>& from) {
        std::array<CellCounts, 16> to;
        for (std::size_t at = 0; at < 8; ++at) {
            const __m128i one = from[at].vector();
            const __m128i other = from[at + 8].vector();
            to[2 * at] = std::bit_cast<CellCounts>(_mm_unpacklo_epi8(one, other));
            to[2 * at + 1] = std::bit_cast<CellCounts>(_mm_unpackhi_epi8(one, other));
        }
        return to;
    };
    std::array<CellCounts, 16> square;
    for (std::size_t at = 0; at < 16; ++at) square[at] = halves[at];
    square = shuffled(shuffled(shuffled(shuffled(square))));
    for (std::size_t counter = 0; counter < kMostCounters; ++counter) {
        _mm_store_si128(reinterpret_cast<__m128i*>(&by_counter[counter][lane]),
                        square[counter].vector());
    }
}

// A bit for each lane with `count` or more.
inline Word at_least(bool /*has_avx2*/, const LaneCounts& lanes, std::size_t count) {
    const __m128i limit = _mm_set1_epi8(static_cast<char>(count - 1));
    Word bits = 0;
    for (std::size_t lane = 0; lane < lanes.size(); lane += 16) {
        const __m128i counts = _mm_load_si128(reinterpret_cast<const __m128i*>(&lanes[lane]));
        bits |= static_cast<Word>(_mm_movemask_epi8(_mm_cmpgt_epi8(counts, limit))) << lane;
    }
    return bits;
}
#else
inline void transpose(const CellCounts* halves, LaneCounts* by_counter, std::size_t lane) {
    for (std::size_t counter = 0; counter < kMostCounters; ++counter) {
        for (std::size_t at = 0; at < 16; ++at)
            by_counter[counter][lane + at] = halves[at][counter];
    }
}

inline Word at_least(bool /*has_avx2*/, const LaneCounts& lanes, std::size_t count) {
    const auto words = std::bit_cast<std::array<Word, 8> >(lanes);
    Word bits = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
        bits |= Word{gather_bytes((words[at] + kEachByte * (kMostCount + 1 - count)) >> 7)}
                << 8 * at;
    }
    return bits;
}
#endif

#if PYPROBE_HAS_AVX2
PYPROBE_AVX512 inline Word at_least(Avx512, const LaneCounts& lanes, std::size_t count) {
    return _mm512_cmpge_epu8_mask(avx512::load(&lanes), _mm512_set1_epi8(static_cast<char>(count)));
}
#endif

}  // namespace pyprobe::slots::tumble
