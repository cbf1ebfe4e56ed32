// Numbers modulo several primes side by side, in loops that compile to vector code.
#pragma once

#include <array>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>

// Goes before a loop over the lanes, which GCC would unroll first and then fail to vectorize.
#if defined(__GNUC__) && !defined(__clang__)
#define PYPROBE_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#else
#define PYPROBE_LANES
#endif

namespace pyprobe::memory {

// Two AVX-512 registers. With half as many, each step waits for the one before it.
constexpr std::size_t kLanes = 16;
// Two residues then have a product that a double holds exactly.
constexpr std::uint32_t kPrimesBelow = 1U << 26U;

// Whole numbers. Once reduced, each is about half its prime or less in size, and may be negative.
struct alignas(64) Residues {
    std::array<double, kLanes> lanes{};

    template <typename Lane>
    static Residues of(const Lane& lane) {
        Residues made;
        PYPROBE_LANES
        for (std::size_t i = 0; i < kLanes; ++i) made.lanes[i] = lane(i);
        return made;
    }

    static Residues all(double value) {
        return of([&](std::size_t) { return value; });
    }

    double operator[](std::size_t lane) const { return lanes[lane]; }
    double& operator[](std::size_t lane) { return lanes[lane]; }
};

inline double rounded(double value) {
#if FLT_EVAL_METHOD == 0 && !defined(__FAST_MATH__) && !defined(_M_FP_FAST)
    // A double this large has no fraction. It takes half the time of a conversion and back.
    constexpr double kLarge = 0x1.8p52;
    return (value + kLarge) - kLarge;
#else
    return std::nearbyint(value);
#endif
}

class Moduli {
  public:
    explicit Moduli(const std::uint32_t* primes)
        : primes_(Residues::of([&](std::size_t i) { return primes[i]; })),
          reciprocals_(Residues::of([&](std::size_t i) { return 1 / primes_[i]; })) {}

    // The value must be whole, and under 2^53 - 2^26 in size.
    double reduced(std::size_t lane, double value) const {
        return value - (rounded(value * reciprocals_[lane]) * primes_[lane]);
    }

    template <typename Lane>
    Residues reduced(const Lane& lane) const {
        return Residues::of([&](std::size_t i) { return reduced(i, lane(i)); });
    }

    Residues product(const Residues& a, const Residues& b) const {
        return reduced([&](std::size_t i) { return a[i] * b[i]; });
    }

    Residues times(const Residues& a, std::size_t factor) const {
        return product(a, Residues::all(static_cast<double>(factor)));
    }

    // By Fermat's little theorem.
    Residues inverse(const Residues& value) const {
        Residues power = Residues::all(1);
        for (std::uint32_t bit = kPrimesBelow / 2; bit > 0; bit /= 2) {
            const Residues factor = Residues::of([&](std::size_t i) {
                return (static_cast<std::uint32_t>(primes_[i] - 2) & bit) != 0 ? value[i] : 1;
            });
            power = product(product(power, power), factor);
        }
        return power;
    }

  private:
    Residues primes_;
    Residues reciprocals_;
};

}  // namespace pyprobe::memory
