#include "slots/simulation/fair_words.hpp"

#include <cstring>
#include <utility>

#include "slots/screen/avx512.hpp"
#include "slots/simulation/weighted.hpp"

namespace pyprobe::slots::simulation {

namespace {

// The streams of rare features end before this, and are not worth drawing ahead of.
constexpr std::size_t kShortStream = 1024;

#if PYPROBE_HAS_AVX2
// The words of one lane. Finding the lanes' starts costs about as much as 170 of them. A power of
// two would put all eight stretches into the same sets of the cache.
constexpr std::size_t kStretch = 1032;
constexpr std::size_t kAhead = 8 * kStretch;

using State = std::array<Word, 4>;

// The generator's step T is linear over bits, and T²⁵⁶ is the sum of the lower powers whose bits
// are set here. Berlekamp and Massey's method gives that polynomial from any bit of the state.
constexpr State kPolynomial{0x9d116f2bb0f0f001, 0x0280002bcefd1a5e, 0x04b4edcf26259f85,
                            0x0003c03c3f3ecb19};

// For each power of T below 256, a bit for the lanes in whose jump from the first lane it occurs.
constexpr auto kJumps = [] {
    std::array<std::uint8_t, 256> lanes{};
    Word a = 1, b = 0, c = 0, d = 0;
    for (unsigned lane = 0; lane < 8; ++lane) {
        const State jump{a, b, c, d};
        for (std::size_t power = 0; power < lanes.size(); ++power) {
            lanes[power] |= static_cast<std::uint8_t>((jump[power / 64] >> power % 64 & 1) << lane);
        }
        const auto [p, q, r, s] = kPolynomial;
        for (std::size_t step = 0; step < kStretch; ++step) {
            const Word carry = 0 - (d >> 63);
            d = (d << 1 | c >> 63) ^ (s & carry);
            c = (c << 1 | b >> 63) ^ (r & carry);
            b = (b << 1 | a >> 63) ^ (q & carry);
            a = (a << 1) ^ (p & carry);
        }
    }
    return lanes;
}();

using Words = avx512::Sets::Words;

// The twin of Random, with a state in each lane.
struct EightRandoms {
    PYPROBE_AVX512 Words next() {
        const Words sum = a + d;
        const Words result = (sum << 23 | sum >> 41) + a;
        const Words shifted = b << 17;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = d << 45 | d >> 19;
        return result;
    }

    Words a{}, b{}, c{}, d{};
};

PYPROBE_AVX512 EightRandoms stretches_of(const Random& random) {
    const auto [a, b, c, d] = std::bit_cast<State>(random);
    EightRandoms moving{Words{} + a, Words{} + b, Words{} + c, Words{} + d};
    EightRandoms starts;
    for (const std::uint8_t lanes : kJumps) {
        const auto add = [&](Words& sum, Words term) PYPROBE_AVX512 {
            const auto before = reinterpret_cast<__m512i>(sum);
            sum = reinterpret_cast<Words>(
                _mm512_mask_xor_epi64(before, lanes, before, reinterpret_cast<__m512i>(term)));
        };
        add(starts.a, moving.a);
        add(starts.b, moving.b);
        add(starts.c, moving.c);
        add(starts.d, moving.d);
        moving.next();
    }
    return starts;
}

// Writes the stream's next kAhead words. Returns the least low word of their products.
PYPROBE_AVX512 __attribute__((flatten)) Word draw_stretches(Random& random, Word product,
                                                            Word* words) {
    EightRandoms lanes = stretches_of(random);
    Words least = ~Words{};
    for (std::size_t step = 0; step < kStretch; step += 8) {
        Words rows[8];  // NOLINT(modernize-avoid-c-arrays): std::array drops its alignment.
        for (Words& row : rows) {
            row = lanes.next();
            const Words low = row * product;
            least = low < least ? low : least;
        }
        // Three riffles turn rows into columns.
        for (int riffle = 0; riffle < 3; ++riffle) {
            Words mixed[8];  // NOLINT(modernize-avoid-c-arrays)
            for (std::size_t row = 0; row < 4; ++row) {
                const auto mix = [&](Words places) PYPROBE_AVX512 {
                    return reinterpret_cast<Words>(_mm512_permutex2var_epi64(
                        reinterpret_cast<__m512i>(rows[row]), reinterpret_cast<__m512i>(places),
                        reinterpret_cast<__m512i>(rows[row + 4])));
                };
                mixed[2 * row] = mix(Words{0, 8, 1, 9, 2, 10, 3, 11});
                mixed[2 * row + 1] = mix(Words{4, 12, 5, 13, 6, 14, 7, 15});
            }
            for (std::size_t row = 0; row < 8; ++row) rows[row] = mixed[row];
        }
        for (std::size_t lane = 0; lane < 8; ++lane) {
            avx512::store(words + lane * kStretch + step, reinterpret_cast<__m512i>(rows[lane]));
        }
    }
    random = std::bit_cast<Random>(State{lanes.a[7], lanes.b[7], lanes.c[7], lanes.d[7]});
    Word lowest = least[0];
    for (std::size_t lane = 1; lane < 8; ++lane) lowest = std::min<Word>(lowest, least[lane]);
    return lowest;
}

// Returns the number of words that are left.
PYPROBE_AVX512 std::size_t remove_uneven(Word product, Word uneven, Word* words) {
    std::size_t kept = 0;
    for (std::size_t first = 0; first < kAhead; first += 8) {
        const __m512i eight = avx512::load(words + first);
        const __mmask8 fair = _mm512_cmpge_epu64_mask(
            reinterpret_cast<__m512i>(reinterpret_cast<Words>(eight) * product),
            reinterpret_cast<__m512i>(Words{} + uneven));
        avx512::store(words + kept, _mm512_mask_compress_epi64(eight, fair, eight));
        kept += count(fair);
    }
    return kept;
}
#endif

}  // namespace

const Word* FairWords::take(Random& random, std::size_t wanted) {
    if (simd_ == Simd::kAvx512 && taken_ >= kShortStream) {
        while (end_ - next_ < wanted) draw_ahead(random);
        return &ahead_[std::exchange(next_, next_ + wanted)];
    }
    taken_ += wanted;
    Random copy = random;  // It can stay in registers.
    const Word product = product_;
    const Word uneven = uneven_;
    PYPROBE_UNROLL
    for (std::size_t spin = 0; spin < wanted; ++spin)
        batch_[spin] = fair_word(copy, product, uneven);
    random = copy;
    return batch_.data();
}

// The words that are left go just before the new ones, which start on a cache line.
void FairWords::draw_ahead([[maybe_unused]] Random& random) {
#if PYPROBE_HAS_AVX2
    ahead_.resize(kAhead + 2 * Batch::kCapacity + 8);
    const std::size_t first =
        Batch::kCapacity + (0 - reinterpret_cast<std::uintptr_t>(ahead_.data())) % 64 / 8;
    Word* const fresh = &ahead_[first];
    const std::size_t left = end_ - next_;
    std::memmove(fresh - left, &ahead_[next_], left * sizeof(Word));
    const bool all_fair = draw_stretches(random, product_, fresh) >= uneven_;
    next_ = first - left;
    end_ = first + (all_fair ? kAhead : remove_uneven(product_, uneven_, fresh));
#endif
}

}  // namespace pyprobe::slots::simulation
