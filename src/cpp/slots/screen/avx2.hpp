// The AVX2 twins of the functions in gates.hpp, set_finder.hpp and strips.hpp.
#pragma once

#include "slots/screen/gates.hpp"
#include "slots/screen/set_finder.hpp"
#include "slots/screen/strips.hpp"
#include "support/cpu.hpp"

#if PYPROBE_HAS_AVX2
#include <immintrin.h>

namespace pyprobe::slots {

namespace avx2 {

PYPROBE_AVX2 inline __m128i load_half(const void* from) {
    return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

PYPROBE_AVX2 inline __m256i load(const void* from) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

PYPROBE_AVX2 inline __m256i load_twice(const void* from) {
    return _mm256_broadcastsi128_si256(load_half(from));
}

// Two loads, since one across both would wait for the stores that wrote the windows.
PYPROBE_AVX2 inline __m256i load_pair(const Window& low, const Window& high) {
    return _mm256_set_m128i(load_half(&high), load_half(&low));
}

PYPROBE_AVX2 inline LineBits nonzero_bytes(__m256i bytes) {
    return ~static_cast<LineBits>(
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256())));
}

// Bit `bit` of each byte.
PYPROBE_AVX2 inline Word bits_at(__m256i bytes, int bit) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_slli_epi16(bytes, 7 - bit)));
}

// Each byte's entry in the plane, 16 symbols at a time.
PYPROBE_AVX2 inline __m256i look_up(const Plane& plane, std::size_t symbols, __m256i cells) {
    if (symbols <= 16) return _mm256_shuffle_epi8(load_twice(plane.bits.data()), cells);
    __m256i found = _mm256_setzero_si256();
    for (std::size_t first = 0; first < symbols; first += 16) {
        // Those of another 16 get the top bit, for which the shuffle gives 0.
        const __m256i within = _mm256_adds_epu8(cells, _mm256_set1_epi8(0x70));
        found |= _mm256_shuffle_epi8(load_twice(&plane.bits[first]), within);
        cells = _mm256_sub_epi8(cells, _mm256_set1_epi8(16));
    }
    return found;
}

// For each set of removed rows, the row that each row falls from, or the top bit for a new one.
using Falls = std::array<std::array<std::uint8_t, 16>, 1 << kMaxRows>;
extern const Falls kFalls;

}  // namespace avx2

PYPROBE_AVX2 inline LineBits passing(std::true_type, const Marks& a, const Marks& b,
                                     const Marks& c) {
    using avx2::load;
    return avx2::nonzero_bytes((load(&a[0]) & load(&b[0]) & load(&c[0])) |
                               (load(&a[1]) & load(&b[1]) & load(&c[1])));
}

PYPROBE_AVX2 inline LineBits open_lines(std::true_type, const Gates& gates, const Screen& screen,
                                        std::size_t block) {
    __m256i passed = _mm256_setzero_si256();
    for (const Gate& gate : gates.gates) {
        __m256i low = _mm256_set1_epi8(-1);
        __m256i high = low;
        for (std::size_t slot = 0; slot < 3; ++slot) {
            const __m256i cells = avx2::load_twice(&screen[gate.reels[slot]]);
            const __m256i rows = avx2::load(&gates.rows[block][gate.reels[slot]]);
            const auto& planes = gate.passes[slot];
            low &= _mm256_shuffle_epi8(avx2::look_up(planes[0], gates.symbols, cells), rows);
            high &= _mm256_shuffle_epi8(avx2::look_up(planes[1], gates.symbols, cells), rows);
        }
        passed |= low | high;
    }
    return avx2::nonzero_bytes(passed);
}

PYPROBE_AVX2 inline void find_sets(std::true_type, const SetFinder& finder, const Screen& screen,
                                   Word* found) {
    using avx2::load_pair;
    const __m256i left =
        _mm256_unpacklo_epi64(load_pair(screen[0], screen[2]), load_pair(screen[1], screen[3]));
    const __m256i right =
        _mm256_unpacklo_epi64(load_pair(screen[4], screen[6]), load_pair(screen[5], screen[7]));
    const std::size_t symbols = finder.symbols;
    std::size_t left_to_find = finder.sets;
    for (const Plane& plane : finder.planes) {
        const __m256i low = avx2::look_up(plane, symbols, left);
        const __m256i high = avx2::look_up(plane, symbols, right);
#pragma GCC unroll 8
        for (int set = 0; set < 8; ++set) {
            *found++ = avx2::bits_at(low, set) | avx2::bits_at(high, set) << 32;
            if (--left_to_find == 0) return;
        }
    }
}

PYPROBE_AVX2 inline void find_sets(std::true_type, const SetFinder& finder, const Screen& screen,
                                   CellSet* found) {
    constexpr Word kRowsOnly = 0x0fff0fff0fff0fff;
    for (std::size_t set = 0; set < finder.sets; ++set) {
        const Plane& plane = finder.planes[set / 8];
        const auto on_pair = [&](std::size_t reel) PYPROBE_AVX2 {
            const __m256i cells = avx2::load_pair(screen[reel], screen[reel + 1]);
            return avx2::bits_at(avx2::look_up(plane, finder.symbols, cells),
                                 static_cast<int>(set % 8));
        };
        for (std::size_t word = 0; word < 3; ++word) {
            found[set].words[word] = (on_pair(4 * word) | on_pair(4 * word + 2) << 32) & kRowsOnly;
        }
    }
}

PYPROBE_AVX2 inline void drop(std::true_type, const Strip& strip, Window& window, RowBits removed) {
    const std::uint32_t place = strip.raised(window, count(removed));
    const __m128i falls = avx2::load_half(&avx2::kFalls[removed]);
    const __m128i kept = _mm_shuffle_epi8(avx2::load_half(&window), falls);
    const __m128i cells = _mm_blendv_epi8(kept, avx2::load_half(strip.from(place)), falls);
    _mm_store_si128(reinterpret_cast<__m128i*>(&window),
                    _mm_insert_epi32(cells, static_cast<int>(place), 3));
}

}  // namespace pyprobe::slots
#endif
