// Counts the cells of 64 spins for eight counters at once, with adders made of logic operations.
#pragma once

#include "slots/tumble/cell_rules.hpp"
#include "slots/tumble/wide_spins.hpp"

#if PYPROBE_HAS_AVX2
namespace pyprobe::slots::tumble::wide {

// The counts of eight counters, for 64 spins: each bit of a byte is a binary digit of one count.
struct SlicedCounts {
    // Adds three one-digit numbers, leaves their lower digit in the first, and returns the carry.
    PYPROBE_AVX512 static __m512i add_into(__m512i& sum, __m512i one, __m512i other) {
        const __m512i carry = _mm512_ternarylogic_epi64(sum, one, other, 0xe8);
        sum = _mm512_ternarylogic_epi64(sum, one, other, 0x96);
        return carry;
    }

    // Counts four cells.
    PYPROBE_AVX512 void add(const Bytes& counters_of_kind, const Bytes* cells) {
        const __m512i table = load(&counters_of_kind);
        const __m512i one =
            add_into(digits[0], pick(table, load(cells)), pick(table, load(cells + 1)));
        const __m512i other =
            add_into(digits[0], pick(table, load(cells + 2)), pick(table, load(cells + 3)));
        __m512i carry = add_into(digits[1], one, other);
        for (std::size_t digit = 2; digit < CellRules::kDigits; ++digit) {
            const __m512i next = digits[digit] & carry;
            digits[digit] ^= carry;
            carry = next;
        }
    }

    // The counters that reach their numbers, whose digits are in each byte of `starts`.
    PYPROBE_AVX512 __m512i reaching(const std::array<int, CellRules::kDigits>& starts) const {
        __m512i so_far = _mm512_set1_epi32(-1);
        for (std::size_t digit = 0; digit < CellRules::kDigits; ++digit) {
            // start ? so_far & digit : so_far | digit
            so_far = _mm512_ternarylogic_epi32(so_far, digits[digit],
                                               _mm512_set1_epi32(starts[digit]), 0xd4);
        }
        return so_far;
    }

    PYPROBE_AVX512 __m512i count_of(std::size_t counter) const {
        __m512i counts = _mm512_setzero_si512();
        for (std::size_t digit = 0; digit < CellRules::kDigits; ++digit) {
            const Word lanes =
                _mm512_test_epi8_mask(digits[digit], repeated(std::size_t{1} << counter));
            counts = _mm512_mask_add_epi8(counts, lanes, counts, repeated(std::size_t{1} << digit));
        }
        return counts;
    }

    __m512i digits[CellRules::kDigits];
};

}  // namespace pyprobe::slots::tumble::wide
#endif
