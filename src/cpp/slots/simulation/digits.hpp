// Taking the reels' tickets, one reel at a time, out of a batch of random words.
#pragma once

#include <functional>
#include <numeric>
#include <type_traits>

#include "slots/screen/column_filter.hpp"
#include "support/dispatch.hpp"

#if PYPROBE_HAS_AVX2
#include <immintrin.h>
#endif

namespace pyprobe::slots::simulation {

using Tickets = PerSpin<std::uint32_t>;

// Each word times a reel's total, which is below 2³², gives a ticket in its high half and the word
// for the next reel in its low half.
inline void split_words(std::false_type, const Word* words, const Word* totals, std::size_t reels,
                        std::size_t size, Tickets* tickets_of) {
    for (std::size_t spin = 0; spin < size; ++spin) {
        Word rest = words[spin];
        for (std::size_t reel = 0; reel < reels; ++reel) {
            // Two products, since GCC sends both halves of one through the stack.
            tickets_of[reel][spin] = static_cast<std::uint32_t>(multiply(rest, totals[reel]).high);
            rest *= totals[reel];
        }
    }
}

#if PYPROBE_HAS_AVX2
// Eight spins at a time, so it may run past the batch's size, though not past its capacity.
PYPROBE_AVX2 inline void split_words(std::true_type, const Word* words, const Word* totals,
                                     std::size_t reels, std::size_t size, Tickets* tickets_of) {
    for (std::size_t spin = 0; spin < size; spin += 8) {
        const auto* const from = reinterpret_cast<const __m128i*>(&words[spin]);
        // In this order the shuffle below puts the tickets back in theirs.
        __m256i low_a = _mm256_loadu2_m128i(from + 2, from);
        __m256i low_b = _mm256_loadu2_m128i(from + 3, from + 1);
        __m256i high_a = _mm256_srli_epi64(low_a, 32);
        __m256i high_b = _mm256_srli_epi64(low_b, 32);
        for (std::size_t reel = 0; reel < reels; ++reel) {
            const __m256i total = _mm256_set1_epi64x(static_cast<long long>(totals[reel]));
            low_a = _mm256_mul_epu32(low_a, total);
            low_b = _mm256_mul_epu32(low_b, total);
            high_a =
                _mm256_add_epi64(_mm256_mul_epu32(high_a, total), _mm256_srli_epi64(low_a, 32));
            high_b =
                _mm256_add_epi64(_mm256_mul_epu32(high_b, total), _mm256_srli_epi64(low_b, 32));
            const __m256 tickets =
                _mm256_shuffle_ps(_mm256_castsi256_ps(high_a), _mm256_castsi256_ps(high_b), 0xdd);
            _mm256_storeu_si256(reinterpret_cast<__m256i*>(&tickets_of[reel][spin]),
                                _mm256_castps_si256(tickets));
        }
    }
}

// The masked intrinsics are the same instructions; the others make GCC 12 warn.
PYPROBE_AVX512 inline __m512i low_halves_times(__m512i words, Word total) {
    return _mm512_maskz_mul_epu32(0xff, words, _mm512_set1_epi64(static_cast<long long>(total)));
}

PYPROBE_AVX512 inline __m512i high_half(__m512i words) {
    return _mm512_maskz_srli_epi64(0xff, words, 32);
}

// Of fewer than 2³² tickets, a word's high half gives the same one, if it takes the low's carry.
PYPROBE_AVX512 inline __m512i shortened(const Word* eight, Word tickets) {
    const __m512i words = _mm512_loadu_si512(eight);
    const __m512i rest =
        _mm512_maskz_mov_epi32(0x5555, low_halves_times(high_half(words), tickets));
    return high_half(words) + high_half(rest + high_half(low_halves_times(words, tickets)));
}

// Sixteen spins at a time.
PYPROBE_AVX512 inline void split_words(Avx512, const Word* words, const Word* totals,
                                       std::size_t reels, std::size_t size, Tickets* tickets_of) {
    const __m512i high_halves =
        _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    const Word product = std::accumulate(totals, totals + reels, Word{1}, std::multiplies());
    for (std::size_t spin = 0; spin < size && product >> 32 == 0; spin += 16) {
        __m512i a = shortened(&words[spin], product);
        __m512i b = shortened(&words[spin + 8], product);
        for (std::size_t reel = 0; reel < reels; ++reel) {
            a = low_halves_times(a, totals[reel]);
            b = low_halves_times(b, totals[reel]);
            _mm512_storeu_si512(&tickets_of[reel][spin],
                                _mm512_permutex2var_epi32(a, high_halves, b));
        }
    }
    for (std::size_t spin = 0; spin < size && product >> 32 != 0; spin += 16) {
        __m512i low_a = _mm512_loadu_si512(&words[spin]);
        __m512i low_b = _mm512_loadu_si512(&words[spin + 8]);
        __m512i high_a = high_half(low_a);
        __m512i high_b = high_half(low_b);
        for (std::size_t reel = 0; reel < reels; ++reel) {
            const Word total = totals[reel];
            const auto step = [&](__m512i& low, __m512i& high) PYPROBE_AVX512 {
                low = low_halves_times(low, total);
                high = _mm512_add_epi64(low_halves_times(high, total), high_half(low));
            };
            step(low_a, high_a);
            step(low_b, high_b);
            _mm512_storeu_si512(&tickets_of[reel][spin],
                                _mm512_permutex2var_epi32(high_a, high_halves, high_b));
        }
    }
}
#endif

}  // namespace pyprobe::slots::simulation
