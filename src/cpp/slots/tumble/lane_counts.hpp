// The counts of 64 halves, turned so that one comparison tests them all.
#pragma once

#include "slots/screen/avx512.hpp"
#include "slots/tumble/count_rules.hpp"

namespace pyprobe::slots::tumble {

// One counter's counts.
struct alignas(64) LaneCounts : std::array<std::uint8_t, 64> {};

#if defined(__SSE2__) || defined(_M_X64)
// Writes the counts of 64 halves to each counter's lanes. Those past `lanes` may be left out.
inline void transpose(bool /*has_avx2*/, const CellCounts* halves, std::size_t lanes,
                      LaneCounts* by_counter) {
    for (std::size_t lane = 0; lane < std::min<std::size_t>(lanes, 64); lane += 16) {
        // Four perfect shuffles turn a square of 16 × 16 over.
        __m128i square[5][16];
        for (std::size_t at = 0; at < 16; ++at) square[0][at] = halves[lane + at].vector();
        PYPROBE_UNROLL
        for (std::size_t step = 0; step < 4; ++step) {
            for (std::size_t at = 0; at < 8; ++at) {
                square[step + 1][2 * at] =
                    _mm_unpacklo_epi8(square[step][at], square[step][at + 8]);
                square[step + 1][2 * at + 1] =
                    _mm_unpackhi_epi8(square[step][at], square[step][at + 8]);
            }
        }
        for (std::size_t counter = 0; counter < kMostCounters; ++counter) {
            _mm_store_si128(reinterpret_cast<__m128i*>(&by_counter[counter][lane]),
                            square[4][counter]);
        }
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
inline void transpose(bool /*has_avx2*/, const CellCounts* halves, std::size_t lanes,
                      LaneCounts* by_counter) {
    for (std::size_t lane = 0; lane < std::min<std::size_t>(lanes, 64); ++lane) {
        for (std::size_t counter = 0; counter < kMostCounters; ++counter)
            by_counter[counter][lane] = halves[lane][counter];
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
// Four squares at once, which have every fourth half each.
PYPROBE_AVX512 inline void transpose(Avx512, const CellCounts* halves, std::size_t /*lanes*/,
                                     LaneCounts* by_counter) {
    static constexpr avx512::Bytes kInOrder =
        avx512::bytes_of([](auto lane) { return lane % 4 * 16 + lane / 4; });
    __m512i squares[5][16];
    for (std::size_t at = 0; at < 16; ++at) squares[0][at] = avx512::load(&halves[4 * at]);
    PYPROBE_UNROLL
    for (std::size_t step = 0; step < 4; ++step) {
        for (std::size_t at = 0; at < 8; ++at) {
            squares[step + 1][2 * at] =
                _mm512_unpacklo_epi8(squares[step][at], squares[step][at + 8]);
            squares[step + 1][2 * at + 1] =
                _mm512_unpackhi_epi8(squares[step][at], squares[step][at + 8]);
        }
    }
    for (std::size_t counter = 0; counter < kMostCounters; ++counter) {
        avx512::store(&by_counter[counter],
                      avx512::pick(squares[4][counter], avx512::load(&kInOrder)));
    }
}

PYPROBE_AVX512 inline Word at_least(Avx512, const LaneCounts& lanes, std::size_t count) {
    return _mm512_cmpge_epu8_mask(avx512::load(&lanes), _mm512_set1_epi8(static_cast<char>(count)));
}
#endif

}  // namespace pyprobe::slots::tumble
