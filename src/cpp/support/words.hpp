// Multi-word unsigned arithmetic on little-endian 64-bit words.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(_MSC_VER) && defined(_WIN64) && !defined(__SIZEOF_INT128__)
#include <intrin.h>
#endif

namespace pyprobe {

using Word = std::uint64_t;

struct DoubleWord {
    Word low;
    Word high;
};

inline DoubleWord multiply(Word a, Word b) {
#if defined(__SIZEOF_INT128__)
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    return {static_cast<Word>(product), static_cast<Word>(product >> 64)};
#elif defined(_MSC_VER) && defined(_WIN64)
    return {a * b, __umulh(a, b)};
#else
    constexpr Word half = 0xFFFFFFFF;
    const Word low = (a & half) * (b & half);
    const Word middle = ((a >> 32U) * (b & half)) + (low >> 32U);
    const Word cross = ((a & half) * (b >> 32U)) + (middle & half);
    return {a * b, ((a >> 32U) * (b >> 32U)) + (middle >> 32U) + (cross >> 32U)};
#endif
}

// Returns the low word of a * b + addend + carry, and leaves the high word in carry.
inline Word multiply_add(Word a, Word b, Word addend, Word& carry) {
    auto [low, high] = multiply(a, b);
    low += addend;
    high += low < addend;
    low += carry;
    carry = high + (low < carry);
    return low;
}

// A signed sum of products of words, which must keep within 127 bits.
class ProductSum {
  public:
#if defined(__SIZEOF_INT128__)
    void add(Word a, Word b) { sum_ += static_cast<__uint128_t>(a) * b; }
    void subtract(Word a, Word b) { sum_ -= static_cast<__uint128_t>(a) * b; }

    // Removes the low word, and leaves the carry.
    Word shift_out() {
        const auto low = static_cast<Word>(sum_);
        // NOLINTNEXTLINE(bugprone-signed-bitwise): the carry keeps its sign.
        sum_ = static_cast<__uint128_t>(static_cast<__int128_t>(sum_) >> 64);
        return low;
    }

  private:
    __uint128_t sum_ = 0;
#else
    void add(Word a, Word b) {
        const auto [low, high] = multiply(a, b);
        low_ += low;
        high_ += high + (low_ < low);
    }

    void subtract(Word a, Word b) {
        const auto [low, high] = multiply(a, b);
        high_ -= high + (low_ < low);
        low_ -= low;
    }

    Word shift_out() {
        const Word low = low_;
        low_ = high_;
        high_ = 0 - (high_ >> 63);
        return low;
    }

  private:
    Word low_ = 0;
    Word high_ = 0;
#endif
};

// Divides a long number by an odd word that is known to divide it, from the lowest word up,
// by multiplying with the divisor's inverse modulo 2^64 (Jebelean, 1993).
class ExactDivision {
  public:
    explicit ExactDivision(Word odd) : odd_(odd), inverse_((3 * odd) ^ 2U) {
        // The first guess has five right bits, and each of Newton's steps doubles them.
        for (int step = 0; step < 4; ++step) inverse_ *= 2 - odd * inverse_;
    }

    // Takes the dividend's next word, and returns the quotient's.
    Word next(Word word) {
        const Word quotient = (word - borrow_) * inverse_;
        borrow_ = multiply(quotient, odd_).high + (word < borrow_);
        return quotient;
    }

  private:
    Word odd_;
    Word inverse_;
    Word borrow_ = 0;
};

// An integer of N words. Callers choose N from a bound on the result, so it never wraps.
template <std::size_t N>
struct Wide {
    std::array<Word, N> words{};

    Wide() = default;
    explicit Wide(Word value) : words{value} {}

    bool operator==(const Wide&) const = default;

    bool is_zero() const {
        Word any = 0;
        for (const Word word : words) any |= word;
        return any == 0;
    }

    // *this += other * factor
    template <std::size_t M>
    void add_product(const Wide<M>& other, Word factor) {
        static_assert(M <= N);
#if defined(__SIZEOF_INT128__)
        // GCC keeps the carry in a flag only for its own type of two words.
        if constexpr (M == 2 && N == 2 && std::endian::native == std::endian::little) {
            __uint128_t total = 0;
            __uint128_t each = 0;
            std::memcpy(&total, words.data(), sizeof total);
            std::memcpy(&each, other.words.data(), sizeof each);
            total += each * factor;
            std::memcpy(words.data(), &total, sizeof total);
            return;
        }
#endif
        Word carry = 0;
        for (std::size_t i = 0; i + 1 < N; ++i) {
            words[i] = multiply_add(i < M ? other.words[i] : 0, factor, words[i], carry);
        }
        words[N - 1] += (M == N ? other.words[M - 1] * factor : 0) + carry;
    }

    Wide& operator+=(const Wide& other) {
        add_product(other, 1);
        return *this;
    }

    Wide operator*(Word factor) const {
        Wide product;
        product.add_product(*this, factor);
        return product;
    }
};

}  // namespace pyprobe
