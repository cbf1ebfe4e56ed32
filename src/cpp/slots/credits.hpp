// Credits that cannot wrap, and the rule by which multipliers combine.
#pragma once

#include <algorithm>

#include "slots/tables.hpp"

namespace pyprobe::slots {

// Credits never wrap: they stick at this, which is past kMaxCredits and so a fault.
inline constexpr Word kTooMuch = ~Word{0};

inline Word capped_sum(Word a, Word b) {
    return a + b < a ? kTooMuch : a + b;
}

inline Word capped_product(Word a, Word b) {
    const DoubleWord product = multiply(a, b);
    return product.high != 0 ? kTooMuch : product.low;
}

inline void add(Prize& total, Prize prize) {
    total = {capped_sum(total.credits, prize.credits), total.awards + prize.awards};
}

inline Prize multiplied(Prize prize, Word factor) {
    return {capped_product(prize.credits, factor), prize.awards};
}

inline bool is_fault(Prize prize) {
    return prize.credits > kMaxCredits;
}

// Takes one more factor into a multiplier, which is 1 at first. Only factors above 1 count.
inline Word combined(Combine combine, Word multiplier, Word factor) {
    if (combine == Combine::kProduct) return capped_product(multiplier, factor);
    if (combine == Combine::kSum && multiplier > 1 && factor > 1) {
        return capped_sum(multiplier, factor);
    }
    return std::max(multiplier, factor);
}

// The same for a factor above 1 that comes so many times.
inline Word combined(Combine combine, Word multiplier, Word factor, std::size_t times) {
    if (combine != Combine::kProduct) {
        const Word copies = combine == Combine::kSum ? times : Word{times > 0};
        return combined(combine, multiplier, capped_product(factor, copies));
    }
    for (; times > 0; --times) multiplier = capped_product(multiplier, factor);
    return multiplier;
}

}  // namespace pyprobe::slots
