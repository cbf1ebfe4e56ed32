// A screen of up to 8 × 8 fills one AVX-512 register, and so do eight sets of its cells.
#pragma once

#include "slots/screen/avx2.hpp"
#include "support/dispatch.hpp"

namespace pyprobe::slots {

// With AVX-512 one permutation looks up a whole screen, among at most 64 symbols.
inline Simd simd_for_sets(Simd simd, const SpinTables& tables) {
    return tables.symbols <= 64 ? simd : std::min(simd, Simd::kAvx2);
}

}  // namespace pyprobe::slots

#if PYPROBE_HAS_AVX2
namespace pyprobe::slots {

namespace avx512 {

inline constexpr std::size_t kLanes = 64;

struct alignas(kLanes) Bytes : std::array<std::uint8_t, kLanes> {};

template <typename ByteAt>
constexpr Bytes bytes_of(const ByteAt& byte_at) noexcept {
    Bytes bytes{};
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
        bytes[lane] = static_cast<std::uint8_t>(byte_at(lane));
    }
    return bytes;
}

inline constexpr Bytes kLaneNumbers = bytes_of([](auto lane) { return lane; });

PYPROBE_AVX512 inline void store(void* to, __m512i bytes) {
    _mm512_storeu_si512(to, bytes);
}

PYPROBE_AVX512 inline __m512i load(const void* from) {
    return _mm512_loadu_si512(from);
}

// Byte i of the result is byte places[i] of the table. The unmasked intrinsic makes GCC 12 warn.
PYPROBE_AVX512 inline __m512i pick(__m512i table, __m512i places) {
    return _mm512_maskz_permutexvar_epi8(~Word{0}, places, table);
}

// Eight sets of cells, a Word each.
struct alignas(kLanes) Sets {
    using Words = Word __attribute__((vector_size(64)));

    Words words;
    // A vector alone is returned in a register only by code compiled for AVX-512, which the
    // templates that take these are not unless they are inlined. With this it goes by memory.
    bool in_memory = true;
};

PYPROBE_AVX512 inline Sets operator&(const Sets& a, const Sets& b) {
    return {a.words & b.words};
}

PYPROBE_AVX512 inline Sets operator|(const Sets& a, const Sets& b) {
    return {a.words | b.words};
}

PYPROBE_AVX512 inline __m512i plain(const Sets& sets) {
    return reinterpret_cast<__m512i>(sets.words);
}

PYPROBE_AVX512 inline Sets as_sets(__m512i words) {
    return {reinterpret_cast<Sets::Words>(words)};
}

// The affine step halves each byte, and the sum doubles it.
PYPROBE_AVX512 inline std::array<Sets, 4> moved(const Sets& sets) {
    const __m512i cells = plain(sets);
    const __m512i halving = _mm512_set1_epi64(0x0204081020408000);
    return {as_sets(_mm512_gf2p8affine_epi64_epi8(cells, halving, 0)),
            as_sets(_mm512_add_epi8(cells, cells)), Sets{sets.words >> 8}, Sets{sets.words << 8}};
}

PYPROBE_AVX512 inline bool operator==(const Sets& a, const Sets& b) {
    return _mm512_cmpneq_epi64_mask(plain(a), plain(b)) == 0;
}

PYPROBE_AVX512 inline Sets load_sets(const Word* from) {
    return as_sets(load(from));
}

// A bit for each set that has one of the cells.
PYPROBE_AVX512 inline Word touching(const Sets& sets, Word cells) {
    return _mm512_test_epi64_mask(plain(sets), _mm512_set1_epi64(static_cast<long long>(cells)));
}

// A bit for each set that has at least as many cells as its entry of `least`.
PYPROBE_AVX512 inline Word at_least(const Sets& sets, const Word* least) {
    return _mm512_cmpge_epu64_mask(_mm512_popcnt_epi64(plain(sets)), load(least));
}

// For each set, the cluster that holds its first seed.
PYPROBE_AVX512 inline Sets first_clusters(const Sets& seeds, const Sets& cells) {
    return cluster_of(Sets{seeds.words & -seeds.words}, cells);
}

// The first eight rows of the first eight windows, each from the bottom up.
struct Cells {
    PYPROBE_AVX512 explicit Cells(__m512i bytes) : symbols(bytes) {}
    PYPROBE_AVX512 explicit Cells(const Screen& screen) {
        static constexpr Bytes kPlaces = bytes_of([](auto i) { return i / 8 * 16 + 7 - i % 8; });
        symbols = _mm512_permutex2var_epi8(load(&screen[0]), load(&kPlaces), load(&screen[4]));
    }

    // The affine step turns each reel's 8 × 8 bits, from a byte a cell into a byte a set.
    PYPROBE_AVX512 Sets sets_of(const Plane& plane) const {
        static constexpr Bytes kOneBit = bytes_of([](auto i) { return 1U << i % 8; });
        static constexpr Bytes kBySet = bytes_of([](auto i) { return i % 8 * 8 + i / 8; });
        const __m512i members = pick(load(plane.bits.data()), symbols);
        const __m512i by_reel = _mm512_gf2p8affine_epi64_epi8(load(&kOneBit), members, 0);
        return as_sets(pick(by_reel, load(&kBySet)));
    }

    __m512i symbols;
};

}  // namespace avx512

PYPROBE_AVX512 inline void find_sets(Avx512, const SetFinder& finder, const Screen& screen,
                                     Word* found) {
    const avx512::Cells cells(screen);
    for (const Plane& plane : finder.planes) {
        _mm512_storeu_si512(found, plain(cells.sets_of(plane)));
        found += 8;
    }
}

}  // namespace pyprobe::slots
#endif
