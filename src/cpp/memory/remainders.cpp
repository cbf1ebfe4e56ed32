#include "memory/remainders.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

namespace pyprobe::memory {
namespace {

// Its 5,500 or so primes cover the 128,000 bits of 10,000 pairs.
constexpr std::uint32_t kSievedSpan = 100'000;
constexpr double kBitsOfAPrime = 25.99;

const std::vector<std::uint32_t>& largest_primes() {
    static const std::vector<std::uint32_t> primes = [] {
        constexpr std::uint32_t first = kPrimesBelow - kSievedSpan;
        std::vector<std::uint8_t> has_factor(kSievedSpan);
        for (std::uint32_t odd = 3; odd * odd < kPrimesBelow; odd += 2) {
            for (std::uint32_t i = odd - 1 - ((first - 1) % odd); i < kSievedSpan; i += odd) {
                has_factor[i] = 1;
            }
        }
        std::vector<std::uint32_t> found;
        for (std::uint32_t i = 1; i < kSievedSpan; i += 2) {
            if (has_factor[i] == 0) found.push_back(first + i);
        }
        return found;
    }();
    return primes;
}

std::span<const std::uint32_t> primes_for(double bits) {
    // Two spare bits keep a number under M / 4, so that rounding finds the multiple of M.
    const auto count = kLanes * (1 + static_cast<std::size_t>((bits + 2) / kBitsOfAPrime / kLanes));
    if (count > largest_primes().size()) throw std::length_error("too few primes");
    return {largest_primes().data(), count};
}

}  // namespace

Remainders::Remainders(double bits)
    : primes_(primes_for(bits)),
      width_((primes_.size() * 26 / 64) + 4),
      product_(1, width_),
      cofactors_(primes_.size() / 2, width_) {
    const auto pair = [&](std::size_t i) { return Word{primes_[2 * i]} * primes_[(2 * i) + 1]; };
    product_.set_to_one(0);
    for (std::size_t i = 0; i < cofactors_.size(); ++i) {
        combine(product_[0], 1, Plus{pair(i), product_[0]});
    }
    for (std::size_t i = 0; i < cofactors_.size(); ++i) {
        combine(cofactors_[i], pair(i), Plus{1, product_[0]});
    }
}

Residues Remainders::share_factors(std::size_t block) const {
    const Moduli here = moduli(block);
    Residues cofactor = Residues::all(1);
    for (std::size_t other = 0; other < primes_.size(); ++other) {
        cofactor = here.reduced([&](std::size_t i) {
            return other == (block * kLanes) + i ? cofactor[i] : cofactor[i] * primes_[other];
        });
    }
    return here.inverse(cofactor);
}

void Remainders::rebuild(std::span<const std::int32_t> shares, std::span<Number> numbers) const {
    std::vector<double> multiples(numbers.size());
    const auto term = [&](std::size_t at, std::size_t pair) {
        const std::int32_t* const two = &shares[(at * primes_.size()) + (2 * pair)];
        const std::int64_t p = primes_[2 * pair];
        const std::int64_t q = primes_[(2 * pair) + 1];
        // The multiple of pq that is added keeps the factor above 0.
        const std::int64_t factor = (two[0] * q) + (two[1] * p) + (3 * p * q);
        multiples[at] += static_cast<double>(factor) / static_cast<double>(p * q);
        return Plus{static_cast<Word>(factor), cofactors_[pair]};
    };
    for (std::size_t first = 0; first < cofactors_.size(); first += kLanes / 2) {
        for (std::size_t at = 0; at < numbers.size(); ++at) {
            [&]<std::size_t... Pair>(std::index_sequence<Pair...>) {
                combine(numbers[at], 1, Plus{1, numbers[at]}, term(at, first + Pair)...);
            }(std::make_index_sequence<kLanes / 2>{});
        }
    }
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        combine(numbers[at], 1, Plus{1, numbers[at]},
                Minus{static_cast<Word>(std::llround(multiples[at])), product_[0]});
    }
}

}  // namespace pyprobe::memory
